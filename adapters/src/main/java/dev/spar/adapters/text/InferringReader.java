package dev.spar.adapters.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.adapters.table.SpelledNumber;
import dev.spar.adapters.text.TypeEvidence.Kind;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.value.Formats;
import dev.spar.core.value.NullWords;
import dev.spar.core.value.Texts;
import dev.spar.core.value.Typing;
import java.time.ZoneId;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads a column that has no declared type, by the rule that its {@link TypeEvidence} calls for.
 */
final class InferringReader extends TextColumnReader {
  private static final long EXACT_IN_A_FLOAT = 1L << 53;

  private final boolean byColumn;
  private final boolean tidies;

  /**
   * @param byColumn false to type each value on its own, whatever the others are
   */
  InferringReader(
      FieldRanges cells,
      TextDialect dialect,
      NullWords nullWords,
      Supplier<ZoneId> zone,
      TypeEvidence known,
      boolean byColumn) {
    super(cells, dialect, nullWords, zone, byColumn ? known : TypeEvidence.TEXT);
    this.byColumn = byColumn;
    tidies = dialect.rules().tidies();
  }

  @Override
  boolean tryReadQuoted(int row, String text) {
    observe(row, text.isEmpty() ? TypeEvidence.BLANK : TypeEvidence.TEXT);
    put(row, text.isEmpty() && evidence.takesEmptyQuotesForNull() ? null : text);
    return true;
  }

  @Override
  int readRun(int row) {
    int start = cells.markedStart(row);
    Kind kind = evidence.kind();
    if (start < 0 || start == cells.end(row)) {
      return row;
    } else if (kind == Kind.CODES) {
      return readStrings(row);
    } else if (kind == Kind.DATES) {
      return readSpelledDates(row);
    }
    byte first = cells.bytes[start];
    int next = first == '-' || isDigit(first) ? readWords(row, cells.end(row) - start, kind) : row;
    return next == row && evidence.hasText() ? readStrings(row) : next;
  }

  private int readWords(int row, int length, Kind kind) {
    boolean keepsSpelling = tidies && kind == Kind.TEXT;
    Type integers = evidence.integerType();
    int next = row;
    if (integers != Type.FLOAT) {
      long most = integers == Type.INT ? Integer.MAX_VALUE : Long.MAX_VALUE;
      next =
          tag(
              row,
              WordParsers.integers(cells, row, words(), most, keepsSpelling ? 0 : 2),
              integers);
    }
    Type type = integers;
    if (next == row && !keepsSpelling) {
      type = Type.FLOAT;
      next = readFloats(row, integers == Type.FLOAT, false);
      if (next > row && evidence.hasDecimalComma()) {
        return next;
      }
    }
    if (next == row) {
      boolean isTime = cells.bytes[cells.start(row) + "HH".length()] == ':';
      type = isTime ? Type.TIME : length == "yyyy-MM-dd".length() ? Type.DATE : Type.DATETIME;
      next = keepsSpelling && type != Type.DATE ? row : readTemporals(row, type);
    }
    if (next > row) {
      observe(row, TypeEvidence.of(type));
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
    return !isCode(text)
        && !hasLoneDecimalComma(text)
        && Typing.fileValue(text, nullWords) instanceof String;
  }

  private boolean isCode(String bare) {
    return Typing.isCode(bare) || (tidies && Typing.isNumberLikeCode(bare));
  }

  /** Without tidying, such a number is one even among text. */
  private boolean hasLoneDecimalComma(String bare) {
    return !tidies && dialect.hasDecimalComma() && CommaNumbers.hasDecimalComma(bare);
  }

  @Override
  boolean isNull(String bare) {
    return nullWords.contains(bare) && !(tidies && nullWords.mayBeName(bare));
  }

  @Override
  void readValue(int row, String bare, boolean literal) {
    if (literal || bare.isEmpty() || evidence.isCodes()) {
      put(row, bare);
    } else if (isCode(bare)) {
      observe(row, byColumn ? TypeEvidence.CODE : TypeEvidence.TEXT);
      put(row, bare);
    } else if (tidies && nullWords.meansMissing(bare)) {
      observe(row, TypeEvidence.MISSING);
      put(row, evidence.kind() == Kind.TEXT ? bare : null);
    } else if (tidies && isCapitalFlag(bare)) {
      observe(row, TypeEvidence.CAPITAL_FLAG);
      put(row, evidence.kind() == Kind.FLAGS ? (Object) Boolean.parseBoolean(bare) : bare);
    } else {
      Object value = Typing.fileValue(bare, nullWords);
      boolean mayBeAmount =
          value instanceof String && (!evidence.hasText() || hasLoneDecimalComma(bare));
      SpelledNumber number =
          value instanceof Number
              ? SpelledNumber.plain(bare)
              : mayBeAmount ? dialect.amount(bare) : null;
      if (number != null) {
        readNumber(row, bare, number, value);
      } else {
        readOther(row, bare, value);
      }
    }
  }

  private static boolean isCapitalFlag(String bare) {
    return (bare.equalsIgnoreCase("true") && !bare.equals("true"))
        || (bare.equalsIgnoreCase("false") && !bare.equals("false"));
  }

  private void readNumber(int row, String bare, SpelledNumber number, @Nullable Object alone) {
    TypeEvidence shown = TypeEvidence.of(number, dialect);
    observe(row, shown);
    boolean isNumbers = evidence.kind() == Kind.NUMBERS;
    if (number.hasTwoReadings() && (isNumbers || tidies ? evidence : shown).hasAmbiguousMark()) {
      rejectAmbiguousMark(row, bare);
    } else if (isNumbers || hasLoneDecimalComma(bare)) {
      String digits = number.preferring(evidence.hasDecimalComma());
      putNumber(row, digits.equals(bare) ? alone : Typing.fileNumber(digits));
    } else {
      putAlone(row, bare, alone);
    }
  }

  private void readOther(int row, String bare, @Nullable Object value) {
    Type type = Type.of(value);
    boolean configured = type == Type.DATE || type == Type.DATETIME;
    int ways = 0;
    if ((configured || type == Type.STRING) && evidence.possibleWays() != 0) {
      byte[] trimmed = bare.getBytes(UTF_8);
      ways = spelled.read(trimmed, 0, trimmed.length);
    }
    observe(
        row,
        configured || ways != 0 ? TypeEvidence.ofDate(ways, configured) : TypeEvidence.of(type));
    if (evidence.dateWays() != 0) {
      putWord(row, spelled.type(), spelled.word(evidence.dateWays()));
    } else {
      observe(row, type == Type.STRING ? TypeEvidence.TEXT : TypeEvidence.NONE);
      putAlone(row, bare, value);
    }
  }

  /** Among text, a value stays as it is spelled unless it would be written just so. */
  private void putAlone(int row, String bare, @Nullable Object value) {
    boolean stays =
        tidies && evidence.kind() == Kind.TEXT && value != null && !written(value).equals(bare);
    put(row, stays ? bare : value);
  }

  private static String written(Object value) {
    return value instanceof Rec || value instanceof Seq
        ? JsonWriter.text(value)
        : Texts.inFile(value);
  }

  private void putNumber(int row, @Nullable Object value) {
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
