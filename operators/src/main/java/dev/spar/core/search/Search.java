package dev.spar.core.search;

import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.exec.Batch;
import dev.spar.core.expr.CellRef;
import dev.spar.core.expr.Comparison;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Dot;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Logic;
import dev.spar.core.expr.LoopValue;
import dev.spar.core.expr.Name;
import dev.spar.core.expr.Traits;
import dev.spar.core.key.Codes;
import dev.spar.core.loop.Conditions;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.tuning.Thresholds;
import dev.spar.core.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A search for the members that meet a condition, within a stretch of a sequence.
 *
 * @param condition null if every member of the stretch matches
 */
public record Search(Seq members, IndexRange stretch, @Nullable MemberExpr condition) {
  public static final int ALL = Integer.MAX_VALUE;

  /** For members that ascend by these expressions, taken together. */
  public static Search ofSorted(
      Seq members, IndexRange within, List<MemberExpr> values, List<@Nullable Object> wanted) {
    if (values.stream().anyMatch(value -> readsCodes(members, value))) {
      return new Search(members, within, Conditions.allEqual(values, wanted));
    }
    IndexRange found = within;
    for (int part = 0; part < values.size(); part++) {
      MemberExpr value = values.get(part);
      Object target = wanted.get(part);
      Context loop = value.enter(members);
      found = found.zeros(i -> Values.compare(value.valueAt(loop, i), target));
    }
    return new Search(members, found, null);
  }

  /**
   * The same search for sorted members, narrowed by bisection as far as the condition allows: it
   * must be a number that ascends and is 0 at the matches, or compare the sorted field.
   */
  public Search bisected() {
    if (condition == null || stretch.isEmpty()) {
      return this;
    }
    MemberExpr test = condition;
    if (test.expr() instanceof Comparison || test.expr() instanceof Logic) {
      return new Search(members, narrowedByComparisons(test), test);
    }
    Context loop = test.enter(members);
    if (!(test.valueAt(loop, stretch.to() - 1) instanceof Number)) {
      return this;
    }
    return new Search(members, stretch.zeros(i -> Values.compare(test.valueAt(loop, i), 0)), null);
  }

  private IndexRange narrowedByComparisons(MemberExpr test) {
    List<Expr> terms =
        test.expr() instanceof Logic logic && logic.isConjunction()
            ? logic.operands()
            : List.of(test.expr());
    Context loop = test.enter(members);
    IndexRange found = stretch;
    String sorted = null;
    for (Expr term : terms) {
      if (!(term instanceof Comparison comparison)) {
        break;
      }
      boolean mirrored = !isSameForAll(comparison.right(), loop);
      Expr field = mirrored ? comparison.right() : comparison.left();
      Expr bound = mirrored ? comparison.left() : comparison.right();
      sorted = sorted == null ? field.toString() : sorted;
      if (!(field instanceof LoopValue)
          || !sorted.equals(field.toString())
          || !isSameForAll(bound, loop)) {
        break;
      }
      if (readsCodes(members, test.with(field))) {
        break;
      }
      Object limit = bound.eval(loop);
      IndexRange equal = found.zeros(i -> Values.compare(field.eval(loop.moveTo(i)), limit));
      found =
          switch (mirrored ? comparison.kind().mirrored() : comparison.kind()) {
            case EQUAL -> equal;
            case LESS -> new IndexRange(found.from(), equal.from());
            case AT_MOST -> new IndexRange(found.from(), equal.to());
            case GREATER -> new IndexRange(equal.to(), found.to());
            case AT_LEAST -> new IndexRange(equal.from(), found.to());
            case NOT_EQUAL -> found;
          };
    }
    return found;
  }

  /**
   * Whether it is a field of integers and strings. Those are sorted as text, which {@code <} does
   * not follow.
   */
  private static boolean readsCodes(Seq members, MemberExpr value) {
    Store store = members.column().store();
    int field = store == null ? -1 : value.fieldIn(store.shape());
    return store != null && field >= 0 && Codes.mayBeMixed(store.column(field));
  }

