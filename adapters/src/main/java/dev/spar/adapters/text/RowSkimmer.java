package dev.spar.adapters.text;

import dev.spar.adapters.table.SpelledDate;
import dev.spar.core.data.Swar;
import dev.spar.core.data.Type;
import dev.spar.core.value.Formats;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Passes over the rows that can add nothing to what is known of their columns, such as an integer
 * in a column of integers. It looks only at the classes of their bytes, and stops at the first row
 * that it is not sure of. So a survey of a regular file neither indexes fields nor builds columns.
 */
final class RowSkimmer {
  private static final byte ANY = 0;
  private static final byte INTEGERS = 1;
  private static final byte LONG_INTEGERS = 2;
  private static final byte FRACTIONS = 3;
  private static final byte MOMENTS = 4;
  private static final byte FLAGS = 5;

  private static final int UNSURE = -1;
  private static final int INT_DIGITS = 9;

  /** A float holds this many digits, and no more are counted. */
  private static final int MOST_DIGITS = 15;

  private static final int DATE_BYTES = "yyyy-MM-dd".length();
  private static final int DATETIME_BYTES = "yyyy-MM-dd HH:mm:ss".length();
  private static final long QUOTES = '"' * Swar.ONES;
  private static final long TRUE = 0x65757274L;
  private static final long FALSE = 0x65736C6166L;

  private final byte[] classes;

  /** For each column, how many from it on may hold anything. */
  private final int[] skips;

  private boolean hasOddText;
  private final byte separator;
  private final boolean hasCsvQuotes;

  /** The bytes of the last real date, since a log stays on one day for many rows. */
  private long month;

  private int day;

  private RowSkimmer(byte[] classes, TextDialect dialect) {
    this.classes = classes;
    skips = new int[classes.length + 1];
    for (int column = classes.length - 1; column >= 0; column--) {
      skips[column] = classes[column] == ANY ? skips[column + 1] + 1 : 0;
    }
    separator = (byte) dialect.separator().charAt(0);
    hasCsvQuotes = dialect.doubleQuotes() == TextDialect.Quoting.CSV;
  }

  /** Null if the dialect or a column's values are not regular enough. */
  static @Nullable RowSkimmer of(
      TextLayout layout, List<TextColumn> columns, List<TypeEvidence> known) {
    TextDialect dialect = layout.dialect();
    if (!dialect.isSimple()
        || dialect.separator().isEmpty()
        || !",;\t|".contains(dialect.separator())) {
      return null;
    }
    byte[] classes = new byte[layout.names().size()];
    for (int i = 0; i < columns.size(); i++) {
      TextColumn column = columns.get(i);
      if (column.position() >= 0) {
        classes[column.position()] = classOf(known.get(i));
        if (column.type() != null || classes[column.position()] == ANY) {
          return null;
        }
      }
    }
    return new RowSkimmer(classes, dialect);
  }

  /** {@link #ANY} if no class of values is sure to add nothing. */
  private static byte classOf(TypeEvidence known) {
    if (known.includes(TypeEvidence.of(Type.FLOAT)) && known.includes(TypeEvidence.DECIMAL_POINT)) {
      return FRACTIONS;
    } else if (known.includes(TypeEvidence.of(Type.INT))) {
      return known.includes(TypeEvidence.of(Type.LONG)) ? LONG_INTEGERS : INTEGERS;
    } else if (known.includes(TypeEvidence.of(Type.BOOL))) {
      return FLAGS;
    }
    return known.includes(TypeEvidence.of(Type.DATE)) && Formats.areDefault() ? MOMENTS : ANY;
  }

  /**
   * The start of the first row, from one on, that it is not sure of or that starts at the limit.
   */
  int skim(Window window, int start, int limit) {
    int at = start;
    while (at < limit) {
      int next = afterRow(window.bytes, at, window.length);
      if (next == UNSURE) {
        break;
      }
      at = next;
    }
    return at;
  }

