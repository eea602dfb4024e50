package dev.spar.core.expr;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Traits.Flag;
import dev.spar.core.value.Rope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code t=x}; and {@code t+=x}, whose value is then the operation {@code t+x}. */
public final class Assignment extends Expr {
  private final Expr target;
  private final Assignable place;
  private final Expr value;

  private final int use;

  /**
   * @param use if the cell also calls a function of the target's name, as in {@link
   *     Scope#keepFunction}; else -1
   */
  public Assignment(Location location, Expr target, Expr value, int use) {
    super(location);
    this.use = use;
    if (!(target instanceof Assignable assignable)) {
      throw new SplException(ErrorCode.SYNTAX, "cannot assign to " + target)
          .hint("To compare, write ==.")
          .at(location);
    }
    this.target = target;
    this.place = assignable;
    this.value = value;
  }

  public Expr target() {
    return target;
  }

  public Expr value() {
    return value;
  }

  /** Whether making the variable decides what a call of the same name means. */
  boolean mayKeepFunction() {
    return use >= 0;
  }

  @Override
  public @Nullable Object eval(Context context) {
    return Rope.plain(evalRope(context));
  }

  @Override
  public @Nullable Object evalRope(Context context) {
    Object result = value.evalRope(context);
    try {
      if (result instanceof Rope rope) {
        context.job().memory().requireRoomFor((long) Character.BYTES * rope.length());
        boolean holdsRopes =
            target instanceof CellRef
                || (target instanceof Name name && name.variable().isLocal(context.scope));
        result = holdsRopes ? rope : rope.toString();
      } else if (result instanceof String) {
        context.job().memory().requireRoomForGrown(result);
      }
      if (use >= 0 && !((Name) target).variable().exists(context.scope)) {
        context.scope.keepFunction(use);
      }
      place.assign(context, result);
    } catch (SplException e) {
      throw located(e);
    }
    return result;
  }

  @Override
  public List<Expr> operands() {
    return List.of(target, value);
  }

  @Override
  protected Traits ownTraits() {
    boolean arithmetic =
        value instanceof Operation operation && operation.kind().onNumbers() != null;
    boolean mayBeRecord = value.traits().has(Flag.MEMBER);
    return mayBeRecord && !arithmetic
        ? Traits.of(Flag.EFFECT, Flag.CAPTURES)
        : Traits.of(Flag.EFFECT);
  }
}
