package dev.spar.core.search;

import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.expr.CellRef;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Current;
import dev.spar.core.expr.Dot;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Field;
import dev.spar.core.expr.LoopValue;
import dev.spar.core.expr.Name;
import dev.spar.core.expr.Traits;
import dev.spar.core.function.FunctionCall;
import dev.spar.core.function.MemberCall;
import dev.spar.core.loop.LoopSite;
import dev.spar.core.loop.MemberExpr;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The loops in which the conditions of one search run. The first runs over the table. Later ones,
 * as in {@code A.select(x).select(y)}, run over a selection, so in them {@code A.F} is no field of
 * the member.
 */
final class SearchLoops {
  private final Context first;
  private final Shape shape;
  private @Nullable Context later;

  SearchLoops(Context first, Shape shape) {
    this.first = first;
    this.shape = shape;
  }

  Seq table() {
    return first.members();
  }

  Shape shape() {
    return shape;
  }

  Context outer() {
    return Objects.requireNonNull(first.outer());
  }

  Context of(boolean firstCondition) {
    if (firstCondition) {
      return first.moveTo(0);
    }
    if (later == null) {
      later = outer().enter(table().gather(new int[1]));
    }
    return later;
  }

  /**
   * What a job's threads hold while one builds an index that the others need. Jobs do not wait for
   * each other, since one may be paused.
   */
  Object buildLock() {
    return first.job().service(BuildLock.class, BuildLock::new);
  }

  private static final class BuildLock {}

  /** The values of an expression of the member alone, for some of the table's members. */
  Column ownValues(Expr own, Seq some) {
    return own(own).values(some);
  }

  MemberExpr own(Expr own) {
    MemberExpr value = new LoopSite(own).in(new Context(first.scope()));
    value.loopsOver(table().live());
    return value;
  }

  /** What stands for such an expression's values: the name of a plain field, or else itself. */
  Object identityOf(Expr own) {
    boolean plain =
        own instanceof Name
            || (own instanceof Current current && current.field() != null)
            || (own instanceof Dot dot && isMember(dot.receiver(), shape));
    return plain ? Objects.requireNonNull(((LoopValue) own).field()).name() : own;
  }

  /** The present state of all that such expressions can read of some members. */
  static DataVersion versionOf(List<Expr> own, Seq some) {
    Traits traits = Traits.NONE;
    for (Expr expr : own) {
      traits = traits.and(expr.traits());
    }
    DataVersion version = new DataVersion(traits.names());
    boolean whole = traits.has(Traits.Flag.NUMBERED_FIELD);
    for (Expr expr : own) {
      whole |= givesRecordsToCall(expr, some);
    }
    version.add(some.column(), whole);
    return version;
  }

  /** A function that is given a record may look at any of its fields. */
  private static boolean givesRecordsToCall(Expr expr, Seq some) {
    if (expr instanceof FunctionCall || expr instanceof MemberCall) {
      return !readsOnlyScalars(expr, some.column().store());
    }
    return expr.operands().stream().anyMatch(operand -> givesRecordsToCall(operand, some));
  }

  private static boolean readsOnlyScalars(Expr expr, @Nullable Store store) {
    if (!(expr instanceof LoopValue value)) {
      return expr.operands().stream().allMatch(operand -> readsOnlyScalars(operand, store));
    }
    Field field = value.field();
    int at = field == null || store == null ? -1 : field.in(store.shape());
    return store != null
        && at >= 0
        && (!(expr instanceof Dot dot) || isMember(dot.receiver(), store.shape()))
        && DataVersion.isScalar(store.column(at));
  }

  /** Whether the receiver of a field of the member's own is {@code ~} or the table's name. */
  private static boolean isMember(Expr receiver, Shape shape) {
    return receiver instanceof Name name
        ? name.field().in(shape) < 0
        : receiver instanceof CellRef || (receiver instanceof Current && receiver.isPartOfMember());
  }
}
