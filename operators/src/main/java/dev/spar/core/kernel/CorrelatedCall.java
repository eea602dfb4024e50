package dev.spar.core.kernel;

import dev.spar.core.data.Column;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Seq;
import dev.spar.core.expr.CellRef;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Current;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Name;
import dev.spar.core.function.Hideable;
import dev.spar.core.function.MemberCall;
import dev.spar.core.function.Shortcut;
import dev.spar.core.tuning.Thresholds;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A search of a table by each member's values, made for all the members at once. */
final class CorrelatedCall implements ColumnCall {
  private final Shortcut shortcut;

  private CorrelatedCall(Shortcut shortcut) {
    this.shortcut = shortcut;
  }

  /** The size of the largest table in a cell or variable that an expression searches; else 0. */
  static int searchedRows(Expr expr, Context loop) {
    Shortcut shortcut = expr instanceof MemberCall call ? call.shortcut() : null;
    List<Expr> shared = shortcut == null ? null : shortcut.sharedParts();
    Expr table = shared == null ? null : shared.get(0);
    Object held =
        table instanceof Name name
            ? name.variable().findRope(loop.scope())
            : table instanceof CellRef ? table.evalRope(loop) : null;
    int rows = held instanceof Seq members ? members.size() : 0;
    for (Expr operand : expr.operands()) {
      rows = Math.max(rows, searchedRows(operand, loop));
    }
    return rows;
  }

  /** Null if the call is no such search. */
  static @Nullable CorrelatedCall of(MemberCall call, Predicate<Expr> isInvariant) {
    Shortcut shortcut = call.shortcut();
    List<Expr> shared = shortcut == null ? null : shortcut.sharedParts();
    return shortcut != null && shared != null && shared.stream().allMatch(isInvariant)
        ? new CorrelatedCall(shortcut)
        : null;
  }

  /**
   * Lets a call on many groups run only if a search among its receivers can list the matches of all
   * members at once. One by one, it would hold them all, however many they are.
   */
  static @Nullable ColumnCall before(
      @Nullable ColumnCall segmented, Expr whole, Predicate<Expr> isInvariant) {
    for (Expr link = whole;
        segmented != null && link instanceof MemberCall call;
        link = call.receiver()) {
      CorrelatedCall search = of(call, isInvariant);
      if (search != null) {
        return (loop, from, to) -> {
          search.values(loop, from, to);
          return segmented.values(loop, from, to);
        };
      }
    }
    return segmented;
  }

  /**
   * A call on the group of an outer loop, as in {@code ~.count(x>get(1).avg(x))}, would be spelled
   * out for each member. For large groups the row evaluator does better, with its shortcut.
   */
  static void refuseOnOuterGroup(MemberCall call, Val receiver) {
    if (call.shortcut() != null
        && call.receiver() instanceof Hideable get
        && get.call() instanceof Current member
        && member.level() != null
        && receiver instanceof Val.Coded group
        && group.sample() instanceof Lists groups
        && groups.items().size() / Math.max(1, groups.size()) >= Thresholds.MEMO_MEMBERS) {
      throw new Unsupported("reads a large group for each of its members");
    }
  }

  @Override
  public Column values(Context loop, int from, int to) {
    Column values = shortcut.values(loop, from, to);
    loop.moveTo(from);
    if (values == null) {
      throw new Unsupported("searches for one member at a time");
    }
    return values;
  }
}
