package dev.spar.core.expr;

import dev.spar.core.arithmetic.Arithmetic;
import dev.spar.core.arithmetic.Multisets;
import dev.spar.core.arithmetic.NumericOperator;
import dev.spar.core.data.Seq;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.job.Memory;
import dev.spar.core.value.Rope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An arithmetic or set operator. */
public final class Operation extends Expr {
  public enum Kind {
    ADD("+"),
    SUBTRACT("-"),
    MULTIPLY("*"),
    DIVIDE("/"),
    QUOTIENT("\\"),
    REMAINDER("%"),
    CONCAT("|"),
    UNION("&"),
    INTERSECT("^"),
    ADD_EACH("++"),
    SUBTRACT_EACH("--"),
    MULTIPLY_EACH("**"),
    DIVIDE_EACH("//"),
    QUOTIENT_EACH("\\\\"),
    REMAINDER_EACH("%%");

    private final String symbol;

    Kind(String symbol) {
      this.symbol = symbol;
    }

    public static Kind of(String symbol) {
      for (Kind kind : values()) {
        if (kind.symbol.equals(symbol)) {
          return kind;
        }
      }
      throw new IllegalArgumentException(symbol);
    }

    public String symbol() {
      return symbol;
    }

    /** Like {@link #apply}, but the operands and the result may be ropes. */
    public @Nullable Object applyToRopes(@Nullable Object a, @Nullable Object b) {
      return joinsRopes(a, b) ? Rope.join(a, b) : apply(Rope.plain(a), Rope.plain(b));
    }

    private boolean joinsRopes(@Nullable Object a, @Nullable Object b) {
      return (this == DIVIDE || (this == ADD && Rope.isTextOrNull(a) && Rope.isTextOrNull(b)))
          && (Rope.isLong(a) || Rope.isLong(b));
    }

    /** What it does with numbers; null if it is an operator on sequences. */
    public @Nullable NumericOperator onNumbers() {
      return compareTo(REMAINDER) <= 0 ? NumericOperator.valueOf(name()) : null;
    }

    public @Nullable Object apply(@Nullable Object a, @Nullable Object b) {
      return switch (this) {
        case ADD -> Arithmetic.add(a, b);
        case SUBTRACT -> Arithmetic.subtract(a, b);
        case MULTIPLY -> Arithmetic.multiply(a, b);
        case DIVIDE -> Arithmetic.divide(a, b);
        case QUOTIENT -> Arithmetic.quotient(a, b);
        case REMAINDER -> Arithmetic.remainder(a, b);
        case CONCAT -> Multisets.concat(Multisets.members(a), Multisets.members(b));
        case UNION -> Multisets.union(Multisets.members(a), Multisets.members(b));
        case INTERSECT -> Multisets.intersection(a, b);
        default -> Multisets.memberwise(a, symbol, b, of(symbol.substring(1))::apply);
      };
    }
  }

  private final Kind kind;
  private final Expr left;
  private final Expr right;

  public Operation(Location location, Kind kind, Expr left, Expr right) {
    super(location);
    this.kind = kind;
    this.left = left;
    this.right = right;
  }

  public Kind kind() {
    return kind;
  }

  public Expr left() {
    return left;
  }

  public Expr right() {
    return right;
  }

  @Override
  public @Nullable Object eval(Context context) {
    return apply(left.eval(context), right.eval(context), context);
  }

  @Override
  public @Nullable Object evalRope(Context context) {
    if (kind != Kind.ADD && kind != Kind.DIVIDE) {
      return eval(context);
    }
    Object a = left.evalRope(context);
    Object b = right.evalRope(context);
    if ((a instanceof Number && b instanceof Number) || !kind.joinsRopes(a, b)) {
      return apply(Rope.plain(a), Rope.plain(b), context);
    }
    try {
      Object text = Rope.join(a, b);
      context
          .job()
          .memory()
          .requireRoomFor(text instanceof Rope rope ? (long) Character.BYTES * rope.length() : 0);
      return text;
    } catch (SplException e) {
      throw located(e);
    }
  }

  private @Nullable Object apply(@Nullable Object a, @Nullable Object b, Context context) {
    try {
      if (a instanceof Number && b instanceof Number) {
        return kind.apply(a, b);
      }
      Memory memory = context.job().memory();
      memory.requireRoomFor(kind == Kind.MULTIPLY ? repeatedBytes(a, b) + repeatedBytes(b, a) : 0);
      Object result = kind.apply(a, b);
      memory.requireRoomForGrown(result);
      return result;
    } catch (SplException e) {
      throw located(e);
    }
  }

  private static long repeatedBytes(@Nullable Object members, @Nullable Object times) {
    return members instanceof Seq repeated && times instanceof Number count
        ? (long) (count.doubleValue() * repeated.size() * Long.BYTES)
        : 0;
  }

  @Override
  protected boolean startsWithFirstOperand() {
    return true;
  }

  @Override
  public List<Expr> operands() {
    return List.of(left, right);
  }
}
