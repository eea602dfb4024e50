package dev.spar.core.value;

import dev.spar.core.data.Temporals;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A pattern of numbers and punctuation only, as most are, read and written without a calendar. */
final class NumericDatePattern extends DatePattern {
  private static final String FIELDS = "yMdHmsS";
  private static final int MAX_NUMBER = 99_999_999;

  /** Each part's letter, or its literal character. */
  private final char[] symbols;

  /** How often each letter is repeated; 0 for a literal. */
  private final int[] widths;

  private NumericDatePattern(String pattern, char[] symbols, int[] widths) {
    super(pattern);
    this.symbols = symbols;
    this.widths = widths;
  }

  /** Null if the pattern needs names, a century to be guessed or quoting. */
  static @Nullable DatePattern tryCompile(String pattern) {
    char[] symbols = new char[pattern.length()];
    int[] widths = new int[pattern.length()];
    int parts = 0;
    for (int at = 0; at < pattern.length(); parts++) {
      char symbol = pattern.charAt(at);
      int width = 0;
      if (FIELDS.indexOf(symbol) >= 0) {
        while (at + width < pattern.length() && pattern.charAt(at + width) == symbol) {
          width++;
        }
      } else if (symbol == '\'' || (symbol < 128 && Character.isLetter(symbol))) {
        return null;
      }
      if ((symbol == 'y' && width <= 2) || (symbol == 'M' && width > 2)) {
        return null;
      }
      symbols[parts] = symbol;
      widths[parts] = width;
      at += Math.max(1, width);
    }
    return parts == 0
        ? null
        : new NumericDatePattern(
            pattern, Arrays.copyOf(symbols, parts), Arrays.copyOf(widths, parts));
  }

  @Override
  long micros(String text, boolean whole) {
    int year = 1970;
    int month = 1;
    int day = 1;
    int hour = 0;
    int minute = 0;
    int second = 0;
    long micros = 0;
    int at = 0;
    for (int part = 0; part < symbols.length; part++) {
      if (widths[part] == 0) {
        if (at == text.length() || text.charAt(at++) != symbols[part]) {
          return NONE;
        }
        continue;
      }
      // Only a number that touches the next one is held to its width.
      boolean touchesNext = part + 1 < symbols.length && widths[part + 1] > 0;
      int end = touchesNext ? Math.min(text.length(), at + widths[part]) : text.length();
      while (at < end && (text.charAt(at) == ' ' || text.charAt(at) == '\t')) {
        at++;
      }
      int start = at;
      int number = 0;
      boolean isFraction = isFraction(part);
      for (; at < end && text.charAt(at) >= '0' && text.charAt(at) <= '9'; at++) {
        number = isFraction ? 0 : number * 10 + text.charAt(at) - '0';
        if (number > MAX_NUMBER) {
          return NONE;
        }
      }
      if (at == start) {
        return NONE;
      }
      switch (symbols[part]) {
        case 'y' -> year = number;
        case 'M' -> month = number;
        case 'd' -> day = number;
        case 'H' -> hour = number;
        case 'm' -> minute = number;
        case 's' -> second = number;
        default -> micros = isFraction ? fraction(text, start, at) : number * Temporals.MILLISECOND;
      }
    }
    boolean isTime = hour < 24 && minute < 60 && second < 60 && micros < Temporals.SECOND;
    if ((whole && at < text.length()) || !isTime || !isDate(year, month, day)) {
      return NONE;
    }
    long midnight = LocalDate.of(year, month, day).toEpochDay() * Temporals.DAY;
    return midnight + ((hour * 60L + minute) * 60 + second) * Temporals.SECOND + micros;
  }

  private boolean isFraction(int part) {
    return symbols[part] == 'S' && widths[part] >= FRACTION_WIDTH;
  }

  private static boolean isDate(int year, int month, int day) {
    return year >= 1
        && month >= 1
        && month <= 12
        && day >= 1
        && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
  }

  @Override
  public String format(Object temporal, ZoneId zone) {
    if (temporal instanceof LocalDate date) {
      return format(date, LocalTime.MIDNIGHT);
    } else if (temporal instanceof LocalTime time) {
      return format(LocalDate.EPOCH, time);
    }
    LocalDateTime clock =
        temporal instanceof ZonedDateTime instant
            ? instant.toLocalDateTime()
            : (LocalDateTime) temporal;
    return format(clock.toLocalDate(), clock.toLocalTime());
  }

  private String format(LocalDate date, LocalTime time) {
    StringBuilder text = new StringBuilder(24);
    for (int part = 0; part < symbols.length; part++) {
      if (widths[part] == 0) {
        text.append(symbols[part]);
      } else if (isFraction(part)) {
        text.append(fraction(time, widths[part]));
      } else {
        appendPadded(text, field(symbols[part], date, time), widths[part]);
      }
    }
    return text.toString();
  }

  private static int field(char letter, LocalDate date, LocalTime time) {
    return switch (letter) {
      case 'y' -> date.getYear() >= 1 ? date.getYear() : 1 - date.getYear();
      case 'M' -> date.getMonthValue();
      case 'd' -> date.getDayOfMonth();
      case 'H' -> time.getHour();
      case 'm' -> time.getMinute();
      case 's' -> time.getSecond();
      default -> time.getNano() / 1_000_000;
    };
  }

  private static void appendPadded(StringBuilder text, int number, int width) {
    int zeros = width - 1;
    for (int rest = number; rest >= 10; rest /= 10) {
      zeros--;
    }
    for (; zeros > 0; zeros--) {
      text.append('0');
    }
    text.append(number);
  }
}
