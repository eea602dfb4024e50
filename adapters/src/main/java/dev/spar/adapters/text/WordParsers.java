package dev.spar.adapters.text;

import static dev.spar.adapters.table.SpelledDate.NO_DATE;

import dev.spar.adapters.table.SpelledDate;
import dev.spar.core.data.Swar;
import dev.spar.core.data.Temporals;

/**
 * Loops that parse the usual spelling of one type into words, without allocating. Each starts at a
 * row and returns the first row that it declines.
 */
final class WordParsers {

  private static final long ZEROS = '0' * Swar.ONES;
  private static final long ABOVE_NINE = (0x80 - 10) * Swar.ONES;
  private static final int LONG_DIGITS = 18;

  /** Below this, a float tells apart all numbers that have as many decimals. */
  private static final long DISTINCT_AS_FLOATS = 1L << 52;

  private static final long[] TENS = new long[LONG_DIGITS + 1];

  /** {@code 0000-00-} and {@code 00:00:00} as words, and the places of their punctuation. */
  static final long DATE_ZEROS = 0x2D30302D30303030L;

  private static final long DATE_DASHES = 0xFF0000FF00000000L;
  static final long TIME_ZEROS = 0x30303A30303A3030L;

  /** Sets the high bit of each byte that is above its place in {@code 29:59:59}. */
  private static final long ABOVE_A_TIME = Swar.LOW_BITS - 0x0905000905000902L;

  static {
    TENS[0] = 1;
    for (int i = 1; i < TENS.length; i++) {
      TENS[i] = 10 * TENS[i - 1];
    }
  }

  private WordParsers() {}

  /**
   * Integers up to a magnitude.
   *
   * @param longestPadded how many digits may start with a zero; none after a minus if that is 0
   */
  static int integers(FieldRanges cells, int from, long[] into, long most, int longestPadded) {
    byte[] bytes = cells.bytes;
    for (int row = from; row < cells.count; row++) {
      int start = cells.markedStart(row);
      if (start < 0) {
        return row;
      }
      boolean negative = bytes[start] == '-';
      start += negative ? 1 : 0;
      int length = cells.end(row) - start;
      long value = digits(bytes, start, length);
      if (value < 0
          || value > most
          || (bytes[start] == '0' && length > longestPadded && (length > 1 || negative))) {
        return row;
      }
      into[row] = negative ? -value : value;
    }
    return cells.count;
  }

  /**
   * Floats whose digits a float holds exactly, so that one division rounds them rightly.
   *
   * @param integersToo whether the point may be missing
   * @param thousandsToo whether to take those like {@code 1.250}
   * @param paddedToo whether to take those like {@code 004.6}
   */
  static int floats(
      FieldRanges cells,
      int from,
      long[] into,
      char mark,
      boolean integersToo,
      boolean thousandsToo,
      boolean paddedToo) {
    byte[] bytes = cells.bytes;
    for (int row = from; row < cells.count; row++) {
      int start = cells.markedStart(row);
      if (start < 0) {
        return row;
      }
      boolean negative = bytes[start] == '-';
      start += negative ? 1 : 0;
      int length = cells.end(row) - start;
      int point = point(bytes, start, mark);
      int decimals = Math.max(0, length - point - 1);
      long scaled = -1;
      if (point < length && point < 16) {
        scaled =
            bytes[start] != '0' || point == 1 || paddedToo
                ? scaled(bytes, start, point, decimals)
                : -1;
      } else if (integersToo && (bytes[start] != '0' || (length == 1 && !negative))) {
        scaled = digits(bytes, start, length);
        decimals = 0;
      }
      if (scaled < 0
          || scaled >= DISTINCT_AS_FLOATS
          || (decimals == 3 && point <= 3 && !thousandsToo)) {
        return row;
      }
      double value = (double) scaled / (double) TENS[decimals];
      into[row] = Double.doubleToRawLongBits(negative ? -value : value);
    }
    return cells.count;
  }

  /** Decimals of up to 18 digits, as their digits and their scales. */
  static int decimals(
      FieldRanges cells, int from, long[] into, byte[] scales, boolean thousandsToo) {
    byte[] bytes = cells.bytes;
    for (int row = from; row < cells.count; row++) {
      int start = cells.markedStart(row);
      if (start < 0) {
        return row;
      }
      boolean negative = bytes[start] == '-';
      start += negative ? 1 : 0;
      int length = cells.end(row) - start;
      int point = point(bytes, start, '.');
      boolean whole = point >= length || point >= 16;
      int decimals = whole ? 0 : length - point - 1;
      long scaled = whole ? digits(bytes, start, length) : scaled(bytes, start, point, decimals);
      if (scaled < 0 || (decimals == 3 && point <= 3 && !thousandsToo)) {
        return row;
      }
      into[row] = negative ? -scaled : scaled;
      scales[row] = (byte) decimals;
    }
    return cells.count;
  }

  /** The place of the first decimal mark among 16 bytes, or 16. */
  private static int point(byte[] bytes, int start, char mark) {
    int point = Swar.first(Swar.matches(Swar.word(bytes, start), mark));
    return point < 8 ? point : 8 + Swar.first(Swar.matches(Swar.word(bytes, start + 8), mark));
  }

  /** The digits on both sides of a point as one number, or -1. */
  private static long scaled(byte[] bytes, int start, int point, int decimals) {
    if (point + decimals < 8 && point > 0) {
      long word = Swar.word(bytes, start);
      long before = (1L << (8 * point)) - 1;
      return fewDigits((word & before) | (word >>> 8 & ~before), point + decimals);
    }
    long whole = digits(bytes, start, point);
    long fraction = digits(bytes, start + point + 1, decimals);
    boolean fits = (whole | fraction) >= 0 && point + decimals <= LONG_DIGITS;
    return fits ? whole * TENS[decimals] + fraction : -1;
  }

