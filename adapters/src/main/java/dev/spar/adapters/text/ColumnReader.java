package dev.spar.adapters.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.ObjectColumn;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.value.Formats;
import dev.spar.core.value.NullWords;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Turns the fields of one column of a morsel into a {@link Column}. Runs of values in a usual
 * spelling go through the loops of {@link WordParsers} and {@link TextPool}; a subclass says which
 * of those apply, and reads each value that they decline.
 */
abstract sealed class ColumnReader implements TextPool.Filter
    permits InferringReader, DeclaredReader, LineReader {
  private static final int EXCERPT_LENGTH = 60;

  final Cells cells;
  final Dialect dialect;
  final NullWords nullWords;
  final SpelledDate spelled = new SpelledDate();
  private final int longestWord;

  /**
   * Whether a null word is like -999 or 1900-01-01, which the fast loops would take for a value.
   */
  private final boolean hasNumericNulls;

  private final byte[] tags;
  private long @Nullable [] words;
  private @Nullable TextPool pool;
  private @Nullable Object @Nullable [] boxes;
  private int types;
  private boolean startOver;

  Evidence evidence;

  /** The row whose value last changed how the column is read, or -1. */
  int decisiveRow = -1;

  @Nullable Flaw flaw;

  /** The rows to drop. */
  final BitSet misfits = new BitSet(0);

  ColumnReader(Cells cells, Dialect dialect, NullWords nullWords, Evidence known) {
    this.cells = cells;
    this.dialect = dialect;
    this.nullWords = nullWords;
    evidence = known;
    tags = new byte[cells.count];
    int longest = "Infinity".length();
    boolean numeric = false;
    for (String word : nullWords.words()) {
      longest = Math.max(longest, word.getBytes(UTF_8).length);
      numeric |= Character.isDigit(word.charAt(word.startsWith("-") ? word.length() - 1 : 0));
    }
    hasNumericNulls = numeric;
    longestWord = longest;
  }

  /** Reads a run of rows by any fast loop, and returns the first row not read. */
  abstract int readRun(int row);

  /** Reads one value that is not null. The text is trimmed. */
  abstract void readValue(int row, String bare, boolean literal);

  /** Whether the new evidence calls for the rows read so far to be read again. */
  boolean changesReading(Evidence more) {
    return !evidence.readsLike(more);
  }

  Column read() {
    for (int row = 0; row < cells.count; ) {
      int next = hasNumericNulls ? row : readRun(row);
      row = next > row ? next : readOdd(row);
      if (startOver) {
        startOver = false;
        row = 0;
        types = 0;
        pool = null;
        flaw = null;
        misfits.clear();
      }
    }
    return build();
  }

  private int readOdd(int row) {
    boolean literal = cells.markedStart(row) < 0;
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
      flaw = Flaw.earlier(flaw, Flaw.undecodable(cells.position(row)));
      put(row, null);
    } else if (!literal && nullWords.contains(text.trim())) {
      put(row, null);
    } else {
      readValue(row, text.trim(), literal);
    }
    return row + 1;
  }

  /** Whether a field needs no trimming and is no null word, nor any other word with a meaning. */
  final boolean isOrdinary(byte[] bytes, int start, int end) {
    if (start == end || Cells.isSpace(bytes[start]) || Cells.isSpace(bytes[end - 1])) {
      return false;
    }
    return end - start > longestWord || !mayBeWord(bytes[start], end - start);
  }

  private boolean mayBeWord(byte first, int length) {
    for (String word : nullWords.words()) {
      char initial = word.charAt(0);
      if (initial < 128
          ? (initial | 0x20) == (first | 0x20) && word.length() == length
          : first < 0) {
        return true;
      }
    }
    return (first == 't' && length == "true".length())
        || (first == 'f' && length == "false".length())
        || (first == 'N' && length == "NaN".length())
        || (first == 'I' && length == "Infinity".length());
  }

  final void observe(int row, Evidence shown) {
    if (!evidence.includes(shown)) {
      Evidence more = evidence.and(shown);
      startOver |= changesReading(more);
      decisiveRow = evidence.readsLike(more) ? decisiveRow : row;
      evidence = more;
    }
  }

  final long[] words() {
    if (words == null) {
      words = new long[cells.count];
    }
    return words;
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
    return tag(row, pool().addAll(row, this), Type.STRING);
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
      flaw = Flaw.badData(cells.position(row), "\"" + shown + "\" " + problem, hint);
    }
    put(row, null);
  }

  final void rejectAmbiguousMark(int row, String bare) {
    boolean comma = bare.indexOf(',') >= 0;
    reject(
        row,
        bare,
        "is ambiguous: the " + (comma ? "comma" : "point") + " may mark decimals or thousands",
        (comma ? "Declare" : "For decimals, give the separator \";\" as an argument. Else declare")
            + " the field as a string, and convert it yourself.");
  }

  /** Reads a run of floats, unless each must be looked at for a point that marks thousands. */
  final int readFloats(int row, boolean integersToo) {
    return dialect.mayGroupByPoints()
        ? row
        : tag(row, WordParsers.floats(cells, row, words(), integersToo), Type.FLOAT);
  }

  private Column build() {
    int count = cells.count;
    if (types < Type.DECIMAL.bit()) {
      boolean uniform = Integer.bitCount(types) == 1 && types != Type.NULL.bit();
      Type last = Type.ofTag(31 - Integer.numberOfLeadingZeros(types | 1));
      return count == 0
          ? Column.empty()
          : new WordColumn(last, words(), count, uniform ? null : tags);
    }
    CodedColumn strings = pool().build(tags, types == Type.STRING.bit());
    int undecodable = TextPool.firstUndecodable(strings);
    if (undecodable >= 0) {
      flaw = Flaw.earlier(flaw, Flaw.undecodable(cells.position(undecodable)));
    }
    if ((types & ~Type.NULL.bit()) == Type.STRING.bit()) {
      return strings;
    }
    @Nullable Object[] values = boxes == null ? new Object[count] : boxes;
    for (int row = 0; row < count; row++) {
      Type type = Type.ofTag(tags[row]);
      if (type == Type.STRING || type.isWord()) {
        values[row] = type == Type.STRING ? strings.get(row) : type.box(words()[row]);
      }
    }
    return new ObjectColumn(values, count);
  }
}
