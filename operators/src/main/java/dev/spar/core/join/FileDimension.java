package dev.spar.core.join;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Materializer;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Pull;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Traits;
import dev.spar.core.job.Job;
import dev.spar.core.job.Memory;
import dev.spar.core.key.KeyTable;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.source.KeyRange;
import dev.spar.core.source.Source;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;

/**
 * A dimension that may not fit in memory. For a batch of keys it is read within their range, and
 * only the members that they match are held. If a second batch comes and the fields that are used
 * fit in memory, they are read once more and kept for all the rest.
 *
 * @param uses the traits of what is computed on a match, which say which fields must be read
 */
public record FileDimension(Source source, List<MemberExpr> keys, Traits uses, Context caller)
    implements Dimension {

  private static final long INDEX_BYTES_A_ROW = 32;

  private record Part(Column members, Column[] keys) {}

  @Override
  public Finder open(Execution run) {
    return new Reader(pruned(), run.job());
  }

  /** All the members, and the index on their keys. */
  private record Whole(Seq members, KeyIndex index) {}

  private final class Reader implements Finder {
    private final Source needed;
    private final Job job;
    private final Memory.Reservation memory;
    private int batches;
    private @Nullable Whole whole;

    Reader(Source needed, Job job) {
      this.needed = needed;
      this.job = job;
      memory = job.memory().reservation();
    }

    @Override
    public Matches find(Column[] values, int count) {
      Whole all = count == 0 ? null : whole(values.length);
      if (all == null) {
        return scan(needed, values, count, new Execution(job));
      }
      int[] ids = all.index.find(values, count);
      if (Arrays.stream(ids).anyMatch(id -> all.index.count(id) > 1)) {
        return scan(needed, values, count, new Execution(job)); // It names the key.
      }
      Arrays.setAll(ids, i -> ids[i] < 0 ? -1 : all.index.row(ids[i], 0));
      return new Matches(all.members, ids);
    }

    private synchronized @Nullable Whole whole(int keyCount) {
      if (++batches == 2) {
        whole = load(needed, keyCount, memory, new Execution(job));
      }
      return whole;
    }

    @Override
    public synchronized void close() {
      whole = null;
      memory.close();
    }
  }

  /** Null if it does not fit. It may take half of what operators have left. */
  private @Nullable Whole load(
      Source needed, int keyCount, Memory.Reservation memory, Execution scan) {
    List<Part> parts = new ArrayList<>();
    long bytes = 0;
    try (Pull<Part> all =
        Loops.each(
            needed.scan(scan),
            scan,
            Loops.traitsOf(keys),
            batch ->
                batch.size() == 0 ? null : new Part(batch.column(), keysOf(batch, keyCount)))) {
      for (Part part = all.next(); part != null; part = all.next()) {
        Store store = part.members.store();
        bytes += INDEX_BYTES_A_ROW * part.members.size() + (store == null ? 0 : store.bytes());
        if (!memory.tryResize(2 * bytes)) { // The parts, and their copy in one piece.
          memory.close();
          return null;
        }
        parts.add(part);
      }
    }
    Part joined = joined(parts, keyCount, scan);
    memory.tryResize(bytes);
    return new Whole(new Seq(joined.members), new KeyIndex(joined.keys, joined.members.size()));
  }

  private static Part joined(List<Part> parts, int keyCount, Execution scan) {
    Column members =
        Materializer.materialize(parts.stream().map(Part::members).toList(), scan, null);
    Column[] keys = new Column[keyCount];
    Arrays.setAll(keys, i -> Columns.concat(parts.stream().map(part -> part.keys[i]).toList()));
    return new Part(members, keys);
  }

  private Source pruned() {
    Traits all = uses.and(Loops.traitsOf(keys));
    if (keys.isEmpty()
        || all.has(Traits.Flag.MEMBER)
        || all.has(Traits.Flag.NUMBERED_FIELD)
        || all.has(Traits.Flag.OPAQUE)
        || all.has(Traits.Flag.OUTER_LOOP)) {
      return source;
    }
    List<String> names = source.fields().stream().filter(all.names()::contains).toList();
    return names.isEmpty() ? source : source.withFields(names);
  }

  private Matches scan(Source needed, Column[] values, int count, Execution scan) {
    KeyTable wanted = new KeyTable(values.length, true);
    wanted.add(values, count);
    List<Part> parts = new ArrayList<>();
    try (Pull<Part> matched =
        Loops.each(
            narrowed(needed, values[0]).scan(scan),
            scan,
            Loops.traitsOf(keys),
            batch -> matching(batch, wanted, values.length, scan))) {
      for (Part part = matched.next(); part != null; part = matched.next()) {
        parts.add(part);
      }
    }
    Part joined = joined(parts, values.length, scan);
    KeyIndex index = new KeyIndex(joined.keys, joined.members.size()).requireUnique(joined::keys);
    return new Matches(new Seq(joined.members), index.find(values, count));
  }

  private @Nullable Part matching(Batch batch, KeyTable wanted, int keyCount, Execution scan) {
    if (batch.size() == 0) {
      return null;
    }
    Column[] columns = keysOf(batch, keyCount);
    int[] rows = RowNumbers.where(wanted.find(columns, batch.size()), true);
    if (rows.length == 0) {
      return null;
    }
    Arrays.setAll(columns, i -> scan.keep(columns[i].gather(rows)));
    return new Part(scan.keep(batch.column().gather(rows)), columns);
  }

  private Column[] keysOf(Batch batch, int keyCount) {
    Column[] columns =
        Loops.values(batch, keys.isEmpty() ? MemberValue.keyOf(batch.members(), caller) : keys);
    if (columns.length != keyCount) {
      throw TableDimension.misfit(keyCount, columns.length);
    }
    return columns;
  }

  /** The source, told the range of the first key if the file is in order of it. */
  private Source narrowed(Source needed, Column values) {
    List<String> order = needed.order();
    if (order.isEmpty()
        || keys.isEmpty()
        || keys.get(0).fieldIn(Shape.of(order.get(0))) < 0
        || Loops.traitsOf(keys).has(Traits.Flag.NUMBERED_FIELD)
        || Loops.traitsOf(keys).isPositional()
        || values.mayHold(Type.NULL)
        || !values.type().isInteger()
        || !(values instanceof WordColumn integers)) {
      return needed;
    }
    LongSummaryStatistics range =
        Arrays.stream(integers.words(), 0, values.size()).summaryStatistics();
    return needed.within(new KeyRange(order.get(0), range.getMin(), range.getMax()));
  }

  @Override
  public String toString() {
    return source.describe() + (keys.isEmpty() ? "" : " by " + keys);
  }
}
