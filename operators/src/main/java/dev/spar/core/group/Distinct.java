package dev.spar.core.group;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.sort.Ordering;
import dev.spar.core.step.Segmented;
import dev.spar.core.step.Segments;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code A.id(x)}: the keys of a grouping by one expression. */
public record Distinct(Grouping by) implements Segmented {

  @Override
  public Operator open(Operator input, Execution run) {
    if (by.isOrdered()) {
      return Passes.onWhole(input, this, run);
    }
    return Operators.deferred(input, () -> Operators.scan(ofStream(input, run), run.batchRows()));
  }

  private @Nullable Seq ofStream(Operator input, Execution run) {
    Grouping parts = by.byParts();
    HashAggregator values = new HashAggregator(parts, List.of(), run);
    long rows = 0;
    try (Pull<HashAggregator.Morsel> morsels = values.morsels(input)) {
      HashAggregator.Morsel morsel = morsels.next();
      if (morsel == null) {
        return null;
      }
      for (; morsel != null; morsel = morsels.next()) {
        values.take(morsel);
        Column arrived = morsel.values().keys()[0];
        rows += arrived.size();
        if (by.kind() == Grouping.Kind.SORTED
            && parts.fields().size() == 1
            && arrived.type() == Type.STRING
            && rows >= Thresholds.DISTINCT_TRIAL_ROWS
            && values.size() > 0.9 * rows
            && values.kinds().integers() == 0) {
          return bySorting(values.finish().keys()[0], morsels, run);
        }
      }
    }
    return keysOf(values, run);
  }

  /** Strings that seldom repeat must be sorted anyway, which finds the repeats without a table. */
  private Seq bySorting(Column found, Pull<HashAggregator.Morsel> rest, Execution run) {
    List<Column> parts = new ArrayList<>(List.of(found));
    long room = Thresholds.DISTINCT_SORT_ROWS;
    for (HashAggregator.Morsel morsel = rest.next(); morsel != null; morsel = rest.next()) {
      Column arrived = morsel.values().keys()[0];
      parts.add(arrived);
      room -= arrived.size();
      if (room < 0) {
        parts = new ArrayList<>(List.of(sortedOnce(parts, run)));
        room = Math.max(Thresholds.DISTINCT_SORT_ROWS, 2L * parts.get(0).size());
      }
    }
    Column all = sortedOnce(parts, run);
    return new Seq(by.dropsNull() && all.isNull(0) ? all.slice(1, all.size()) : all);
  }

  private Column sortedOnce(List<Column> parts, Execution run) {
    Column[] all = {Columns.concat(parts)};
    Column sorted = all[0].gather(Ordering.ascending(by.sortable(all), all[0].size(), run.job()));
    return RunStarts.ofEqual(new Column[] {PackedTexts.of(sorted, run.job())}, sorted.size(), by)
        .keys()[0];
  }

  @Override
  public Seq applyWhole(Seq members, Execution run) {
    if (by.isOrdered()) {
      return new Seq(Subsets.of(members, by, true, run).keys()[0]);
    }
    HashAggregator values = new HashAggregator(by.byParts(), List.of(), run);
    values.add(Batch.whole(members));
    return keysOf(values, run);
  }

  @Override
  public Seq ofEmptyCursor(@Nullable Seq output) {
    return Seq.empty();
  }

  private Seq keysOf(HashAggregator values, Execution run) {
    Summary found = values.finish();
    int[] order =
        by.byParts().arrangement(values.kinds().sortable(found.keys()), found.size(), run.job());
    return new Seq(by.whole(order == null ? found.keys() : Columns.gather(found.keys(), order))[0]);
  }

  @Override
  public List<MemberExpr> expressions() {
    return by.keys();
  }

  @Override
  public String toString() {
    return by.describe("id", List.of());
  }

  @Override
  public @Nullable Column applyToEach(Segments groups) {
    GroupsWithin found = GroupsWithin.of(by, groups);
    return found == null || found.keys().length != 1
        ? null
        : groups.regroup(found.keys()[0].gather(found.starts()), found.starts());
  }
}
