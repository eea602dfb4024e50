package dev.spar.core.expr;

import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Rope;
import dev.spar.core.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A bound expression. */
public abstract class Expr {
  private final Location location;
  private @Nullable Traits traits;

  protected Expr(Location location) {
    this.location = location;
  }

  public abstract @Nullable Object eval(Context context);

  /** Likewise, but a long text may be left as a {@link Rope}, for a cell or variable to hold. */
  public @Nullable Object evalRope(Context context) {
    return eval(context);
  }

  /** The truth of its value. */
  public boolean test(Context context) {
    return Values.isTrue(eval(context));
  }

  /** The parts that are evaluated in the same loop as this expression. */
  public List<Expr> operands() {
    return List.of();
  }

  /** The parts that are evaluated in loops of their own, once for each member. */
  public List<Expr> loopOperands() {
    return List.of();
  }

  /** What this node adds to the traits of its operands. */
  protected Traits ownTraits() {
    return Traits.NONE;
  }

  /** Whether it always evaluates its first operand, and before any other. */
  protected boolean startsWithFirstOperand() {
    return false;
  }

  /** Whether it has an effect apart from those of its parts. */
  public final boolean hasEffectOfItsOwn() {
    return !ownTraits().isPure();
  }

  public final Traits traits() {
    Traits known = traits;
    if (known == null) {
      known = ownTraits();
      for (Expr operand : operands()) {
        known = known.and(traitsOf(operand));
      }
      for (Expr body : loopOperands()) {
        known = known.and(body.traits().outsideItsLoop(!isPartOfMember()));
      }
      traits = known;
    }
    return known;
  }

  /** The traits that it takes on from an operand. */
  Traits traitsOf(Expr operand) {
    return operand.traits();
  }

  /**
   * Whether it is {@code ~}, or calls on {@code ~}: loops over it see the same fields as its own.
   */
  public boolean isPartOfMember() {
    return false;
  }

  /** The step that it applies to {@code ~}, if it is such a call with loop expressions alone. */
  public @Nullable Object stepOnMember(Context context) {
    return null;
  }

  public final Location location() {
    return location;
  }

  /** The name of a field that holds this expression, unless one is given. */
  public String defaultName() {
    return toString();
  }

  protected final SplException located(Throwable failure) {
    return SplException.from(failure).at(location);
  }

  /** Its text. */
  @Override
  public String toString() {
    return location.excerpt();
  }
}
