package dev.spar.core.kernel;

import dev.spar.core.arithmetic.NumericOperator;
import dev.spar.core.data.Store;
import dev.spar.core.data.Strings;
import dev.spar.core.data.Type;
import dev.spar.core.expr.Comparison;
import dev.spar.core.expr.Operation;
import dev.spar.core.expr.Prefix;
import dev.spar.core.kernel.Val.Boxed;
import dev.spar.core.kernel.Val.Coded;
import dev.spar.core.kernel.Val.Word;
import dev.spar.core.kernel.Val.Zoned;
import dev.spar.core.tuning.Thresholds;
import dev.spar.core.value.Spellings;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Emits operators: unboxed on numbers, dates and coded values, and otherwise as calls of the boxed
 * ones.
 */
final class OperatorCode {

  private final Code code;

  OperatorCode(Code code) {
    this.code = code;
  }

  Val operation(Operation.Kind kind, Val left, Val right) {
    NumericOperator operator = kind.onNumbers();
    String method = "Arithmetic." + kind.name().toLowerCase(Locale.ROOT);
    Val unboxed = null;
    if (operator != null
        && left instanceof Word a
        && right instanceof Word b
        && a.type().isNumber()
        && b.type().isNumber()) {
      unboxed = numbers(operator, kind.symbol(), method, a, b);
    } else if (operator != null) {
      unboxed =
          left.type().isTemporal()
              ? temporals(operator, left, right)
              : DecimalCode.operation(operator, left, right, code);
    }
    if (unboxed != null) {
      return unboxed;
    }
    boolean joinsText =
        (kind == Operation.Kind.ADD && left.type() == Type.STRING && right.type() == Type.STRING)
            || (kind == Operation.Kind.DIVIDE && (isSurelyText(left) || isSurelyText(right)));
    String call = operator != null ? method : code.constant(kind, Operation.Kind.class) + ".apply";
    return new Boxed(
        joinsText ? Type.STRING : Type.OTHER,
        code.let("Object", call + "(" + left.boxed() + ", " + right.boxed() + ")"));
  }

  static boolean isSurelyText(Val value) {
    return value.type() == Type.STRING && !value.isNullable();
  }

  /** The test that the result is null. */
  static String nullResult(NumericOperator operator, Val a, Val b, Code code) {
    String test =
        operator.skipsNull()
            ? Val.both(a.isNull(), b.isNull())
            : Val.either(a.isNull(), b.isNull());
    return test.equals(Val.NEVER) ? test : code.let("boolean", test);
  }

  private @Nullable Val numbers(
      NumericOperator operator, String symbol, String method, Word a, Word b) {
    boolean additive = operator.skipsNull();
    String isNull = nullResult(operator, a, b, code);
    boolean integers = a.type().isInteger() && b.type().isInteger();
    if (!operator.givesFloat(!integers)) {
      if (a.isMixed() || b.isMixed()) {
        return null;
      }
      Word result =
          word(Type.LONG, method + "((long) " + a.value() + ", (long) " + b.value() + ")", isNull);
      return narrowed(result, integers ? givesInt(operator, a, b) : Val.NEVER);
    }
    // A null adds nothing, so the other operand's type is then the result's.
    String integral =
        operator.givesFloat(false)
            ? Val.NEVER
            : additive
                ? Val.both(
                    Val.either(a.isInteger(), a.isNull()), Val.either(b.isInteger(), b.isNull()))
                : Val.both(a.isInteger(), b.isInteger());
    boolean mixed =
        !integral.equals(Val.NEVER)
            && !(a.isInteger().equals(Val.NEVER) && b.isInteger().equals(Val.NEVER));
    if (mixed && operator == NumericOperator.REMAINDER) {
      return null;
    }
    String x = mixed ? a.exactDouble() : "(double) " + a.value();
    String y = mixed ? b.exactDouble() : "(double) " + b.value();
    String value = x + " " + symbol + " " + y;
    if (additive) {
      value =
          Input.unless(
              a.isNull(),
              (operator == NumericOperator.ADD ? "" : "- ") + y,
              Input.unless(b.isNull(), x, value));
    }
    if (!mixed) {
      return word(Type.FLOAT, value, isNull);
    }
    String flag = code.let("boolean", integral);
    return new Word(
        Type.FLOAT,
        word(Type.FLOAT, "Primitives.exact(" + value + ", " + flag + ")", isNull).value(),
        isNull,
        flag);
  }