  private int afterRow(byte[] bytes, int start, int length) {
    int at = start;
    for (int column = 0, last = classes.length - 1; ; column++, at++) {
      byte expected = classes[column];
      int skipped =
          skips[column] > 1 && !hasOddText ? afterTexts(bytes, at, column, length) : UNSURE;
      if (skipped != UNSURE) {
        at = skipped;
        column += skips[column] - 1;
      } else if (expected == ANY) {
        at = afterText(bytes, at, length);
      } else if (expected <= FRACTIONS) {
        at = afterNumber(bytes, at, expected);
      } else {
        at = expected == MOMENTS ? afterMoment(bytes, at) : afterFlag(bytes, at);
      }
      if (at == UNSURE || at + 1 >= length) {
        return UNSURE;
      } else if (column == last) {
        return bytes[at] == '\n'
            ? at + 1
            : bytes[at] == '\r' && bytes[at + 1] == '\n' ? at + 2 : UNSURE;
      } else if (bytes[at] != separator) {
        return UNSURE;
      }
    }
  }

  // Each of these takes as much as it is sure of. What is left then fails the test for a separator.

  /** Passes neighbouring fields of any class at once, unless they hold quotes or the like. */
  private int afterTexts(byte[] bytes, int start, int column, int length) {
    // The last fields run to the line's end, however many they are.
    int left = column + skips[column] == classes.length ? Integer.MAX_VALUE : skips[column];
    for (int at = start; at < length; at += Long.BYTES) {
      long word = Swar.word(bytes, at);
      long separators = Swar.matches(word, separator);
      long others = RowIndex.marksOf(word, QUOTES, QUOTES) & ~separators;
      long counts = (separators >>> 7) * Swar.ONES;
      int found = (int) (counts >>> 56);
      if (found >= left || others != 0) {
        int odd = Swar.first(others);
        int end = found >= left ? Swar.first(Swar.matches(counts, left)) : Long.BYTES;
        if (end < odd || (left > classes.length && bytes[at + odd] != '"')) {
          return at + Math.min(end, odd);
        }
        break;
      }
      left -= found;
    }
    hasOddText = true;
    return UNSURE;
  }

  private int afterText(byte[] bytes, int start, int length) {
    if (bytes[start] == '"' && hasCsvQuotes) {
      return Math.min(length, Swar.indexOf(bytes, start + 1, length, '"') + 1);
    }
    long separators = separator * Swar.ONES;
    for (int at = start; at < length; at += 2 * Long.BYTES) {
      // Two words at a time, since a branch on which of them ends the field cannot be foreseen.
      int first = Swar.first(RowIndex.marksOf(Swar.word(bytes, at), separators, QUOTES));
      int second =
          Swar.first(RowIndex.marksOf(Swar.word(bytes, at + Long.BYTES), separators, QUOTES));
      int passed = first + (second & -(first >>> 3));
      if (passed < 2 * Long.BYTES) {
        return at + passed;
      }
    }
    return UNSURE;
  }

  private static int afterNumber(byte[] bytes, int from, byte expected) {
    int start = bytes[from] == '-' ? from + 1 : from;
    int digits = WordParsers.leadingDigits(bytes, start);
    if (digits == 0) {
      return from;
    } else if ((bytes[start] == '0' && digits > 1)
        || digits > (expected == LONG_INTEGERS ? MOST_DIGITS : INT_DIGITS)) {
      return UNSURE;
    } else if (expected != FRACTIONS || bytes[start + digits] != '.') {
      return start + digits;
    }
    int places = WordParsers.leadingDigits(bytes, start + digits + 1);
    return places == 0 || digits + places > MOST_DIGITS ? UNSURE : start + digits + 1 + places;
  }

  private int afterMoment(byte[] bytes, int start) {
    long nextMonth = Swar.word(bytes, start);
    int nextDay = (short) Swar.word(bytes, start + Long.BYTES);
    if (month == 0 || ((nextMonth ^ month) | (nextDay ^ day)) != 0) {
      if (WordParsers.date(bytes, start) == SpelledDate.NO_DATE) {
        return start;
      }
      month = nextMonth;
      day = nextDay;
    }
    boolean hasTime =
        bytes[start + DATE_BYTES] == ' ' && WordParsers.isTime(bytes, start + DATE_BYTES + 1);
    return start + (hasTime ? DATETIME_BYTES : DATE_BYTES);
  }

  private static int afterFlag(byte[] bytes, int start) {
    long word = Swar.word(bytes, start);
    return start
        + ((int) word == TRUE
            ? "true".length()
            : (word & 0xFFFFFFFFFFL) == FALSE ? "false".length() : 0);
  }
}
