package dev.spar.core.join;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Settler;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Pull;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Traits;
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
 * A dimension that may not fit in memory. It is read again for each batch of keys, within their
 * range, and only the members that they match are held; so the batches should be large.
 *
 * @param uses the traits of what is computed on a match, which say which fields must be read
 */
public record FileDimension(Source source, List<MemberExpr> keys, Traits uses, Context caller)
    implements Dimension {
  private record Part(Column members, Column[] keys) {}

  @Override
  public Finder open(Execution run) {
    Source needed = pruned();
    return (values, count) -> find(needed, values, count, new Execution(run.job()));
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

  private Matches find(Source needed, Column[] values, int count, Execution scan) {
    KeyTable wanted = new KeyTable(values.length);
    int[] ids = wanted.add(values, count);
    List<Column> members = new ArrayList<>();
    List<Part> parts = new ArrayList<>();
    try (Pull<Part> matched =
        Loops.each(
            narrowed(needed, values[0]).scan(scan),
            scan,
            Loops.traitsOf(keys),
            batch -> matching(batch, wanted, values.length, scan))) {
      for (Part part = matched.next(); part != null; part = matched.next()) {
        members.add(part.members);
        parts.add(part);
      }
    }
    Seq held = new Seq(Settler.settle(members, scan, null));
    Column[] found = new Column[values.length];
    Arrays.setAll(found, i -> Columns.concat(parts.stream().map(part -> part.keys[i]).toList()));
    int[] rowOfId = Rows.unmatched(wanted.size());
    int[] idOfRow = wanted.find(found, held.size());
    for (int row = 0; row < idOfRow.length; row++) {
      if (rowOfId[idOfRow[row]] >= 0) {
        new KeyIndex(found, held.size()).requireUnique(() -> found);
      }
      rowOfId[idOfRow[row]] = row;
    }
    return new Matches(held, Rows.at(rowOfId, ids));
  }

  private @Nullable Part matching(Batch batch, KeyTable wanted, int keyCount, Execution scan) {
    if (batch.size() == 0) {
      return null;
    }
    Column[] columns =
        Loops.values(batch, keys.isEmpty() ? MemberValue.keyOf(batch.members(), caller) : keys);
    if (columns.length != keyCount) {
      throw TableDimension.misfit(keyCount, columns.length);
    }
    int[] rows = Rows.where(wanted.find(columns, batch.size()), true);
    if (rows.length == 0) {
      return null;
    }
    Arrays.setAll(columns, i -> scan.keep(columns[i].gather(rows)));
    return new Part(scan.keep(batch.column().gather(rows)), columns);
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
