package dev.spar.core.join;

import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Materializer;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Collector;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.value.Values;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What joins do with lists of row numbers, in which -1 stands for no match. */
final class RowNumbers {
  private RowNumbers() {}

  /** The places that hold a match, or else those that do not. */
  static int[] where(int[] matches, boolean matched) {
    int[] places = new int[matches.length];
    int flip = matched ? 1 : 0;
    int count = 0;
    for (int i = 0; i < matches.length; i++) {
      places[count] = i;
      count += (matches[i] >>> 31) ^ flip;
    }
    return count == places.length ? places : Arrays.copyOf(places, count);
  }

  static int[] whereTrue(Column values) {
    long[] words =
        values instanceof WordColumn column && values.type() == Type.BOOL ? column.words() : null;
    Ints places = new Ints();
    for (int i = 0; i < values.size(); i++) {
      if (words != null ? words[i] != 0 : Values.isTrue(values.get(i))) {
        places.add(i);
      }
    }
    return places.toArray();
  }

  static boolean allMatched(int[] matches) {
    int signs = 0;
    for (int match : matches) {
      signs |= match;
    }
    return signs >= 0;
  }

  /** The numbers at some places; a place of -1 gives -1. */
  static int[] at(int[] rows, int[] places) {
    int[] picked = new int[places.length];
    for (int i = 0; i < picked.length; i++) {
      picked[i] = places[i] < 0 ? -1 : rows[places[i]];
    }
    return picked;
  }

  /** Notes which keys have had a match. Threads that race write the same value. */
  static void mark(boolean @Nullable [] met, int[] ids) {
    for (int i = 0; met != null && i < ids.length; i++) {
      if (ids[i] >= 0) {
        met[ids[i]] = true;
      }
    }
  }

  static int[] unmatched(int count) {
    int[] rows = new int[count];
    Arrays.fill(rows, -1);
    return rows;
  }

  static Column[] gather(Column[] columns, int[] rows) {
    Column[] picked = new Column[columns.length];
    Arrays.setAll(picked, i -> columns[i].gather(rows));
    return picked;
  }

  /**
   * All of a stream, for a join to refer to from many batches. Its records stop being temporaries,
   * or each batch that is kept would get copies of its own.
   */
  static Seq held(Operator input, Execution run) {
    try (Pull<Batch> batches = run.read(input)) {
      Collector all = new Collector(run);
      Batch first = batches.next();
      if (first != null && first.whole() && first.from() == 0) {
        Materializer.handOver(first.members().column(), run, null);
        return first.members();
      }
      for (Batch batch = first; batch != null; batch = batches.next()) {
        all.add(batch);
      }
      Seq members = all.finish(null);
      return members == null ? Seq.empty() : members;
    }
  }

  /** The stream, but empty rather than null: it ends with a batch of no members. */
  static Operator orEmpty(Operator input) {
    Operator empty = Operators.of(Batch.of(Seq.empty()));
    return Operators.of(
        () -> {
          Task task = input.next();
          return task != null ? task : empty.next();
        },
        input::close);
  }

  /** A stream's batches, and then those that are worked out once it has ended. */
  static Operator followedBy(Pull<Batch> batches, Supplier<List<Batch>> rest) {
    return new Operator() {
      private @Nullable Iterator<Batch> tail;

      @Override
      public @Nullable Task next() {
        if (tail == null) {
          Batch batch = batches.next();
          if (batch != null) {
            return batch;
          }
          tail = rest.get().iterator();
        }
        return tail.hasNext() ? tail.next() : null;
      }

      @Override
      public void close() {
        tail = Collections.emptyIterator();
        batches.close();
      }
    };
  }

  /** The batch without the rows of its morsel that a filter has dropped, if those are the most. */
  static Batch compacted(Batch batch, Execution run) {
    Store store = batch.members().column().store();
    if (batch.whole() || store == null || batch.size() >= store.size() / 2) {
      return batch;
    }
    Column members = run.keep(batch.column());
    return Batch.of(
        batch.members().isTable() ? Seq.table(members.store(), members) : new Seq(members));
  }

  /** Roughly what holding its records costs; nothing for a table that is in memory anyway. */
  static long bytesOf(Batch batch) {
    Store store = batch.members().column().store();
    return store == null || batch.whole()
        ? 0
        : store.bytes() / Math.max(1, store.size()) * batch.size();
  }
}