  /**
   * The test that the result is an int if it fits one. A null adds nothing, not even to the type.
   */
  private static String givesInt(NumericOperator operator, Word a, Word b) {
    String ofInts = operator.keepsInts() ? Val.both(a.isInt(), b.isInt()) : Val.NEVER;
    return !operator.skipsNull() || ofInts.equals("true")
        ? ofInts
        : Val.either(
            ofInts, Val.either(Val.both(a.isNull(), b.isInt()), Val.both(b.isNull(), a.isInt())));
  }

  private Word narrowed(Word integer, String isInt) {
    if (isInt.equals("true")) {
      return word(Type.INT, "Primitives.toInt(" + integer.value() + ")", integer.isNull());
    }
    String fits = "((int) " + integer.value() + " == " + integer.value() + ")";
    return new Word(Type.LONG, integer.value(), integer.isNull(), variable(Val.both(isInt, fits)));
  }

  private @Nullable Val temporals(NumericOperator operator, Val left, Val right) {
    if (operator.skipsNull()
        && !left.isNullable()
        && right instanceof Word count
        && count.type().isInteger()) {
      String days =
          (operator == NumericOperator.ADD ? "" : "- ") + "Primitives.toInt(" + count.value() + ")";
      if (left instanceof Zoned start) {
        return start.at(
            "Temporals.plusDays(" + start.wallClock(code).value() + ", " + days + ")", code);
      } else if (left instanceof Word start && start.type() != Type.TIME) {
        return word(
            start.type(), "Temporals.plusDays(" + start.value() + ", " + days + ")", Val.NEVER);
      }
    }
    if (operator != NumericOperator.SUBTRACT
        || !right.type().isTemporal()
        || !(wallClock(left) instanceof Word a && wallClock(right) instanceof Word b)) {
      return null;
    }
    PhiValue result = new PhiValue(code);
    String eitherNull = Val.either(a.isNull(), b.isNull());
    code.line("if (!" + code.let("boolean", eitherNull) + ") {");
    result.set(
        word(Type.LONG, "Arithmetic.daysBetween(" + a.value() + ", " + b.value() + ")", Val.NEVER));
    if (!eitherNull.equals(Val.NEVER)) {
      code.line("} else {");
      result.set(
          new Boxed(
              Type.OTHER,
              code.let(
                  "Object", "Arithmetic.subtract(" + left.boxed() + ", " + right.boxed() + ")")));
    }
    code.line("}");
    return result.finish(false);
  }

  /** For an instant, the datetime that it shows; any other value as it is. */
  private Val wallClock(Val value) {
    return Zoned.unboxing(value, code) instanceof Zoned instant ? instant.wallClock(code) : value;
  }

  /** For an instant, its microseconds; any other value as it is. */
  private Val pointInTime(Val value) {
    return Zoned.unboxing(value, code) instanceof Zoned instant ? instant.micros() : value;
  }

  Val prefix(Prefix.Kind kind, Val operand) {
    if (kind == Prefix.Kind.NOT) {
      return bool("!(" + operand.truth() + ")");
    }
    if (operand instanceof Word number && number.type().isNumber() && !number.isMixed()) {
      if (kind == Prefix.Kind.PLUS || number.type() == Type.FLOAT) {
        return kind == Prefix.Kind.PLUS
            ? number
            : word(Type.FLOAT, "- " + number.value(), number.isNull());
      }
      return narrowed(
          word(Type.LONG, "Arithmetic.subtract(0L, " + number.value() + ")", number.isNull()),
          number.isInt());
    }
    if (operand instanceof Val.Scaled number) {
      return kind == Prefix.Kind.PLUS ? number : DecimalCode.negation(number, code);
    }
    if (kind == Prefix.Kind.PLUS) {
      throw new Unsupported("applies + to what may be no number");
    }
    return new Boxed(Type.OTHER, code.let("Object", "Arithmetic.negate(" + operand.boxed() + ")"));
  }

