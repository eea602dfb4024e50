package dev.spar.rel.jdbc;

import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.expr.Comparison;
import dev.spar.core.expr.Operation;
import dev.spar.core.value.Values;
import dev.spar.rel.jdbc.Term.Op;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** SPL's operators, spelt out in SQL. Each gives null where SQL might give another answer. */
final class Operations {
  private final PushdownDialect dialect;

  Operations(PushdownDialect dialect) {
    this.dialect = dialect;
  }

  /** In SPL, null equals null and lies below every value. */
  @Nullable Term compare(Comparison.Kind kind, Term a, Term b) {
    if (kind == Comparison.Kind.GREATER || kind == Comparison.Kind.AT_LEAST) {
      return compare(kind.mirrored(), b, a);
    }
    Term present = a.type() == Type.NULL || b.type() == Type.NULL ? Term.FALSE : values(kind, a, b);
    if (present == null) {
      return null;
    }
    return switch (kind) {
      case EQUAL -> present.or(a.isNull().and(b.isNull()));
      case NOT_EQUAL -> present.or(a.isNull().and(b.isNotNull())).or(a.isNotNull().and(b.isNull()));
      case LESS -> present.or(a.isNull().and(b.isNotNull()));
      default -> present.or(a.isNull());
    };
  }

  private @Nullable Term values(Comparison.Kind kind, Term a, Term b) {
    Term left = comparable(a, b);
    Term right = comparable(b, a);
    boolean ordersText = a.type() == Type.STRING && !kind.isEquality();
    if (left == null || right == null || (ordersText && a.value() == null && b.value() == null)) {
      return null;
    }
    Op op =
        switch (kind) {
          case EQUAL -> Op.EQUAL;
          case NOT_EQUAL -> Op.NOT_EQUAL;
          case LESS -> Op.LESS;
          default -> Op.AT_MOST;
        };
    Term exact = Term.of(op, Type.BOOL, dialect.exact(left), dialect.exact(right));
    boolean mayUseIndex =
        op == Op.EQUAL && a.type() == Type.STRING && (a.value() != null || b.value() != null);
    return mayUseIndex ? Term.of(op, Type.BOOL, left, right).and(exact) : exact;
  }

  /** The term as SPL would convert it to compare it with another. */
  private @Nullable Term comparable(Term term, Term other) {
    Type type = term.type();
    if (type.isInteger() && other.type() == Type.FLOAT) {
      return asFloat(term);
    } else if (type == Type.FLOAT && other.type() == Type.DECIMAL) {
      return term.value() instanceof Double real ? dialect.bound(Values.decimal(real)) : null;
    }
    boolean alike =
        type == other.type()
            || (type.isNumber() && other.type().isNumber())
            || (type.isTemporal() && other.type().isTemporal());
    return alike && type != Type.OTHER ? term : null;
  }

  /** Whether a term is, or is not, among some values. */
  @Nullable Term among(Term term, Seq members, boolean negated) {
    List<Term> operands = new ArrayList<>(List.of(dialect.exact(term)));
    boolean hasNull = false;
    for (Object member : members) {
      Type type = Type.of(member);
      Term bound = dialect.bound(member);
      if (member == null) {
        hasNull = true;
      } else if (bound != null
          && (type == term.type() || (type.isInteger() && term.type().isInteger()))) {
        operands.add(bound);
      } else {
        return null;
      }
    }
    String list = String.join(", ", Collections.nCopies(operands.size() - 1, "{}"));
    String text = "({} " + (negated ? "NOT IN (" : "IN (") + list + "))";
    Term present =
        operands.size() > 1
            ? Term.template(text, Type.BOOL, operands.toArray(new Term[0]))
            : negated ? term.isNotNull() : Term.FALSE;
    return hasNull == negated ? present : present.or(term.isNull());
  }

  /** Everything is true in SPL but null and false. */
  @Nullable Term truth(Term term, boolean negated) {
    if (term.type() == Type.BOOL) {
      return Term.template(negated ? "({} IS NOT TRUE)" : "({} IS TRUE)", Type.BOOL, term);
    }
    return term.type() == Type.OTHER ? null : negated ? term.isNull() : term.isNotNull();
  }

  @Nullable Term apply(Operation.Kind kind, Term a, Term b) {
    if (!a.type().isNumber() || !b.type().isNumber()) {
      return null;
    }
    return switch (kind) {
      case ADD -> additive(Op.PLUS, a, b);
      case SUBTRACT -> additive(Op.MINUS, a, b);
      case MULTIPLY -> combined(Op.TIMES, a, b, a.bits() + b.bits() - 1);
      case DIVIDE -> quotient(a, b);
      case REMAINDER -> remainder(a, b);
      default -> null;
    };
  }

  /** A null operand counts as none, so that the result has the other one's type. */
  private @Nullable Term additive(Op op, Term a, Term b) {
    Term both = combined(op, a, b, Math.max(a.bits(), b.bits()) + 1);
    if (both == null
        || both.type() == Type.DECIMAL
        || (both.type() == Type.FLOAT && (mayStandAlone(a, b) || mayStandAlone(b, a)))) {
      return null;
    }
    List<Term> choices = new ArrayList<>(List.of(both));
    if (b.value() == null) {
      choices.add(a);
    }
    if (a.value() == null) {
      choices.add(op == Op.PLUS ? b : Term.of(Op.NEGATE, b.type(), wide(b)));
    }
    return Term.of(Op.COALESCE, both.type(), choices.toArray(new Term[0])).withBits(both.bits());
  }

  private static boolean mayStandAlone(Term integer, Term other) {
    return integer.type().isInteger() && other.value() == null;
  }

  /** Integers only if they cannot overflow, for SQL may compute rows that SPL would not reach. */
  private @Nullable Term combined(Op op, Term a, Term b, int bits) {
    if (a.type().isInteger() && b.type().isInteger()) {
      boolean narrows = op == Op.MINUS && a.type() == Type.INT && b.type() == Type.INT;
      Term result = Term.of(op, narrows ? Type.INT : Type.LONG, wide(a), wide(b));
      return bits < Long.SIZE ? result.withBits(bits) : null;
    } else if (a.type() == Type.DECIMAL || b.type() == Type.DECIMAL) {
      return a.type() == Type.FLOAT || b.type() == Type.FLOAT
          ? null
          : Term.of(op, Type.DECIMAL, a, b);
    }
    return Term.of(op, Type.FLOAT, asFloat(a), asFloat(b));
  }

  /** Only by a constant, for SPL divides by zero without failing. */
  private static @Nullable Term quotient(Term a, Term b) {
    boolean floats = a.type() != Type.DECIMAL && b.type() != Type.DECIMAL;
    return floats && b.value() instanceof Number divisor && divisor.doubleValue() != 0
        ? Term.of(Op.DIVIDE, Type.FLOAT, asFloat(a), asFloat(b))
        : null;
  }

  private static @Nullable Term remainder(Term a, Term b) {
    boolean integers = a.type().isInteger() && b.type().isInteger();
    if (!integers || !(b.value() instanceof Number divisor) || divisor.longValue() <= 0) {
      return null;
    }
    Type type = a.type() == Type.INT && b.type() == Type.INT ? Type.INT : Type.LONG;
    return Term.template("(({}) % {})", type, a, b).withBits(b.bits());
  }

  private static Term wide(Term term) {
    return term.type().isInteger() && term.op() == Op.COLUMN
        ? term.cast("BIGINT", term.type())
        : term;
  }

  private static Term asFloat(Term term) {
    return term.type() == Type.FLOAT ? term : term.cast("DOUBLE PRECISION", Type.FLOAT);
  }
}
