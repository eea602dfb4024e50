package dev.spar.runtime.library.convert;

import dev.spar.core.error.SplException;
import dev.spar.core.value.Memo;
import dev.spar.core.value.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.ParsePosition;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A {@link DecimalFormat} pattern that rounds halves away from zero. Threads may share one. */
final class NumberPattern {
  private static final Memo<String, NumberPattern> COMPILED = new Memo<>(NumberPattern::new);

  @SuppressWarnings("ThreadLocalUsage") // Patterns are few, and shared through a cache.
  private final ThreadLocal<DecimalFormat> formats;

  /** The places of a pattern such as 0.00 or #,##0.00, which is written directly; else -1. */
  private final int fixedPlaces;

  private final boolean grouped;
  private final String pattern;

  private NumberPattern(String pattern) {
    this.pattern = pattern;
    DecimalFormat model;
    try {
      model = new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.US));
    } catch (IllegalArgumentException malformed) {
      throw SplException.badArgument("\"" + pattern + "\" is not a number pattern")
          .hint("Write one like #,##0.00.");
    }
    boolean isFixed = pattern.matches("(#*|#,##)0(\\.0{1,9})?");
    fixedPlaces = isFixed ? model.getMaximumFractionDigits() : -1;
    grouped = model.isGroupingUsed();
    model.setRoundingMode(RoundingMode.HALF_UP);
    formats = ThreadLocal.withInitial(() -> (DecimalFormat) model.clone());
  }

  static NumberPattern of(String pattern) {
    return COMPILED.get(pattern);
  }

  /** A float is rounded as its shortest text reads, not by its binary value. */
  String format(Number number) {
    if (fixedPlaces >= 0) {
      double units = Math.abs(number.doubleValue()) * Math.pow(10, fixedPlaces);
      // Only near a half could the error of that product change the rounding.
      if (units < 1e12 && Math.abs(units - Math.floor(units) - 0.5) > 0.001) {
        return fixed(Math.round(units), number.doubleValue() < 0);
      }
    }
    boolean isReal = number instanceof Double && Double.isFinite(number.doubleValue());
    return formats.get().format(isReal ? BigDecimal.valueOf(number.doubleValue()) : number);
  }

  private String fixed(long units, boolean negative) {
    char[] text = new char[24];
    int start = text.length;
    long rest = units;
    for (int place = -fixedPlaces; place <= 0 || rest > 0; place++, rest /= 10) {
      if (place == 0 && fixedPlaces > 0) {
        text[--start] = '.';
      } else if (grouped && place > 0 && place % 3 == 0) {
        text[--start] = ',';
      }
      text[--start] = (char) ('0' + rest % 10);
    }
    if (negative) {
      text[--start] = '-';
    }
    return new String(text, start, text.length - start);
  }

  /** Null if the text does not start with a number; an error if there is more to it. */
  @Nullable Number parse(String text) {
    String bare = text.strip();
    ParsePosition end = new ParsePosition(0);
    Number number = formats.get().parse(bare, end);
    if (number != null && end.getIndex() < bare.length()) {
      throw SplException.badArgument(
              "the number pattern \""
                  + pattern
                  + "\" leaves text over at the end of "
                  + Values.describe(text))
          .hint("Add that text to the pattern, or try number() without one, which reads amounts.");
    }
    return number instanceof Long whole ? Values.narrow(whole) : number;
  }
}