  /** A comparison as a script writes it, in which a text may spell a date or a boolean. */
  Val comparisonReadingText(Comparison.Kind kind, Val left, Val right) {
    Val a = spelled(left, right);
    Val b = spelled(right, left);
    if (maySpell(a, b) || maySpell(b, a)) {
      return bool("Comparison.Kind." + kind + ".holds(" + a.boxed() + ", " + b.boxed() + ", loop)");
    }
    return comparison(kind, a, b);
  }

  /** Reads a fixed text before the loop. */
  private Val spelled(Val value, Val other) {
    Type type = other.type();
    if (!(code.sampleOf(value) instanceof String text) || !Spellings.applyTo(type)) {
      return value;
    }
    String read =
        code.hoist(
            "Object",
            "Spellings.read((String) " + value.boxed() + ", Type." + type + ", loop.job().zone())");
    return Invariants.typed(read, Spellings.read(text, type, ZoneOffset.UTC), code);
  }

  private static boolean maySpell(Val text, Val other) {
    return (text.type() == Type.STRING || isUnknown(text))
        && (Spellings.applyTo(other.type()) || isUnknown(other));
  }

  private static boolean isUnknown(Val value) {
    return value instanceof Boxed && value.type() == Type.OTHER;
  }

  Val comparison(Comparison.Kind kind, Val left, Val right) {
    String holds = unboxedTest(kind.isEquality() ? Comparison.Kind.EQUAL : kind, left, right);
    if (holds == null) {
      String operands = "(" + left.boxed() + ", " + right.boxed() + ")";
      return bool(
          kind.isEquality()
              ? (kind == Comparison.Kind.EQUAL ? "" : "!") + "Values.equal" + operands
              : "Values.compare" + operands + " " + kind.symbol() + " 0");
    }
    holds = kind == Comparison.Kind.NOT_EQUAL ? "!(" + holds + ")" : holds;
    // Null is below everything, and level with null.
    String byNulls =
        "((" + left.isNull() + " ? 0 : 1) " + kind.symbol() + " (" + right.isNull() + " ? 0 : 1))";
    return bool(
        Input.unless(Val.either(left.isNull(), right.isNull()), byNulls, "(" + holds + ")"));
  }

  /** The test for two values that are not null; null if they must be boxed. */
  private @Nullable String unboxedTest(Comparison.Kind kind, Val left, Val right) {
    Val a = left;
    Val b = right;
    if (left.type().isTemporal() && right.type().isTemporal()) {
      boolean instants = left.type() == Type.INSTANT && right.type() == Type.INSTANT;
      a = instants ? pointInTime(left) : wallClock(left);
      b = instants ? pointInTime(right) : wallClock(right);
    }
    String ofDecimals = DecimalCode.comparison(kind, a, b, code);
    return ofDecimals != null ? ofDecimals : kind.isEquality() ? equality(a, b) : order(kind, a, b);
  }

  /** The first of the greatest or least values, nulls aside. */
  Val extreme(boolean greatest, List<Val> values) {
    Val best = values.get(0);
    for (Val next : values.subList(1, values.size())) {
      PhiValue result = new PhiValue(code);
      String beats =
          comparison(greatest ? Comparison.Kind.GREATER : Comparison.Kind.LESS, next, best).truth();
      code.line(
          "if ("
              + code.let("boolean", best.isNull() + " || (!" + next.isNull() + " && " + beats + ")")
              + ") {");
      result.set(next);
      code.line("} else {");
      result.set(best);
      code.line("}");
      best = result.finish(false);
    }
    return best;
  }

