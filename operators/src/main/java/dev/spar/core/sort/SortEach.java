package dev.spar.core.sort;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.BatchStep;
import dev.spar.core.value.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code A.(~.sort(keys).to(limit))}, for all the groups of a batch at once. The keys are evaluated
 * in a loop over each group, inside the loop over the groups.
 *
 * @param limit how many members of each group to keep; {@link #ALL} for a plain sort
 */
public record SortEach(SortKeys keys, int limit) implements BatchStep {
  public static final int ALL = Integer.MAX_VALUE;

  @Override
  public Seq apply(Batch batch, Execution run) {
    Column groups = batch.column();
    Lists lists = listsOf(groups);
    Column[] values = new Column[keys.keys().size()];
    for (int key = 0; key < values.length; key++) {
      values[key] = keys.keys().get(key).value().valuesWithin(batch, groups, lists);
    }
    int[] offsets = lists.offsets();
    int[] rows =
        limit == ALL
            ? keys.ordering().sortEach(keys.checked(values), offsets, lists.size(), run.job())
            : keys.ordering()
                .firstOfEach(keys.checked(values), offsets, lists.size(), limit, run.job());
    int[] ends = new int[lists.size() + 1];
    int[] codes = new int[lists.size()];
    for (int list = 0; list < codes.length; list++) {
      ends[list + 1] = ends[list] + Math.min(limit, offsets[list + 1] - offsets[list]);
      codes[list] = groups.isNull(list) ? -1 : list;
    }
    Lists sorted = new Lists(lists.items().gather(rows), ends);
    return new Seq(
        groups.mayHold(Type.NULL)
            ? new CodedColumn(sorted, codes, codes.length, true)
            : CodedColumn.allOf(sorted));
  }

  private static Lists listsOf(Column groups) {
    Lists known = Lists.behind(groups);
    if (known != null) {
      return known.pick((CodedColumn) groups, 0, groups.size());
    }
    List<Column> items = new ArrayList<>(groups.size());
    int[] ends = new int[groups.size() + 1];
    for (int i = 0; i < groups.size(); i++) {
      items.add(membersOf(groups.get(i)));
      ends[i + 1] = Math.addExact(ends[i], items.get(i).size());
    }
    return new Lists(Columns.concat(items), ends);
  }

  private static Column membersOf(@Nullable Object group) {
    if (group instanceof Seq members) {
      return members.column();
    }
    if (group instanceof Number count) {
      return Seq.counting(1, Math.max(0, count.intValue()), 1).column();
    }
    if (group != null) {
      throw SplException.typeMismatch("sort needs a sequence, not " + Values.describe(group));
    }
    return Column.empty();
  }

  @Override
  public List<MemberExpr> expressions() {
    return keys.expressions();
  }

  @Override
  public String toString() {
    return (limit == ALL ? "sort" : "first " + limit + " of") + " each group by (" + keys + ")";
  }
}
