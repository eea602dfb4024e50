package dev.spar.core.group;

import dev.spar.core.aggregate.HeldColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.key.Codes;
import dev.spar.core.key.KeyTable;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.sort.Ordering;
import dev.spar.core.sort.SortKeys;
import dev.spar.core.step.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code A.id(x,…;n)}: the first distinct values of each expression, reading no further than that.
 * For one expression it gives those values; for several, a sequence for each.
 */
public record FirstDistinct(List<MemberExpr> values, int limit, boolean sorted, boolean dropsNull)
    implements Step {
  @Override
  public Operator open(Operator input, Execution run) {
    return Operators.deferred(input, () -> Operators.scan(result(input, run), run.batchRows()));
  }

  private @Nullable Seq result(Operator input, Execution run) {
    List<Finder> finders =
        values.stream().map(value -> new Finder(!value.isMember(), run)).toList();
    run.readSparingly();
    try (Pull<Column[]> batches =
        Loops.each(input, run, traits(), batch -> Loops.values(batch, values))) {
      Column[] columns = batches.next();
      if (columns == null) {
        return null;
      }
      while (columns != null) {
        boolean complete = true;
        for (int i = 0; i < columns.length; i++) {
          complete &= finders.get(i).add(columns[i]);
        }
        columns = complete ? null : batches.next();
      }
    }
    if (values.size() > 1) {
      return Seq.copyOf(finders.stream().map(finder -> new Seq(finder.found.column())).toList());
    }
    Column found = finders.get(0).found.column();
    Column[] keys = SortKeys.areColumns(values) ? Codes.sortable(found) : new Column[] {found};
    return new Seq(
        sorted ? found.gather(Ordering.ascending(keys, found.size(), run.job())) : found);
  }

  @Override
  public Seq ofEmptyCursor(@Nullable Seq output) {
    return values.size() == 1
        ? Seq.empty()
        : Seq.copyOf(values.stream().map(value -> Seq.empty()).toList());
  }

  private final class Finder {
    private final KeyTable seen;
    private final HeldColumn found;

    Finder(boolean matchesCodes, Execution run) {
      seen = new KeyTable(1, matchesCodes);
      found = new HeldColumn(run);
    }

    /** Returns whether it now has enough. */
    boolean add(Column arriving) {
      int before = seen.size();
      if (before < limit) {
        Column wanted = dropsNull ? arriving.gather(Columns.present(arriving)) : arriving;
        int[] firsts = seen.firstRows(seen.add(wanted), before);
        found.add(wanted.gather(firsts, Math.min(firsts.length, limit - before)));
      }
      return seen.size() >= limit;
    }
  }

  @Override
  public List<MemberExpr> expressions() {
    return values;
  }

  @Override
  public String toString() {
    return "id(" + Grouping.listed(values) + (limit == Integer.MAX_VALUE ? "" : "; " + limit) + ")";
  }
}
