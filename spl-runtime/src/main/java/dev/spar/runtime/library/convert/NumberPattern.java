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

  private NumberPattern(String pattern) {
    DecimalFormat model;
    try {
      model = new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.US));
    } catch (IllegalArgumentException malformed) {
      throw SplException.badArgument("\"" + pattern + "\" is not a number pattern")
          .hint("Write one like #,##0.00.");
    }
    model.setRoundingMode(RoundingMode.HALF_UP);
    formats = ThreadLocal.withInitial(() -> (DecimalFormat) model.clone());
  }

  static NumberPattern of(String pattern) {
    return COMPILED.get(pattern);
  }

  /** A float is rounded as its shortest text reads, not by its binary value. */
  String format(Number number) {
    boolean isReal = number instanceof Double && Double.isFinite(number.doubleValue());
    return formats.get().format(isReal ? BigDecimal.valueOf(number.doubleValue()) : number);
  }

  @Nullable Number parse(String text) {
    Number number = formats.get().parse(text.strip(), new ParsePosition(0));
    return number instanceof Long whole ? Values.narrow(whole) : number;
  }
}
