package dev.spar.adapters.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.core.data.Type;
import dev.spar.core.value.Formats;
import dev.spar.core.value.NullWords;
import dev.spar.core.value.Typing;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Reads a column that has no declared type, by the rule that its {@link Evidence} calls for. */
final class InferringReader extends ColumnReader {
  private static final long EXACT_IN_A_FLOAT = 1L << 53;

  private final boolean byColumn;

  /**
   * @param byColumn false to type each value on its own, whatever the others are
   */
  InferringReader(
      Cells cells,
      Dialect dialect,
      NullWords nullWords,
      ZoneId zone,
      Evidence known,
      boolean byColumn) {
    super(cells, dialect, nullWords, zone, byColumn ? known : Evidence.TEXT);

    this.byColumn = byColumn;
  }

  @Override
  boolean tryReadQuoted(int row, String text) {
    observe(row, text.isEmpty() ? Evidence.BLANK : Evidence.TEXT);
    put(row, text.isEmpty() && evidence.takesEmptyQuotesForNull() ? null : text);
    return true;
  }

  @Override
  int readRun(int row) {
    int start = cells.markedStart(row);
    if (start < 0 || start == cells.end(row)) {
      return row;
    } else if (evidence.isCodes()) {
      return readStrings(row);
    } else if (evidence.dateWays() != 0) {
      return readSpelledDates(row);
    }
    byte first = cells.bytes[start];
    int next = first == '-' || isDigit(first) ? readWords(row, cells.end(row) - start) : row;
    return next == row && evidence.includes(Evidence.TEXT) ? readStrings(row) : next;
  }

  private int readWords(int row, int length) {
    Type integers = evidence.integerType();
    int next = row;
    if (integers != Type.FLOAT) {
      long most = integers == Type.INT ? Integer.MAX_VALUE : Long.MAX_VALUE;
      next = tag(row, WordParsers.integers(cells, row, words(), most, false), integers);
    }
    Type type = integers;
    if (next == row) {
      type = Type.FLOAT;
      next = readFloats(row, integers == Type.FLOAT);
    }
    if (next == row) {
      boolean isTime = cells.bytes[cells.start(row) + "HH".length()] == ':';
      type = isTime ? Type.TIME : length == "yyyy-MM-dd".length() ? Type.DATE : Type.DATETIME;
      next = readTemporals(row, type);
    }
    if (next > row) {
      observe(row, Evidence.of(type));
    }
    return next;
  }

  private int readSpelledDates(int from) {
    int ways = evidence.dateWays();
    int row = from;
    for (; row < cells.count && cells.markedStart(row) >= 0; row++) {
      if ((spelled.read(cells.bytes, cells.start(row), cells.end(row)) & ways) != ways) {
        break;
      }
      putWord(row, spelled.type(), spelled.word(ways));
    }
    return row;
  }

  @Override
  public boolean isString(byte[] bytes, int start, int end) {
    if (!isOrdinary(bytes, start, end)) {
      return false;
    }
    if (evidence.isCodes() || (isLetter(bytes[start]) && Formats.areDefault())) {
      return true;
    }
    String text = new String(bytes, start, end - start, UTF_8);
    return !Typing.isCode(text)
        && !(dialect.hasDecimalComma() && CommaNumbers.hasDecimalComma(text))
        && Typing.fileValue(text, nullWords) instanceof String;
  }

  @Override
  void readValue(int row, String bare, boolean literal) {
    if (literal || bare.isEmpty() || evidence.isCodes()) {
      put(row, bare);
    } else if (Typing.isCode(bare)) {
      observe(row, byColumn ? Evidence.CODE : Evidence.TEXT);
      put(row, bare);
    } else if (dialect.groupsThousands() && CommaNumbers.isGrouped(bare)) {
      observe(row, Evidence.GROUPED);
      Number number = evidence.isGrouped() ? Typing.fileNumber(CommaNumbers.ungrouped(bare)) : null;
      observe(row, number == null ? Evidence.NONE : Evidence.of(Type.of(number)));
      putAlone(row, number == null ? bare : number);
    } else if (dialect.isAmbiguous(bare)) {
      rejectAmbiguousMark(row, bare);
    } else if (dialect.hasDecimalComma() && CommaNumbers.hasDecimalComma(bare)) {
      readPlain(row, bare.replace(',', '.'));
    } else {
      readPlain(row, bare);
    }
  }

  private void readPlain(int row, String bare) {
    Object value = Typing.fileValue(bare, nullWords);
    Type type = Type.of(value);
    boolean configured = type == Type.DATE || type == Type.DATETIME;
    int ways = 0;
    if ((configured || type == Type.STRING) && evidence.possibleWays() != 0) {
      byte[] trimmed = bare.getBytes(UTF_8);
      ways = spelled.read(trimmed, 0, trimmed.length);
    }
    observe(row, configured || ways != 0 ? Evidence.ofDate(ways, configured) : Evidence.of(type));
    if (evidence.dateWays() != 0) {
      putWord(row, spelled.type(), spelled.word(evidence.dateWays()));
    } else {
      putAlone(row, value);
    }
  }

  private void putAlone(int row, @Nullable Object value) {
    if (!(value instanceof Integer || value instanceof Long)) {
      put(row, value);
      return;
    }
    long integer = ((Number) value).longValue();
    Type type = evidence.integerType();
    if (type == Type.FLOAT && integer >= -EXACT_IN_A_FLOAT && integer <= EXACT_IN_A_FLOAT) {
      putWord(row, type, Double.doubleToRawLongBits((double) integer));
    } else {
      putWord(row, type == Type.LONG ? type : Type.of(value), integer);
    }
  }

  private static boolean isDigit(byte character) {
    return character >= '0' && character <= '9';
  }
}
