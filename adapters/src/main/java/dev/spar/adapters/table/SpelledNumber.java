package dev.spar.adapters.table;

import dev.spar.core.value.Amount;
import dev.spar.core.value.Spaces;
import dev.spar.core.value.Typing;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A number in a file, plain or an amount, under each decimal mark. A reading is the same number
 * spelled plainly, or null if the text makes no sense with that mark.
 *
 * @param currency its symbol or code, or empty
 */
public record SpelledNumber(
    @Nullable String byPoint, @Nullable String byComma, Style style, String currency) {
  /** How clearly the text is a number. */
  public enum Style {
    /** As a program writes it. */
    PLAIN,
    /** Digits around one comma, which may also be a list. */
    ONE_COMMA,
    /** Four groups that may also be an IP address. */
    ADDRESS,
    AMOUNT
  }

  private static final Pattern ADDRESS =
      Pattern.compile("(?:(?:[01]?\\d?\\d|2[0-4]\\d|25[0-5])(?:\\.|$)){4}");

  /** The accounting format of spreadsheets shows zero so. */
  private static final Pattern ZERO_AS_A_DASH = Pattern.compile("\\p{Sc}\\h*+-|-\\h++\\p{Sc}");

  /** Null if the trimmed text is no number. */
  public static @Nullable SpelledNumber of(String bare) {
    return Typing.fileNumber(bare) != null ? plain(bare) : amount(bare);
  }

  /** Of a text that is known to be a plain number. */
  public static SpelledNumber plain(String bare) {
    int point = bare.indexOf('.');
    String byComma = point < 0 ? bare : point == bare.length() - 4 ? reading(bare, ',') : null;
    return new SpelledNumber(bare, byComma, Style.PLAIN, "");
  }

  /** Of a text that is known not to be a plain number; null if it is no amount either. */
  public static @Nullable SpelledNumber amount(String bare) {
    String percent = bare.endsWith("%") ? "%" : "";
    String text = percent.isEmpty() ? bare : Spaces.trim(bare.substring(0, bare.length() - 1));
    if (!Amount.mayBeAmount(text)) {
      return null;
    } else if (text.contains("-") && ZERO_AS_A_DASH.matcher(text).matches()) {
      text = text.replace('-', '0');
    }
    Amount byPoint = Amount.parse(text, '.');
    Amount byComma = Amount.parse(text, ',');
    Amount either = byPoint != null ? byPoint : byComma;
    if (either == null) {
      return null;
    }
    Style style = Style.AMOUNT;
    if (hasOneComma(text)) {
      style = Style.ONE_COMMA;
    } else if (byPoint == null && ADDRESS.matcher(text).matches()) {
      style = Style.ADDRESS;
    }
    return new SpelledNumber(
        byPoint == null ? null : byPoint.value().toPlainString() + percent,
        byComma == null ? null : byComma.value().toPlainString() + percent,
        style,
        either.currency());
  }

  private static boolean hasOneComma(String text) {
    int commas = 0;
    for (int i = text.startsWith("-") || text.startsWith("+") ? 1 : 0; i < text.length(); i++) {
      char next = text.charAt(i);
      commas += next == ',' ? 1 : next >= '0' && next <= '9' ? 0 : 2;
    }
    return commas == 1;
  }

  private static @Nullable String reading(String text, char mark) {
    Amount amount = Amount.parse(text, mark);
    return amount == null ? null : amount.value().toPlainString();
  }

  /** Whether its mark may be that of decimals or of thousands, as in {@code 1,250}. */
  public boolean hasTwoReadings() {
    return byPoint != null && byComma != null && !byPoint.equals(byComma);
  }

  /** Its reading with that decimal mark or, if it has none, with the other. */
  public String preferring(boolean comma) {
    return Objects.requireNonNull(
        byComma != null && (comma || byPoint == null) ? byComma : byPoint);
  }
}