  /** Whether an expression surely reads nothing of the current member. */
  private boolean isSameForAll(Expr expr, Context loop) {
    if (expr instanceof Name name) {
      Shape shape = members.shape();
      return name.variable().exists(loop.scope())
          || (shape != null && name.field().in(shape) < 0)
          || Type.of(members.get(stretch.to() - 1)).isScalar();
    }
    if (expr instanceof Dot dot) { // It is the current member's if it names the sequence.
      return (dot.receiver() instanceof CellRef || dot.receiver() instanceof Name)
          && isSameForAll(dot.receiver(), loop)
          && dot.receiver().eval(loop) != members;
    }
    Traits traits = expr.traits();
    if (traits.isPositional() || traits.isSequential() || traits.has(Traits.Flag.MEMBER)) {
      return false;
    }
    return expr.loopOperands().isEmpty()
        && expr.operands().stream().allMatch(operand -> isSameForAll(operand, loop));
  }

  /** The indexes of the matches in the order of the scan, which stops at {@code limit} of them. */
  public int[] matches(boolean backwards, int limit) {
    if (condition == null || stretch.isEmpty()) {
      return stretch.indexes(backwards, limit);
    }
    IndexedSearch indexed =
        stretch.to() - stretch.from() >= Thresholds.SEARCHED_MEMBERS
                && IndexedSearch.mayPay(members, condition.caller())
            ? IndexedSearch.of(condition.enter(members), List.of(condition))
            : null;
    if (indexed != null && indexed.probe()) {
      indexed.restrictTo(stretch);
      int[] found = indexed.matches(backwards, limit);
      if (found != null) {
        return found;
      }
    }
    int[] found = scan(condition, backwards, limit);
    if (indexed != null) {
      int last =
          found.length < limit ? (backwards ? stretch.from() : stretch.to() - 1) : found[limit - 1];
      indexed.charge(backwards ? stretch.to() - last : last + 1 - stretch.from());
    }
    return found;
  }

  private int[] scan(MemberExpr condition, boolean backwards, int limit) {
    Batch batch = batch(condition);
    if (!backwards) {
      return condition.matches(batch, limit);
    }
    if (limit == ALL && !condition.traits().isSequential()) {
      return reversed(condition.matches(batch));
    }
    Context loop = condition.enter(batch);
    Ints found = new Ints();
    for (int i = stretch.to() - 1; i >= stretch.from() && found.size() < limit; i--) {
      loop.job().checkCancelled();
      if (condition.holdsAt(loop, i)) {
        found.add(i);
      }
    }
    return found.toArray();
  }

  /** The matches before the first member that fails, at most {@code limit} of them. */
  public int[] leadingMatches(boolean backwards, int limit) {
    if (condition == null || stretch.isEmpty()) {
      return stretch.indexes(backwards, limit);
    }
    Context loop = condition.enter(batch(condition));
    int most = Math.min(limit, stretch.to() - stretch.from());
    int count = 0;
    while (count < most
        && condition.holdsAt(loop, backwards ? stretch.to() - 1 - count : stretch.from() + count)) {
      loop.job().checkCancelled();
      count++;
    }
    return stretch.indexes(backwards, count);
  }

  /** The first match and all the members that the scan has yet to reach. */
  public int[] fromFirstMatch(boolean backwards) {
    int[] first = matches(backwards, 1);
    if (first.length == 0) {
      return first;
    }
    IndexRange rest =
        backwards ? new IndexRange(0, first[0] + 1) : new IndexRange(first[0], members.size());
    return rest.indexes(backwards, ALL);
  }

  private Batch batch(MemberExpr test) {
    Batch batch = Batch.whole(members).range(stretch.from(), stretch.to());
    Conditions.refuseFieldAssignment(test, batch);
    return batch;
  }

  /** Reverses the array itself. */
  public static int[] reversed(int[] indexes) {
    for (int low = 0, high = indexes.length - 1; low < high; low++, high--) {
      int swapped = indexes[low];
      indexes[low] = indexes[high];
      indexes[high] = swapped;
    }
    return indexes;
  }
}
