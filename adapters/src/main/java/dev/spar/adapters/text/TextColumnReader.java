package dev.spar.adapters.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.adapters.table.SpelledDate;
import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.DecimalColumn;
import dev.spar.core.data.Decimals;
import dev.spar.core.data.InstantColumn;
import dev.spar.core.data.Instants;
import dev.spar.core.data.ObjectColumn;
import dev.spar.core.data.Swar;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.value.Formats;
import dev.spar.core.value.NullWords;
import dev.spar.core.value.Spaces;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns the fields of one column of a morsel into a {@link Column}. Runs of values in a usual
 * spelling go through the loops of {@link WordParsers} and {@link TextPool}; a subclass says which
 * of those apply, and reads each value that they decline.
 */
abstract sealed class TextColumnReader implements TextPool.Filter
    permits InferringReader, DeclaredReader, LineReader {
  private static final int EXCERPT_LENGTH = 60;

  final FieldRanges cells;
  final TextDialect dialect;
  final NullWords nullWords;

  /** Asked only for an instant, since finding it loads the zone database. */
  final Supplier<ZoneId> zone;

  final SpelledDate spelled;
  private final int longestWord;

  /** The fast loops would take such a null word for a value. */
  private final boolean hasNumericNulls;

  private final byte[] tags;
  private long @Nullable [] words;
  private @Nullable TextPool pool;
  private byte @Nullable [] scales;
  private @Nullable Object @Nullable [] boxes;
  private int types;
  private boolean startOver;
  private boolean surveys;

  TypeEvidence evidence;

  /** The row whose value last changed how the column is read, or -1. */
  int decisiveRow = -1;

  @Nullable ParseFault flaw;

  /** The rows to drop. */
  final BitSet misfits = new BitSet(0);

  TextColumnReader(
      FieldRanges cells,
      TextDialect dialect,
      NullWords nullWords,
      Supplier<ZoneId> zone,
      TypeEvidence known) {
    this.zone = zone;
    this.cells = cells;
    this.dialect = dialect;
    this.nullWords = nullWords;
    evidence = known;
    spelled = new SpelledDate(dialect.rules().tidies());
    tags = new byte[cells.count];
    hasNumericNulls = nullWords.hasNumeric();
    longestWord = Math.max("Infinity".length(), nullWords.longest());
  }

  /** Reads a run of rows by any fast loop, and returns the first row not read. */
  abstract int readRun(int row);

  /** Reads one value that is not null. The text is trimmed. */
  abstract void readValue(int row, String bare, boolean literal);

  /** Reads a field of CSV that is quoted, and empty, padded or a null word; or declines it. */
  boolean tryReadQuoted(int row, String text) {
    return false;
  }

  /** Whether a trimmed text is null whatever the other values are. */
  boolean isNull(String bare) {
    return nullWords.contains(bare);
  }

  /** Adds to the evidence what the values show, and makes no column of them. */
  final void survey() {
    surveys = true;
    words = MorselBuffers.ofThisThread().words(cells.count);
    readAll();
  }

  final Column read() {
    readAll();
    return build();
  }

  private void readAll() {
    for (int row = 0; row < cells.count; ) {
      int next = hasNumericNulls ? row : readRun(row);
      row = next > row ? next : readOdd(row);
      if (startOver) {
        startOver = false;
        row = 0;
        types = 0;
        pool = null;
        boxes = null;
        flaw = null;
        misfits.clear();
      }
    }
  }

  private int readOdd(int row) {
    boolean literal = cells.markedStart(row) < 0;
    if (!literal && isQuoted(row)) {
      String whole = Encodings.decode(cells.bytes, cells.start(row), cells.end(row), UTF_8);
      if (whole != null && nullWords.wouldHide(whole) && tryReadQuoted(row, whole)) {
        return row + 1;
      }
    }
    if (!literal && dialect.trims()) {
      int length = cells.end(row) - cells.start(row);
      cells.trim(row);
      if (cells.end(row) - cells.start(row) < length) {
        return row;
      }
    }
    if (!literal && cells.start(row) == cells.end(row)) {
      put(row, null);
      return row + 1;
    }
    String text = Encodings.decode(cells.bytes, cells.start(row), cells.end(row), UTF_8);
    if (text == null) {
      flaw = ParseFault.earlier(flaw, ParseFault.undecodable(cells.position(row)));
      put(row, null);
    } else if (!literal && isNull(Spaces.trim(text))) {
      put(row, null);
    } else {
      readValue(row, Spaces.trim(text), literal);
    }
    return row + 1;
  }

  /** Any other field comes straight after a separator or a line end. */
  private boolean isQuoted(int row) {
    int start = cells.start(row);
    return dialect.doubleQuotes() == TextDialect.Quoting.CSV
        && start > 0
        && cells.bytes[start - 1] == '"';
  }

  /** Whether a field needs no trimming and is no null word, nor any other word with a meaning. */
  final boolean isOrdinary(byte[] bytes, int start, int end) {
    if (start == end
        || Spaces.atStart(bytes, start, end) > 0
        || Spaces.atEnd(bytes, start, end) > 0) {
      return false;
    }
    return end - start > longestWord || !mayBeWord(bytes[start], end - start);
  }

  private boolean mayBeWord(byte first, int length) {
    return nullWords.mayContain(first, length)
        || (first == 't' && length == "true".length())
        || (first == 'f' && length == "false".length())
        || (first == 'N' && length == "NaN".length())
        || (first == 'I' && length == "Infinity".length());
  }

  final void observe(int row, TypeEvidence shown) {
    if (!evidence.includes(shown)) {
      TypeEvidence more = evidence.and(shown);
      startOver |= !evidence.survives(more);
      if (startOver || evidence.kind() != more.kind()) {
        decisiveRow = row;
      }
      evidence = more;
    }
  }

  final long[] words() {
    if (words == null) {
      words = new long[cells.count];
    }
    return words;
  }

  private byte[] scales() {
    if (scales == null) {
      scales = new byte[cells.count];
    }
    return scales;
  }

  private TextPool pool() {
    if (pool == null) {
      pool = new TextPool(cells);
    }
    return pool;
  }

  /** Gives a run that a loop has read its type, and returns the run's end. */
  final int tag(int from, int to, Type type) {
    if (to > from) {
      Arrays.fill(tags, from, to, type.tag());
      types |= type.bit();
    }
    return to;
  }

  final int readStrings(int row) {
    int next = row;
    while (surveys
        && next < cells.count
        && startsWithLetter(next)
        && isString(cells.bytes, cells.start(next), cells.end(next))) {
      next++;
    }
    if (next > row) {
      return next; // Words are told from other values faster than they are pooled.
    }
    return tag(row, pool().addAll(row, this), Type.STRING);
  }

  private boolean startsWithLetter(int row) {
    return cells.markedStart(row) >= 0 && isLetter(cells.bytes[cells.start(row)]);
  }

  static boolean isLetter(byte first) {
    return first < 0 || ((first | 0x20) >= 'a' && (first | 0x20) <= 'z');
  }

  /** Dates, times or datetimes in the default formats. */
  final int readTemporals(int row, Type type) {
    if (!Formats.areDefault()) {
      return row;
    } else if (type == Type.DATE) {
      return tag(row, WordParsers.dates(cells, row, words()), type);
    } else if (type == Type.TIME) {
      return tag(row, WordParsers.times(cells, row, words()), type);
    }
    return tag(row, WordParsers.datetimes(cells, row, words()), type);
  }

  final void putWord(int row, Type type, long word) {
    words()[row] = word;
    tag(row, row + 1, type);
  }

  /** A string stands for the field's own text. */
  final void put(int row, @Nullable Object value) {
    Type type = Type.of(value);
    if (type == Type.STRING) {
      pool().add(row);
    } else if (value instanceof ZonedDateTime instant) {
      words()[row] = Instants.micros(instant);
    } else if (value instanceof BigDecimal exact && Decimals.fits(exact)) {
      words()[row] = Decimals.unscaled(exact);
      scales()[row] = (byte) exact.scale();
    } else if (!type.isWord()) {
      boxes = boxes == null ? new Object[cells.count] : boxes;
      boxes[row] = value;
    } else if (value != null || words != null) {
      words()[row] = type.word(value);
    }
    tag(row, row + 1, type);
  }

  final void reject(int row, String bare, String problem, String hint) {
    if (flaw == null) {
      String shown =
          bare.length() <= EXCERPT_LENGTH ? bare : bare.substring(0, EXCERPT_LENGTH) + "...";
      flaw = ParseFault.badData(cells.position(row), "\"" + shown + "\" " + problem, hint);
    }
    put(row, null);
  }

  final void rejectAmbiguousMark(int row, String bare) {
    boolean comma = bare.indexOf(',') >= 0;
    reject(
        row,
        bare,
        "is ambiguous: the " + (comma ? "comma" : "point") + " may mark decimals or thousands",
        "State the locale of its numbers, as in file(name).locale(\"de\") or locale(\"en\").");
  }

  final int readFloats(int row, boolean integersToo, boolean paddedToo) {
    if (!readsPoints()) {
      boolean isSettled =
          evidence.kind() == TypeEvidence.Kind.NUMBERS
              && evidence.includes(TypeEvidence.DECIMAL_COMMA);
      return isSettled
          ? tag(
              row,
              WordParsers.floats(
                  cells, row, words(), ',', integersToo, evidence.hasSureMark(), paddedToo),
              Type.FLOAT)
          : row;
    }
    int next =
        WordParsers.floats(
            cells, row, words(), '.', integersToo, !dialect.mayGroupByPoints(), paddedToo);
    return tag(row, observePoints(row, next), Type.FLOAT);
  }

  final int readDecimals(int row) {
    int next =
        readsPoints()
            ? WordParsers.decimals(cells, row, words(), scales(), !dialect.mayGroupByPoints())
            : row;
    return tag(row, observePoints(row, next), Type.DECIMAL);
  }

  private boolean readsPoints() {
    return !evidence.hasDecimalComma() && dialect.rules().decimalMark() != ',';
  }

  /** Notes what a run of plain numbers shows about the decimal mark, and returns its end. */
  private int observePoints(int from, int to) {
    byte[] bytes = cells.bytes;
    boolean mayGroup = false;
    for (int row = from; row < to && evidence.mayHaveDecimalComma(); row++) {
      int start = cells.start(row) + (bytes[cells.start(row)] == '-' ? 1 : 0);
      int end = cells.end(row);
      if (end - start >= "1.250".length()
          && end - start <= "125.000".length()
          && bytes[end - 4] == '.'
          && bytes[start] != '0') {
        mayGroup = true;
      } else if (Swar.indexOf(bytes, start, end, '.') < end) {
        observe(row, TypeEvidence.DECIMAL_POINT);
      }
    }
    observe(from, mayGroup ? TypeEvidence.EITHER_POINT : TypeEvidence.NONE);
    return to;
  }

  /** A column that has no value but null. */
  Column nulls(int count) {
    return count == 0 ? Column.empty() : Column.nulls(count);
  }

  /** The words under a column of decimals or of instants. */
  private WordColumn physical() {
    boolean hasNulls = (types & Type.NULL.bit()) != 0;
    for (int row = 0; hasNulls && row < tags.length; row++) {
      tags[row] = tags[row] == Type.NULL.tag() ? tags[row] : Type.LONG.tag();
    }
    return new WordColumn(Type.LONG, words(), cells.count, hasNulls ? tags : null);
  }

  private Column decimals() {
    byte[] own = scales();
    int seen = 0;
    for (int row = 0; row < own.length; row++) {
      seen |= tags[row] == Type.NULL.tag() ? 0 : 1 << own[row];
    }
    if (Integer.bitCount(seen) == 1) {
      return DecimalColumn.of(physical(), Integer.numberOfTrailingZeros(seen));
    }
    ColumnBuilder mixed = new ColumnBuilder(own.length);
    for (int row = 0; row < own.length; row++) {
      if (tags[row] == Type.NULL.tag()) {
        mixed.add(null);
      } else {
        mixed.addDecimal(words()[row], own[row]);
      }
    }
    return mixed.build();
  }

  private Column build() {
    int count = cells.count;
    int present = types & ~Type.NULL.bit();
    if (present == 0) {
      return nulls(count);
    } else if (present == Type.INSTANT.bit()) {
      return new InstantColumn(physical(), zone.get());
    } else if (present == Type.DECIMAL.bit() && boxes == null) {
      return decimals();
    } else if (types < Type.INSTANT.bit()) {
      boolean uniform = Integer.bitCount(types) == 1;
      Type last = Type.ofTag(31 - Integer.numberOfLeadingZeros(types | 1));
      return new WordColumn(last, words(), count, uniform ? null : tags);
    }
    CodedColumn strings = pool().build(tags, types == Type.STRING.bit());
    int undecodable = TextPool.firstUndecodable(strings);
    if (undecodable >= 0) {
      flaw = ParseFault.earlier(flaw, ParseFault.undecodable(cells.position(undecodable)));
    }
    if ((types & ~Type.NULL.bit()) == Type.STRING.bit()) {
      return strings;
    }
    @Nullable Object[] values = boxes == null ? new Object[count] : boxes;
    for (int row = 0; row < count; row++) {
      Type type = Type.ofTag(tags[row]);
      if (type == Type.STRING || type.isWord()) {
        values[row] = type == Type.STRING ? strings.get(row) : type.box(words()[row]);
      } else if (type == Type.INSTANT) {
        values[row] = Instants.of(words()[row], zone.get());
      } else if (type == Type.DECIMAL && values[row] == null) {
        values[row] = BigDecimal.valueOf(words()[row], scales()[row]);
      }
    }
    return new ObjectColumn(values, count);
  }
}
