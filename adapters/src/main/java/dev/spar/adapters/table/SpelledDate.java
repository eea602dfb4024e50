package dev.spar.adapters.table;

import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import java.time.Year;
import java.util.List;

/** Reads a date, perhaps with a time, in any of the common ways. Each way is a bit. */
public final class SpelledDate {
  /** {@code 2020-01-02} */
  public static final int ISO = 1;

  /** {@code 2020/1/2} */
  public static final int YEAR_FIRST = 2;

  /** {@code 2.1.2020} */
  public static final int DOTTED = 4;

  /** {@code 2-Jan-2020} */
  public static final int NAME_BETWEEN = 8;

  /** {@code Jan 2, 2020} */
  public static final int NAME_FIRST = 16;

  /** {@code 2/1/2020} */
  public static final int DAY_FIRST = 32;

  /** {@code 1/2/2020} */
  public static final int MONTH_FIRST = 64;

  /** {@code 2 Jan 2020} */
  public static final int NAME_SPACED = 128;

  /** {@code 2-1-2020} */
  public static final int DASHED_DAY_FIRST = 256;

  /** {@code 1-2-2020} */
  public static final int DASHED_MONTH_FIRST = 512;

  public static final int ALL_WAYS = 1023;

  public static final long NO_DATE = Long.MIN_VALUE;

  /** Years of two digits from this one on are in the 1900s, as in POSIX. */
  private static final int FIRST_SHORT_YEAR = 69;

  private static final int[] DAYS_BEFORE = {
    0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365
  };
  private static final int DAYS_TO_1970 = 719_162;

  private static final long NO_OFFSET = Long.MIN_VALUE;
  private static final int MOST_OFFSET_HOURS = 18;

  private static final List<String> MONTHS =
      List.of(
          "january",
          "february",
          "march",
          "april",
          "may",
          "june",
          "july",
          "august",
          "september",
          "october",
          "november",
          "december");

  private final boolean lenient;
  private byte[] bytes = {};
  private int at;
  private int end;
  private long midnight;
  private long midnightIfMonthFirst;

  /** Microseconds since midnight; -1 if no time was given. */
  private long time;

  /** How far the time is ahead of UTC, in microseconds; or {@link #NO_OFFSET}. */
  private long offset;

  /**
   * @param lenient whether to take offsets, years of two digits and the rarer ways too
   */
  public SpelledDate(boolean lenient) {
    this.lenient = lenient;
  }

  /** The ways in which the bytes spell a real date; 0 if they do not. */
  public int read(byte[] text, int from, int to) {
    bytes = text;
    at = from;
    end = to;
    int ways = date();
    time = -1;
    offset = NO_OFFSET;
    if (ways != 0 && (take(' ') || take('T') || (lenient && take(',') && take(' ')))) {
      time = time();
      return time >= 0 && (at == end || (ways == ISO && lenient && takeOffset())) ? ways : 0;
    }
    return at == end ? ways : 0;
  }

  public Type type() {
    return time < 0 ? Type.DATE : offset == NO_OFFSET ? Type.DATETIME : Type.INSTANT;
  }

  /** The value that was just read, taken in one of its ways. An instant counts from 1970 UTC. */
  public long word(int way) {
    return (way == MONTH_FIRST || way == DASHED_MONTH_FIRST ? midnightIfMonthFirst : midnight)
        + Math.max(0, time)
        - (offset == NO_OFFSET ? 0 : offset);
  }

  /**
   * Whether all the rest is {@code Z} or an offset such as {@code +02}, {@code +0530} or {@code
   * -03:30}.
   */
  private boolean takeOffset() {
    offset = 0;
    if (take('U')) {
      return take('T') && take('C') && at == end;
    } else if (take('Z')) {
      return at == end;
    }
    int sign = take('+') ? 1 : take('-') ? -1 : 0;
    int hours = number(2, 2);
    int minutes = take(':') || at < end ? number(2, 2) : 0;
    int seconds = take(':') ? number(2, 2) : 0;
    offset = sign * ((hours * 60L + minutes) * 60 + seconds) * Temporals.SECOND;
    return sign != 0
        && (hours | minutes | seconds) >= 0
        && hours < MOST_OFFSET_HOURS
        && minutes < 60
        && seconds < 60
        && at == end;
  }