  private @Nullable String equality(Val left, Val right) {
    if (left.type() == Type.NULL || right.type() == Type.NULL) {
      return left instanceof View || right instanceof View ? null : "false";
    }
    if (left instanceof Word a && right instanceof Word b && areAlike(a, b)) {
      return hasFloat(a, b)
          ? "Primitives.equal((double) " + a.value() + ", (double) " + b.value() + ")"
          : a.value() + " == " + b.value();
    }
    if (left instanceof Coded a && right instanceof Coded b && a.type() == b.type()) {
      if (a.sample() instanceof Store) {
        return "(" + a.pool() + " == " + b.pool() + " & " + a.code() + " == " + b.code() + ")";
      }
      return a.sample() instanceof Strings
          ? "Primitives.same("
              + a.pool()
              + ", "
              + a.code()
              + ", "
              + b.pool()
              + ", "
              + b.code()
              + ")"
          : null;
    }
    String withConstant = textEquality(left, right);
    return withConstant != null ? withConstant : textEquality(right, left);
  }

  private @Nullable String textEquality(Val pooled, Val constant) {
    if (pooled instanceof Val.Text text
        && constant instanceof Boxed fixed
        && fixed.sample() instanceof String) {
      return text.value()
          + ".matches("
          + code.hoist("byte[]", "Primitives.utf8(" + fixed.value() + ")")
          + ")";
    }
    if (!(pooled instanceof Coded text
        && text.sample() instanceof Strings strings
        && constant instanceof Boxed fixed
        && fixed.sample() instanceof String)) {
      return null;
    }
    boolean few = strings.isDictionary() && strings.size() <= Thresholds.SEARCHED_DICTIONARY;
    code.guard(
        "check(("
            + text.pool()
            + ".isDictionary() && "
            + text.pool()
            + ".size() <= "
            + Thresholds.SEARCHED_DICTIONARY
            + ") == "
            + few
            + ")");
    if (few) {
      return text.code()
          + " == "
          + code.hoist("int", text.pool() + ".codeOf((String) " + fixed.value() + ")");
    }
    return text.pool()
        + ".matches("
        + text.code()
        + ", "
        + code.hoist("byte[]", "Primitives.utf8(" + fixed.value() + ")")
        + ")";
  }

  private @Nullable String order(Comparison.Kind kind, Val left, Val right) {
    if (!(left instanceof Boxed)
        && TextCode.hasBytes(left)
        && right instanceof Boxed fixed
        && fixed.sample() instanceof String) {
      return TextCode.utf8(left, code)
          + ".compareTo((String) "
          + fixed.value()
          + ", "
          + code.hoist("long", "Utf8.head((String) " + fixed.value() + ")")
          + ") "
          + kind.symbol()
          + " 0L";
    }
    if (left instanceof Coded a
        && right instanceof Coded b
        && a.sample() instanceof Strings
        && b.sample() instanceof Strings) {
      return "%s.compare(%s, %s, %s) %s 0"
          .formatted(a.pool(), a.code(), b.pool(), b.code(), kind.symbol());
    }
    if (!(left instanceof Word a && right instanceof Word b && areAlike(a, b))
        || a.type() == Type.BOOL) {
      return null;
    }
    if (!hasFloat(a, b)) {
      return a.value() + " " + kind.symbol() + " " + b.value();
    }
    boolean swapped = kind == Comparison.Kind.GREATER || kind == Comparison.Kind.AT_MOST;
    String less =
        "Primitives.less((double) "
            + (swapped ? b : a).value()
            + ", (double) "
            + (swapped ? a : b).value()
            + ")";
    return kind == Comparison.Kind.LESS || kind == Comparison.Kind.GREATER ? less : "!" + less;
  }

  private static boolean areAlike(Word a, Word b) {
    return a.type() == b.type()
        || (a.type().isNumber() && b.type().isNumber())
        || (a.type().isTemporal() && b.type().isTemporal());
  }

  private static boolean hasFloat(Word a, Word b) {
    return a.type() == Type.FLOAT || b.type() == Type.FLOAT;
  }

  private Word word(Type type, String value, String isNull) {
    return new Word(
        type,
        code.let(Word.javaType(type), Input.unless(isNull, Word.zero(type), "(" + value + ")")),
        isNull);
  }

  private Word bool(String test) {
    return word(Type.BOOL, test, Val.NEVER);
  }

  private String variable(String test) {
    return test.equals(Val.NEVER) ? test : code.let("boolean", test);
  }
}
