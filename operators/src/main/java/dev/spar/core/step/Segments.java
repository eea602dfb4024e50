package dev.spar.core.step;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Store;
import dev.spar.core.exec.Execution;
import dev.spar.core.expr.Context;
import dev.spar.core.loop.MemberExpr;
import java.util.List;

/**
 * The receivers of one call for a range of a loop: a list for each member from {@code from} on.
 *
 * @param run for the memory and threads of the work; new lists belong to the loop's own run
 */
public record Segments(Context loop, int from, Column receivers, Lists lists, Execution run) {
  public int size() {
    return lists.size();
  }

  public Column items() {
    return lists.items();
  }

  /** Where each list starts among the items, then where the last one ends. */
  public int[] offsets() {
    return lists.offsets();
  }

  /** The list that each item belongs to. */
  public int[] owners() {
    return new Buckets(null, offsets()).owners();
  }

  /** A loop expression's value for each item, each list being a loop of its own. */
  public Column values(MemberExpr expression) {
    return expression.valuesWithin(loop, from, receivers, lists);
  }

  public Column[] values(List<MemberExpr> expressions) {
    return expressions.stream().map(this::values).toArray(Column[]::new);
  }

  /** A column of new lists. */
  public Column cut(Column items, int[] offsets) {
    return CodedColumn.allOf(new Lists(items, offsets).ownedBy(loop.owner()));
  }

  /**
   * A list for each of these, of values that stand for some of their items.
   *
   * @param places ascending: for each value, the place of its item among all the items
   */
  public Column regroup(Column values, int[] places) {
    return cut(values, offsetsAmong(places));
  }

  /** Where each list starts among some places of items, then where the last one ends. */
  public int[] offsetsAmong(int[] places) {
    int[] ends = new int[size() + 1];
    for (int list = 0, next = 0; list < size(); list++) {
      while (next < places.length && places[next] < offsets()[list + 1]) {
        next++;
      }
      ends[list + 1] = next;
    }
    return ends;
  }

  public boolean hasEmpty() {
    for (int list = 0; list < size(); list++) {
      if (offsets()[list] == offsets()[list + 1]) {
        return true;
      }
    }
    return false;
  }

  /** A column of new tables, which are ranges of new records. */
  public Column tables(Store records, int[] offsets) {
    return CodedColumn.allOf(
        new Lists(
            CodedColumn.allOf(records.ownedBy(loop.owner())), offsets, offsets.length - 1, true));
  }
}
