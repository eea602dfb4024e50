package dev.spar.core.kernel;

import dev.spar.core.arithmetic.NumericOperator;
import dev.spar.core.data.Decimals;
import dev.spar.core.data.Type;
import dev.spar.core.expr.Comparison;
import dev.spar.core.kernel.Val.Scaled;
import dev.spar.core.kernel.Val.Word;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Emits operators on decimals as scaled longs. Where one overflows, the kernel fails with an {@link
 * ArithmeticException}. Each method gives null if the operands must be boxed.
 */
final class DecimalCode {
  private DecimalCode() {}

  /** A decimal, or a float's shortest spelling, if a scaled long can hold it. */
  static @Nullable BigDecimal fitting(@Nullable Object number) {
    Object exact =
        number instanceof Double real && Double.isFinite(real) ? Decimals.shortest(real) : number;
    return exact instanceof BigDecimal decimal && Decimals.fits(decimal) ? decimal : null;
  }

  /** Decimals and integers, of which at least one may be a decimal. */
  static @Nullable List<Scaled> scaled(List<Val> values, Code code) {
    if (!code.scalesDecimals
        || values.stream().allMatch(value -> value instanceof Word)
        || !values.stream().allMatch(value -> isExact(value, code))) {
      return null;
    }
    return values.stream().map(value -> scaled(value, code)).toList();
  }

  private static boolean isExact(Val value, Code code) {
    return value instanceof Word
        ? value.type().isInteger()
        : value instanceof Scaled || fitting(code.sampleOf(value)) != null;
  }

  /** For what {@link #isExact}, or a float that is the same for all members. */
  private static Scaled scaled(Val value, Code code) {
    if (value instanceof Scaled decimal) {
      return decimal;
    } else if (value instanceof Word integer && integer.type().isInteger()) {
      String own = Input.unless(integer.isInt(), "DecimalColumn.INT", "DecimalColumn.LONG");
      return new Scaled(integer.value(), 0, own, integer.isNull(), true);
    }
    int scale = Objects.requireNonNull(fitting(code.sampleOf(value))).scale();
    return new Scaled(
        code.hoist("long", "Guards.unscaled(" + value.boxed() + ", " + scale + ")"),
        scale,
        Val.NEVER);
  }

  /** A fixed float counts as a decimal only where it is sure to meet one. */
  private static Val meeting(NumericOperator operator, Val value, Val other, Code code) {
    boolean meets =
        other instanceof Scaled decimal
            && !decimal.mayBeInteger()
            && !(operator.skipsNull() && other.isNullable());
    return meets && fitting(code.sampleOf(value)) != null ? scaled(value, code) : value;
  }

  static @Nullable Val operation(NumericOperator operator, Val left, Val right, Code code) {
    List<Scaled> both =
        operator.takesScaledLongs()
            ? scaled(
                List.of(meeting(operator, left, right, code), meeting(operator, right, left, code)),
                code)
            : null;
    int scale = both == null ? -1 : operator.scale(both.get(0).scale(), both.get(1).scale());
    if (both == null || !Decimals.isScale(scale)) {
      return null;
    }
    Scaled a = both.get(0);
    Scaled b = both.get(1);
    boolean additive = operator.skipsNull();
    // The digits of a null are 0, which adds nothing and makes a product 0.
    String value =
        code.let(
            "long",
            "Math."
                + operator.name().toLowerCase(Locale.ROOT)
                + "Exact((long) "
                + (additive ? a.at(scale) : a.value())
                + ", (long) "
                + (additive ? b.at(scale) : b.value())
                + ")");
    String isNull = OperatorCode.nullResult(operator, a, b, code);
    boolean mayBeInteger =
        (a.mayBeInteger() && (b.mayBeInteger() || (additive && b.isNullable())))
            || (b.mayBeInteger() && additive && a.isNullable());
    if (showsScale(operator, a, b)) {
      return new Scaled(value, scale, isNull);
    }
    String own =
        "NumericOperator." + operator + ".scale(" + a.ownScale() + ", " + b.ownScale() + ")";
    if (additive) {
      own = Input.unless(a.isNull(), b.ownScale(), Input.unless(b.isNull(), a.ownScale(), own));
    }
    Scaled result = new Scaled(value, scale, code.let("int", own), isNull, mayBeInteger);
    return operator.keepsInts() ? withIntChecked(result, code) : result;
  }

  /** Whether each result is sure to show all the places of the scale. */
  private static boolean showsScale(NumericOperator operator, Scaled a, Scaled b) {
    if (operator.skipsNull()) {
      return decides(a, b)
          || decides(b, a)
          || (a.isUniform() && b.isUniform() && a.scale() == b.scale());
    }
    return (a.isUniform() && (b.isUniform() || b.scale() == 0))
        || (b.isUniform() && a.scale() == 0);
  }

  private static boolean decides(Scaled addend, Scaled other) {
    return addend.isUniform() && !addend.isNullable() && addend.scale() >= other.scale();
  }

  static Val negation(Scaled number, Code code) {
    String value = code.let("long", "Math.negateExact((long) " + number.value() + ")");
    return withIntChecked(
        new Scaled(
            value, number.scale(), number.ownScale(), number.isNull(), number.mayBeInteger()),
        code);
  }

  /** An int that has outgrown its type is left to the boxed operator. */
  private static Val withIntChecked(Scaled number, Code code) {
    if (number.mayBeInteger()) {
      String whole = number.value() + " / " + Decimals.power(number.scale()) + "L";
      code.line(
          "Primitives.checkScaled("
              + number.ownScale()
              + " != DecimalColumn.INT || (int) ("
              + whole
              + ") == "
              + whole
              + ");");
    }
    return number;
  }

  /** A fixed decimal without the zeros at its end, which SQL's casts add and no comparison sees. */
  private static Val trimmed(Val value, Code code) {
    if (!(code.sampleOf(value) instanceof BigDecimal exact) || Decimals.fits(exact)) {
      return value;
    }
    String bare =
        code.hoist("Object", "Decimals.trimmed((java.math.BigDecimal) " + value.boxed() + ")");
    return new Val.Boxed(Type.DECIMAL, bare, Val.NEVER, Decimals.trimmed(exact));
  }

  /** The test for two values that are not null. */
  static @Nullable String comparison(Comparison.Kind kind, Val left, Val right, Code code) {
    if (right instanceof Scaled && left.type() == Type.FLOAT) {
      return comparison(kind.mirrored(), right, left, code);
    }
    if (left instanceof Scaled decimal && right instanceof Word real && real.type() == Type.FLOAT) {
      // A short decimal is the spelling of its nearest float, so the two floats decide.
      return "(Decimals.isShort("
          + decimal.value()
          + ") ? Values.compare(Decimals.toDouble("
          + decimal.value()
          + ", "
          + decimal.scale()
          + "), (double) "
          + real.value()
          + ") : Values.compare("
          + left.boxed()
          + ", "
          + right.boxed()
          + ")) "
          + kind.symbol()
          + " 0";
    }
    List<Scaled> both = scaled(List.of(trimmed(left, code), trimmed(right, code)), code);
    if (both == null) {
      return null;
    }
    int scale = Math.max(both.get(0).scale(), both.get(1).scale());
    return both.get(0).at(scale) + " " + kind.symbol() + " " + both.get(1).at(scale);
  }
}
