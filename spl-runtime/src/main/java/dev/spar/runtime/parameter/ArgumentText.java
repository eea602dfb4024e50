package dev.spar.runtime.parameter;

import dev.spar.core.data.Decimals;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.value.IsoDatePattern;
import dev.spar.core.value.RelaxedJson;
import dev.spar.core.value.Typing;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Types an argument that comes as text, from a URL or a command line, without losing any of it. */
public final class ArgumentText {

  private ArgumentText() {}

  public static @Nullable Object value(String text) {
    String bare = text.trim();
    Object value = Typing.isCode(bare) ? text : Typing.constant(text);
    if (value instanceof Double real && bare.matches("[-+.\\deE]+")) {
      return exactly(bare, real);
    } else if (value instanceof String) {
      Object datetime = IsoDatePattern.parse(bare, ZoneOffset.UTC);
      Object temporal = datetime == null ? IsoDatePattern.parseTime(bare) : datetime;
      return temporal == null || temporal instanceof LocalDate ? value : temporal;
    }
    boolean isNested = bare.startsWith("[") || bare.startsWith("{");
    return isNested ? RelaxedJson.parse(bare, ArgumentText::value) : value;
  }

  /** The float if its shortest spelling has every digit of the text, or else a decimal. */
  private static Number exactly(String digits, Double real) {
    BigDecimal exact = decimal(digits);
    boolean fits =
        Double.isFinite(real)
            && (BigDecimal.valueOf(real).compareTo(exact) == 0
                || Decimals.shortest(real).compareTo(exact) == 0);
    return fits ? real : exact;
  }

  static BigDecimal decimal(String digits) {
    try {
      BigDecimal exact = digits.length() > Typing.MOST_DIGITS ? null : new BigDecimal(digits);
      if (exact != null && Math.abs((long) exact.scale()) <= Typing.MOST_DIGITS) {
        return exact;
      }
    } catch (NumberFormatException exponentBeyondAnInt) {
      // It is too long like any other.
    }
    throw new SplException(
        ErrorCode.LIMIT, "a number as an argument has at most " + Typing.MOST_DIGITS + " digits");
  }
}
