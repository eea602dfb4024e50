package dev.spar.core.expr;

import dev.spar.core.data.Type;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Rope;
import dev.spar.core.value.Spellings;
import dev.spar.core.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of the six comparison operators. */
public final class Comparison extends Expr {
  public enum Kind {
    EQUAL("=="),
    NOT_EQUAL("!="),
    LESS("<"),
    AT_MOST("<="),
    GREATER(">"),
    AT_LEAST(">=");

    private final String symbol;

    Kind(String symbol) {
      this.symbol = symbol;
    }

    public static @Nullable Kind of(String symbol) {
      for (Kind kind : values()) {
        if (kind.symbol.equals(symbol)) {
          return kind;
        }
      }
      return null;
    }

    public String symbol() {
      return symbol;
    }

    public boolean isEquality() {
      return this == EQUAL || this == NOT_EQUAL;
    }

    /** The operator that means the same with its operands exchanged. */
    public Kind mirrored() {
      return switch (this) {
        case LESS -> GREATER;
        case AT_MOST -> AT_LEAST;
        case GREATER -> LESS;
        case AT_LEAST -> AT_MOST;
        default -> this;
      };
    }

    public boolean holds(@Nullable Object a, @Nullable Object b, Context context) {
      return a instanceof String == b instanceof String
          ? holds(a, b)
          : holds(beside(a, b, context), beside(b, a, context));
    }

    private static @Nullable Object beside(
        @Nullable Object value, @Nullable Object other, Context context) {
      return value instanceof String text && Spellings.applyTo(Type.of(other))
          ? Spellings.read(text, Type.of(other), context.job().zone())
          : value;
    }

    private boolean holds(@Nullable Object a, @Nullable Object b) {
      return switch (this) {
        case EQUAL -> Values.equal(a, b);
        case NOT_EQUAL -> !Values.equal(a, b);
        case LESS -> Values.compare(a, b) < 0;
        case AT_MOST -> Values.compare(a, b) <= 0;
        case GREATER -> Values.compare(a, b) > 0;
        case AT_LEAST -> Values.compare(a, b) >= 0;
      };
    }
  }

  private final Kind kind;
  private final Expr left;
  private final Expr right;
  private final boolean testsForBlank;

  public Comparison(Location location, Kind kind, Expr left, Expr right) {
    super(location);
    this.kind = kind;
    this.left = left;
    this.right = right;
    testsForBlank =
        kind.isEquality()
            && right instanceof Constant constant
            && (constant.value() == null || "".equals(constant.value()));
  }

  public Kind kind() {
    return kind;
  }

  /**
   * Whether it is {@code x==""} or {@code x==null}, or the opposite, which no {@link Rope} need be
   * read for.
   */
  public boolean testsForBlank() {
    return testsForBlank;
  }

  public Expr left() {
    return left;
  }

  public Expr right() {
    return right;
  }

  @Override
  public Object eval(Context context) {
    return test(context);
  }

  @Override
  public boolean test(Context context) {
    // A loop that joins text often asks whether there is any yet.
    Object a = testsForBlank ? left.evalRope(context) : left.eval(context);
    if (a instanceof Rope) {
      return kind == Kind.NOT_EQUAL;
    }
    Object b = right.eval(context);
    try {
      return kind.holds(a, b, context);
    } catch (SplException e) {
      throw located(e);
    }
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