  private int date() {
    int start = at;
    int first = number(1, 4);
    if (first < 0) {
      int month = monthName();
      int day = take(' ') ? number(1, 2) : -1;
      boolean parted = (take(',') || lenient) && take(' ');
      return parted ? way(NAME_FIRST, year(), month, day) : 0;
    }
    int digits = at - start;
    byte mark = at < end ? bytes[at++] : 0;
    int numbered = number(1, 2);
    int second = numbered < 0 && digits <= 2 ? monthName() : numbered;
    if (!take(mark) || digits == 3) {
      return 0;
    } else if (digits == 4) {
      return way(mark == '-' ? ISO : mark == '/' ? YEAR_FIRST : 0, first, second, number(1, 2));
    } else if (numbered < 0) {
      int way =
          mark == '-' ? NAME_BETWEEN : lenient && (mark == ' ' || mark == '/') ? NAME_SPACED : 0;
      return way(way, year(), second, first);
    } else if (mark == '/') {
      return eitherOrder(DAY_FIRST, MONTH_FIRST, year(), first, second);
    } else if (mark == '-' && lenient) {
      return eitherOrder(DASHED_DAY_FIRST, DASHED_MONTH_FIRST, number(4, 4), first, second);
    }
    return way(mark == '.' ? DOTTED : 0, number(4, 4), second, first);
  }

  private int eitherOrder(int dayFirst, int monthFirst, int year, int first, int second) {
    int ways = way(monthFirst, year, first, second);
    midnightIfMonthFirst = midnight;
    return ways | way(dayFirst, year, second, first);
  }

  private int year() {
    int start = at;
    int year = number(2, 4);
    if (at - start == 2 && lenient) {
      return year + (year >= FIRST_SHORT_YEAR ? 1900 : 2000);
    }
    return at - start == 4 ? year : -1;
  }

  private int way(int way, int year, int month, int day) {
    midnight = midnight(year, month, day);
    return midnight == NO_DATE ? 0 : way;
  }

  /** The word of a date, or {@link #NO_DATE} if there is no such day. */
  public static long midnight(int year, int month, int day) {
    if (year < 1 || month < 1 || month > 12 || day < 1) {
      return NO_DATE;
    }
    if (day > DAYS_BEFORE[month] - DAYS_BEFORE[month - 1]
        && !(month == 2 && day == 29 && Year.isLeap(year))) {
      return NO_DATE;
    }
    int leapYears = year + ((month - 3) >> 31); // This year's leap day counts only from March on.
    int centuries = leapYears / 100;
    int leapDays = (leapYears >> 2) - centuries + (centuries >> 2);
    int days = 365 * (year - 1) + leapDays + DAYS_BEFORE[month - 1] + day - 1;
    return (days - DAYS_TO_1970) * Temporals.DAY;
  }

  private long time() {
    int hour = number(1, 2);
    int minute = take(':') ? number(2, 2) : -1;
    int second = 0;
    int micro = 0;
    if (take(':')) {
      second = number(2, 2);
      micro = take('.') ? microseconds() : 0;
    }
    if (take(' ') && at < end && "+-U".indexOf(bytes[at]) < 0) {
      boolean afternoon = take('P') || take('p');
      boolean valid = (afternoon || take('A') || take('a')) && (take('M') || take('m'));
      hour = valid && hour >= 1 && hour <= 12 ? hour % 12 + (afternoon ? 12 : 0) : -1;
    }
    boolean valid =
        (hour | minute | second | micro) >= 0 && hour < 24 && minute < 60 && second < 60;
    return valid ? ((hour * 60 + minute) * 60 + second) * Temporals.SECOND + micro : -1;
  }

  private int microseconds() {
    int start = at;
    int fraction = number(1, 6);
    for (int digits = at - start; digits < 6; digits++) {
      fraction *= 10;
    }
    number(0, 3); // Nanoseconds are dropped.
    return fraction;
  }

  /** From 1, for a name in full or its first three letters; else -1. */
  private int monthName() {
    int start = at;
    while (at < end && at - start < 10 && (bytes[at] | 0x20) >= 'a' && (bytes[at] | 0x20) <= 'z') {
      at++;
    }
    for (int month = 0; month < MONTHS.size(); month++) {
      String name = MONTHS.get(month);
      boolean same = at - start == 3 || at - start == name.length();
      for (int i = start; same && i < at; i++) {
        same = (bytes[i] | 0x20) == name.charAt(i - start);
      }
      if (same) {
        return month + 1;
      }
    }
    return -1;
  }

  private int number(int fewestDigits, int mostDigits) {
    int start = at;
    int value = 0;
    while (at < end && at - start < mostDigits && bytes[at] >= '0' && bytes[at] <= '9') {
      value = value * 10 + bytes[at++] - '0';
    }
    return at - start < fewestDigits ? -1 : value;
  }

  private boolean take(int character) {
    boolean found = at < end && bytes[at] == character;
    at += found ? 1 : 0;
    return found;
  }
}
