package dev.spar.rel.physical;

import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.BatchStep;
import dev.spar.core.value.Values;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a flat record for each item of some sequences, which keep step: the shorter end in nulls.
 *
 * @param copied the fields of the input that the result has too
 * @param names for the item of each sequence, and then perhaps for their position
 * @param keepsEmpty whether a record without items gives one with nulls
 */
record UnnestRows(Shape copied, List<MemberExpr> sequences, List<String> names, boolean keepsEmpty)
    implements BatchStep {
  @Override
  public Seq apply(Batch batch, Execution run) {
    Column[] lists = Loops.values(batch, sequences);
    ColumnBuilder[] added = new ColumnBuilder[names.size()];
    Arrays.setAll(added, column -> new ColumnBuilder(batch.size()));
    Ints owners = new Ints();
    Seq[] items = new Seq[lists.length];
    for (int row = 0; row < batch.size(); row++) {
      int count = 0;
      for (int list = 0; list < lists.length; list++) {
        items[list] = itemsOf(lists[list].get(row));
        count = Math.max(count, items[list].size());
      }
      if (count > run.batchRows()) {
        run.job()
            .memory()
            .requireRoomFor((long) Long.BYTES * count * (names.size() + copied.size()));
      }
      for (int item = 0; item < Math.max(count, keepsEmpty ? 1 : 0); item++) {
        owners.add(row);
        for (int list = 0; list < lists.length; list++) {
          added[list].add(item < items[list].size() ? items[list].get(item) : null);
        }
        if (added.length > lists.length) {
          added[lists.length].add(count == 0 ? null : item + 1);
        }
      }
    }
    Column[] kept = Columns.gather(Columns.fields(batch.column(), copied), owners.toArray());
    return run.table(
        Shape.of(Stream.concat(copied.names().stream(), names.stream()).toList()),
        Stream.concat(Arrays.stream(kept), Arrays.stream(added).map(ColumnBuilder::build))
            .toArray(Column[]::new),
        owners.size());
  }

  static Seq itemsOf(@Nullable Object value) {
    if (value != null && !(value instanceof Seq)) {
      throw SplException.typeMismatch("unnest needs an array, not " + Values.describe(value))
          .hint("Read text that spells one with json(x).");
    }
    return value == null ? Seq.empty() : (Seq) value;
  }

  @Override
  public Origin origin() {
    return Origin.NEW;
  }

  @Override
  public List<MemberExpr> expressions() {
    return sequences;
  }

  @Override
  public String toString() {
    return "unnest" + sequences;
  }
}
