package dev.spar.adapters.excel;

import dev.spar.core.data.Rec;
import dev.spar.core.data.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a column of a sheet looks.
 *
 * @param width in characters
 * @param alignsRight whether it holds only numbers, dates and times, which stand on the right
 * @param indented whether its text is set off from such a column on its left
 * @param numbers the format of its numbers
 * @param smallest the least size that this format does not show as zero
 */
record ColumnFormat(
    int width, boolean alignsRight, boolean indented, NumberStyle numbers, double smallest) {
  static final ColumnFormat NONE = showing(NumberStyle.PLAIN);

  private static final int NARROWEST = 8;
  private static final int WIDEST = 60;
  private static final int PADDING = 3;
  private static final int FEWEST_PLACES = 2;
  private static final int MOST_PLACES = 6;
  private static final int PLACES_OF_A_RATIO = 4;

  /** Digits beyond these are the noise of arithmetic on floats. */
  private static final MathContext SIGNIFICANT = new MathContext(13);

  /** From here on, Excel's general format shows an integer with an exponent. */
  private static final double TWELVE_DIGITS = 1e11;

  private static final double SIXTEEN_DIGITS = 1e15;
  private static final NumberStyle ALL_DIGITS = NumberStyle.of(0, "0");

  /** The first of the scripts whose characters are twice as wide as a digit. */
  private static final int FIRST_WIDE = 0x2E80;

  static ColumnFormat showing(NumberStyle numbers) {
    return new ColumnFormat(NARROWEST, false, false, numbers, 0);
  }

  /**
   * Fractions get a separator of thousands and one count of places. Integers get neither, since
   * they are as often years and codes as amounts.
   */
  static ColumnFormat fitting(
      @Nullable Object title, List<@Nullable Object> sample, ColumnFormat left) {
    List<Object> values =
        sample.stream().filter(value -> value != null).map(ColumnFormat::stored).toList();
    int needed = values.stream().mapToInt(ColumnFormat::places).max().orElse(0);
    int places = needed > MOST_PLACES ? PLACES_OF_A_RATIO : needed;
    int longest = values.stream().mapToInt(value -> length(value, places)).max().orElse(0);
    int width = Math.max(longest, title == null ? 0 : length(title, 0)) + PADDING;
    boolean right =
        !values.isEmpty()
            && values.stream().allMatch(v -> v instanceof Number || Type.of(v).isTemporal());
    return new ColumnFormat(
        Math.max(NARROWEST, Math.min(WIDEST, width)),
        right,
        left.alignsRight && !right,
        places == 0 ? NumberStyle.PLAIN : NumberStyle.of(0, "#,##0." + "0".repeat(places)),
        places == 0 ? 0 : Math.pow(10, -places));
  }

  /** The format for one of the column's numbers. */
  NumberStyle styleOf(double number) {
    double size = Math.abs(number);
    if ((size < smallest && size != 0) || size >= SIXTEEN_DIGITS) {
      return NumberStyle.PLAIN;
    }
    return size >= TWELVE_DIGITS && numbers.isGeneral() && size == Math.rint(size)
        ? ALL_DIGITS
        : numbers;
  }

  private static Object stored(Object value) {
    Object key = value instanceof Rec record && record.shape().hasKey() ? record.key() : null;
    return key == null ? value : key;
  }

  private static int places(Object value) {
    if (value instanceof BigDecimal exact) {
      return exact.scale() <= 0 ? 0 : Math.max(FEWEST_PLACES, exact.stripTrailingZeros().scale());
    } else if (value instanceof Double number && Double.isFinite(number)) {
      BigDecimal rounded = new BigDecimal(number, SIGNIFICANT).stripTrailingZeros();
      return Math.max(FEWEST_PLACES, rounded.scale());
    }
    return 0;
  }

  private static int length(Object value, int places) {
    if (value instanceof Number number && Math.abs(number.doubleValue()) < SIXTEEN_DIGITS) {
      int digits = Long.toString(Math.abs(number.longValue())).length();
      int sign = number.doubleValue() < 0 ? 1 : 0;
      return sign + digits + (places == 0 ? 0 : (digits - 1) / 3 + 1 + places);
    }
    return SheetWriter.spelling(value)
        .codePoints()
        .limit(WIDEST)
        .map(character -> character >= FIRST_WIDE ? 2 : 1)
        .sum();
  }
}