  /** The value of 1 to 18 digits, or -1. */
  private static long digits(byte[] bytes, int start, int length) {
    if (length <= 8) {
      return length <= 0 ? -1 : fewDigits(Swar.word(bytes, start), length);
    }
    return length > LONG_DIGITS ? -1 : manyDigits(bytes, start, length);
  }

  private static long manyDigits(byte[] bytes, int start, int length) {
    long value = 0;
    for (int done = 0; done < length; done += 8) {
      int count = Math.min(8, length - done);
      long part = fewDigits(Swar.word(bytes, start + done), count);
      if (part < 0) {
        return -1;
      }
      value = value * TENS[count] + part;
    }
    return value;
  }

  /** Adds neighbouring digits, then pairs, then fours. */
  private static long fewDigits(long word, int length) {
    long digits = (word ^ ZEROS) << (64 - 8 * length);
    if (!areDigits(digits)) {
      return -1;
    }
    long pairs = (digits * 10 + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
    return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
  }

  /** How many digits start here, up to 16. */
  static int leadingDigits(byte[] bytes, int start) {
    int count = leadingDigits(Swar.word(bytes, start));
    return count < 8 ? count : 8 + leadingDigits(Swar.word(bytes, start + 8));
  }

  private static int leadingDigits(long word) {
    long values = word ^ ZEROS;
    return Swar.first(((values + ABOVE_NINE) | values) & Swar.HIGH_BITS);
  }

  private static boolean areDigits(long values) {
    return (((values + ABOVE_NINE) | values) & Swar.HIGH_BITS) == 0;
  }

  /** {@code yyyy-MM-dd} */
  static int dates(FieldRanges cells, int from, long[] into) {
    for (int row = from; row < cells.count; row++) {
      int start = cells.markedStart(row);
      long midnight = cells.end(row) - start == 10 ? date(cells.bytes, start) : NO_DATE;
      if (midnight == NO_DATE) {
        return row;
      }
      into[row] = midnight;
    }
    return cells.count;
  }

  /** {@code yyyy-MM-dd HH:mm:ss}, perhaps with a fraction. */
  static int datetimes(FieldRanges cells, int from, long[] into) {
    byte[] bytes = cells.bytes;
    long month = 0;
    int day = 0;
    long midnight = NO_DATE;
    for (int row = from; row < cells.count; row++) {
      int start = cells.markedStart(row);
      if (start < 0 || cells.end(row) - start < 19 || bytes[start + 10] != ' ') {
        return row;
      }
      // A log stays on one day for many rows.
      long nextMonth = Swar.word(bytes, start);
      int nextDay = (short) Swar.word(bytes, start + 8);
      if (((nextMonth ^ month) | (nextDay ^ day)) != 0) {
        month = nextMonth;
        day = nextDay;
        midnight = date(bytes, start);
      }
      long time = time(bytes, start + 11, cells.end(row));
      if (midnight == NO_DATE || time < 0) {
        return row;
      }
      into[row] = midnight + time;
    }
    return cells.count;
  }

  /** {@code HH:mm:ss}, perhaps with a fraction. */
  static int times(FieldRanges cells, int from, long[] into) {
    for (int row = from; row < cells.count; row++) {
      int start = cells.markedStart(row);
      long time =
          start >= 0 && cells.end(row) - start >= 8 ? time(cells.bytes, start, cells.end(row)) : -1;
      if (time < 0) {
        return row;
      }
      into[row] = time;
    }
    return cells.count;
  }

  static long date(byte[] bytes, int start) {
    long digits = Swar.word(bytes, start) ^ DATE_ZEROS;
    long dayDigits = (Swar.word(bytes, start + 8) ^ ZEROS) & 0xFFFF;
    if (!areDigits(digits) || !areDigits(dayDigits) || (digits & DATE_DASHES) != 0) {
      return NO_DATE;
    }
    long pairs = digits * 10 + (digits >>> 8);
    int year = (int) (pairs & 0xFF) * 100 + (int) (pairs >>> 16 & 0xFF);
    int day = (int) (dayDigits & 0xFF) * 10 + (int) (dayDigits >>> 8);
    return SpelledDate.midnight(year, (int) (pairs >>> 40 & 0xFF), day);
  }

  private static long time(byte[] bytes, int start, int end) {
    long whole = wholeSeconds(bytes, start);
    int places = end - start - "HH:mm:ss.".length();
    if (places < 0 || whole < 0) {
      return whole;
    }
    long fraction = places <= 6 && bytes[start + 8] == '.' ? digits(bytes, start + 9, places) : -1;
    return fraction < 0 ? -1 : whole + fraction * TENS[6 - places];
  }

  private static long wholeSeconds(byte[] bytes, int start) {
    long digits = Swar.word(bytes, start) ^ TIME_ZEROS;
    long pairs = digits * 10 + (digits >>> 8);
    long seconds = ((pairs & 0xFF) * 60 + (pairs >>> 24 & 0xFF)) * 60 + (pairs >>> 48 & 0xFF);
    return isTime(bytes, start) ? seconds * Temporals.SECOND : -1;
  }

  /** Whether a real {@code HH:mm:ss} starts here. */
  static boolean isTime(byte[] bytes, int start) {
    long digits = Swar.word(bytes, start) ^ TIME_ZEROS;
    return (((digits + ABOVE_A_TIME) | digits) & Swar.HIGH_BITS) == 0
        && (digits & 0xFF) * 10 + (digits >>> 8 & 0xFF) < 24;
  }
}
