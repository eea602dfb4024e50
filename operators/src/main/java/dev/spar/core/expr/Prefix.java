package dev.spar.core.expr;

import dev.spar.core.arithmetic.Arithmetic;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code -x}, {@code +x} or {@code !x}. */
public final class Prefix extends Expr {
  public enum Kind {
    MINUS,
    PLUS,
    NOT
  }

  private final Kind kind;
  private final Expr operand;

  public Prefix(Location location, Kind kind, Expr operand) {
    super(location);
    this.kind = kind;
    this.operand = operand;
  }

  public Kind kind() {
    return kind;
  }

  public Expr operand() {
    return operand;
  }

  @Override
  public @Nullable Object eval(Context context) {
    if (kind == Kind.NOT) {
      return !operand.test(context);
    }
    Object value = operand.eval(context);
    try {
      if (kind == Kind.PLUS && value != null && !(value instanceof Number)) {
        throw SplException.typeMismatch("cannot apply + to " + Values.describe(value));
      }
      return kind == Kind.MINUS ? Arithmetic.negate(value) : value;
    } catch (SplException e) {
      throw located(e);
    }
  }

  @Override
  public List<Expr> operands() {
    return List.of(operand);
  }
}
