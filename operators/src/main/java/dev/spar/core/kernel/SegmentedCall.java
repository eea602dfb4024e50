package dev.spar.core.kernel;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.exec.Execution;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Dot;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Neighbour;
import dev.spar.core.expr.Traits;
import dev.spar.core.function.Invocation;
import dev.spar.core.function.MemberCall;
import dev.spar.core.loop.LoopSite;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.sort.Sort;
import dev.spar.core.step.Segmented;
import dev.spar.core.step.Segments;
import dev.spar.core.step.Take;
import dev.spar.core.tuning.Thresholds;
import org.jspecify.annotations.Nullable;

/** A step on each member's group, done for all the groups at once. */
final class SegmentedCall implements ColumnCall {
  private final Invocation form;

  /** For {@code sort(..).to(n)}, which is one step. */
  private final @Nullable Invocation sort;

  private final LoopSite receiver;

  private SegmentedCall(Invocation form, @Nullable Invocation sort, Expr receiver) {
    this.form = form;
    this.sort = sort;
    this.receiver = new LoopSite(receiver);
  }

  /** Null if the expression is no such call. */
  static @Nullable SegmentedCall of(Expr expr, Context sample) {
    if (expr.traits().behind() == Traits.UNBOUNDED || expr.traits().ahead() == Traits.UNBOUNDED) {
      return null; // The windows of a whole batch could fill the heap.
    }
    Invocation form = stepForm(expr);
    Object step =
        form == null || expr.traits().has(Traits.Flag.STATE) ? null : form.invoke(null, sample);
    if (form == null || !(step instanceof Segmented)) {
      return null;
    }
    Expr receiver = ((MemberCall) expr).receiver();
    Invocation before = step instanceof Take take && take.count() >= 0 ? stepForm(receiver) : null;
    return before != null && before.invoke(null, sample) instanceof Sort
        ? new SegmentedCall(form, before, ((MemberCall) receiver).receiver())
        : new SegmentedCall(form, null, receiver);
  }

  /** The form of a call that makes the same step for every member. */
  static @Nullable Invocation stepForm(Expr expr) {
    Invocation form = expr instanceof MemberCall call ? call.formOnSequence() : null;
    return form != null
            && form.makesStep()
            && form.operands().stream().allMatch(Constant.class::isInstance)
        ? form
        : null;
  }

  @Override
  public Column values(Context loop, int from, int to) {
    Column windows = windows(loop, from, to);
    Column receivers = windows != null ? windows : receiver.in(loop).valuesIn(loop, from, to);
    Lists lists = Lists.behind(receivers);
    Column results = null;
    if (lists != null && form.invoke(null, loop) instanceof Segmented step) {
      Segments groups =
          new Segments(
              loop,
              from,
              receivers,
              lists.pick((CodedColumn) receivers, 0, to - from),
              new Execution(loop.job()));
      results =
          sort != null && sort.invoke(null, loop) instanceof Sort order
              ? order.firstOfEach(groups, ((Take) step).count())
              : step.applyToEach(groups);
    }
    loop.moveTo(from);
    if (results == null) {
      throw new Unsupported("takes groups one by one");
    }
    if (!receivers.mayHold(Type.NULL)) {
      return results;
    }
    int[] rows = Ints.range(0, to - from);
    for (int i = 0; i < rows.length; i++) {
      rows[i] = receivers.isNull(i) ? -1 : i;
    }
    return results.gather(rows);
  }

  /** A receiver such as {@code F[-4:0]} as lists; null for any other, or if they would be long. */
  private @Nullable Column windows(Context loop, int from, int to) {
    if (!(receiver.expr() instanceof Neighbour window
        && window.isWindow()
        && !(window.target() instanceof Dot)
        && window.first() instanceof Constant start
        && start.value() instanceof Integer first
        && window.last() instanceof Constant end
        && end.value() instanceof Integer last)) {
      return null;
    }
    long items = Math.max(0L, (long) last - first + 1) * (to - from);
    MemberExpr target = receiver.in(loop).with(window.target());
    Column members = loop.members().column();
    Store store = members.mayHold(Type.NULL) ? null : members.store();
    if (items > Thresholds.WINDOW_LIST_ITEMS
        || !(target.isMember() || (store != null && target.fieldIn(store.shape()) >= 0))) {
      return null;
    }
    int low = (int) Math.min(members.size(), Math.max(0L, (long) from + first));
    int high = (int) Math.max(low, Math.min(members.size(), (long) to + last));
    int[] places = new int[(int) items];
    int[] offsets = new int[to - from + 1];
    int count = 0;
    for (int i = from; i < to; i++) {
      for (long at = Math.max(low, (long) i + first); at < high && at <= (long) i + last; at++) {
        places[count++] = (int) at - low;
      }
      offsets[i - from + 1] = count;
    }
    Column values = target.valuesIn(loop, low, high).gather(places, count);
    return CodedColumn.allOf(new Lists(values, offsets).ownedBy(loop.owner()));
  }
}
