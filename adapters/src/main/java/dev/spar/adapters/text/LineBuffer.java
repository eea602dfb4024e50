package dev.spar.adapters.text;

import dev.spar.core.data.Decimals;
import dev.spar.core.data.Swar;
import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Formats;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** UTF-8 text under construction, which takes numbers and dates without making strings of them. */
final class LineBuffer {
  /** More than any number or date needs. */
  private static final int WORD_ROOM = 48;

  private static final int DECIMALS = 6;
  private static final long SCALE = 1_000_000;
  private static final long HUNDRED_MILLION = 100_000_000;
  private static final long ZEROS = '0' * Swar.ONES;
  private static final int DAYS_KEPT = 1024;

  private byte[] bytes;
  private int length;

  /** Days lately written: for each, its number, then {@code yyyy-MM-} and {@code dd}. */
  private long @Nullable [] days;

  LineBuffer(int capacity) {
    bytes = new byte[capacity + WORD_ROOM];
  }

  int length() {
    return length;
  }

  /** For reading only; it may be longer than the text. */
  byte[] bytes() {
    return bytes;
  }

  void reserve(long more) {
    if (length + more > bytes.length) {
      if (length + more > Integer.MAX_VALUE / 2) {
        throw SplException.outOfMemory();
      }
      bytes = Arrays.copyOf(bytes, (int) Math.max(length + more, length + length / 2L));
    }
  }

  void add(byte[] utf8) {
    if (utf8.length == 1) {
      reserve(1);
      bytes[length++] = utf8[0];
    } else {
      add(utf8, 0, utf8.length);
    }
  }

  void add(byte[] utf8, int from, int to) {
    reserve(to - from + 16L);
    if (to - from <= 16 && from + 16 <= utf8.length) {
      Swar.put(bytes, length, Swar.word(utf8, from));
      Swar.put(bytes, length + 8, Swar.word(utf8, from + 8));
    } else {
      System.arraycopy(utf8, from, bytes, length, to - from);
    }
    length += to - from;
  }

  /** Adds a word as a file has it; false, with nothing added, if it is unusual. */
  boolean tryAddWord(Type type, long word) {
    reserve(WORD_ROOM);
    if (type == Type.INT || type == Type.LONG) {
      return tryAddInteger(word);
    } else if (type == Type.FLOAT) {
      return tryAddFloat(Double.longBitsToDouble(word));
    } else if (type == Type.DATE || type == Type.DATETIME) {
      return Formats.areDefault() && tryAddMoment(word, type == Type.DATETIME);
    }
    return type == Type.NULL;
  }

  private boolean tryAddInteger(long value) {
    long magnitude = value < 0 ? -value : value;
    if (magnitude < 0 || magnitude >= HUNDRED_MILLION * HUNDRED_MILLION) {
      return false;
    }
    addSign(value < 0);
    if (magnitude < HUNDRED_MILLION) {
      addDigits(magnitude);
    } else {
      addDigits(magnitude / HUNDRED_MILLION);
      Swar.put(bytes, length, eightDigits(magnitude % HUNDRED_MILLION) | ZEROS);
      length += 8;
    }
    return true;
  }

  /** Adds digits that are at a column's scale, with as many decimals as the value itself has. */
  boolean tryAddDecimal(long unscaled, int scale, int shown) {
    long magnitude = Math.abs(unscaled);
    long whole = magnitude / Decimals.power(scale);
    if (magnitude < 0 || shown > DECIMALS || whole >= HUNDRED_MILLION * HUNDRED_MILLION) {
      return false;
    }
    reserve(WORD_ROOM);
    addSign(unscaled < 0);
    tryAddInteger(whole);
    if (shown > 0) {
      addFraction(magnitude % Decimals.power(scale) / Decimals.power(scale - shown), shown);
    }
    return true;
  }

  private void addFraction(long digits, int places) {
    bytes[length++] = '.';
    Swar.put(bytes, length, (eightDigits(digits) | ZEROS) >>> (8 * (8 - places)));
    length += places;
  }

  /** Those that have few digits. */
  private boolean tryAddFloat(double value) {
    double magnitude = Math.abs(value);
    long scaled = (long) (magnitude * SCALE + 0.5);
    if (!(magnitude > 0 && magnitude < HUNDRED_MILLION) || (double) scaled / SCALE != magnitude) {
      return false;
    }
    addSign(value < 0);
    addDigits(scaled / SCALE);
    bytes[length++] = '.';
    long decimals = eightDigits(scaled % SCALE) >>> (8 * (8 - DECIMALS));
    Swar.put(bytes, length, decimals | ZEROS);
    length += Math.max(1, 8 - Long.numberOfLeadingZeros(decimals) / 8);
    return true;
  }

  private void addSign(boolean negative) {
    bytes[length] = '-';
    length += negative ? 1 : 0;
  }

  private void addDigits(long value) {
    long digits = eightDigits(value);
    int zeros = Math.min(7, Swar.first(digits));
    Swar.put(bytes, length, (digits | ZEROS) >>> (8 * zeros));
    length += 8 - zeros;
  }

  /** A digit in each byte: splits into fours, then pairs, then digits, dividing by multiplying. */
  private static long eightDigits(long value) {
    long fours = value / 10_000 | (value % 10_000) << 32;
    long hundreds = ((fours * 10_486) >>> 20) & 0x0000007F0000007FL;
    long pairs = hundreds | (fours - 100 * hundreds) << 16;
    long tens = ((pairs * 103) >>> 10) & 0x000F000F000F000FL;
    return tens | (pairs - 10 * tens) << 8;
  }

  private boolean tryAddMoment(long micros, boolean withTime) {
    long day = Math.floorDiv(micros, Temporals.DAY);
    if (days == null) {
      days = new long[3 * DAYS_KEPT];
    }
    int slot = 3 * (int) (day & (DAYS_KEPT - 1));
    if (days[slot] != day || days[slot + 1] == 0) {
      LocalDate date = LocalDate.ofEpochDay(day);
      if (date.getYear() < 1 || date.getYear() > 9999) {
        return false;
      }
      long digits =
          eightDigits(
              date.getYear() * 10_000L + date.getMonthValue() * 100L + date.getDayOfMonth());
      days[slot] = day;
      days[slot + 1] =
          (digits & 0xFFFFFFFFL) | (digits >>> 32 & 0xFFFF) << 40 | WordParsers.DATE_ZEROS;
      days[slot + 2] = digits >>> 48 | ZEROS;
    }
    Swar.put(bytes, length, days[slot + 1]);
    Swar.put(bytes, length + 8, days[slot + 2]);
    length += 10;
    if (withTime) {
      int seconds = (int) ((micros - day * Temporals.DAY) / Temporals.SECOND);
      long digits =
          eightDigits(seconds / 3600 * 1_000_000L + seconds / 60 % 60 * 1000L + seconds % 60);
      bytes[length] = ' ';
      Swar.put(bytes, length + 1, digits | WordParsers.TIME_ZEROS);
      length += 9;
      long fraction = Math.floorMod(micros, Temporals.SECOND);
      if (fraction % Temporals.MILLISECOND != 0) {
        addFraction(fraction, 6);
      } else if (fraction != 0) {
        addFraction(fraction / Temporals.MILLISECOND, 3);
      }
    }
    return true;
  }

  @Override
  public String toString() {
    return new String(bytes, 0, length, StandardCharsets.UTF_8);
  }
}
