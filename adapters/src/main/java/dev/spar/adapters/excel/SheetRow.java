package dev.spar.adapters.excel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.adapters.table.RawRow;
import dev.spar.adapters.text.CellColumn;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Instants;
import dev.spar.core.data.ScalarsBuilder;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Spaces;
import dev.spar.core.value.Texts;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The cells of one row, unboxed. */
final class SheetRow {
  /** Marks a formula that was saved without its result. */
  private static final Type UNCOMPUTED = Type.OTHER;

  /** The word of a text that stands for an error. */
  private static final long ERROR = 1;

  /** Counted from 0. */
  final int index;

  private byte[] tags;
  private long[] words;
  private byte[][] texts;
  private int width;

  /** The zone of its instants, if it has any. */
  private ZoneId zone = ZoneOffset.UTC;

  SheetRow(int index, int capacity) {
    this.index = index;
    tags = new byte[capacity];
    words = new long[capacity];
    texts = new byte[capacity][];
  }

  /** Up to its last cell, which may be empty. */
  int width() {
    return width;
  }

  /** Up to its last cell that holds anything. */
  int filledWidth() {
    int filled = width;
    while (filled > 0 && tags[filled - 1] == Type.NULL.tag()) {
      filled--;
    }
    return filled;
  }

  void set(int column, Type type, long word) {
    if (column >= tags.length) {
      tags = Arrays.copyOf(tags, 2 * column + 1);
      words = Arrays.copyOf(words, tags.length);
      texts = Arrays.copyOf(texts, tags.length);
    }
    tags[column] = type.tag();
    words[column] = word;
    width = Math.max(width, column + 1);
  }

  void setText(int column, byte[] utf8) {
    set(column, Type.STRING, 0);
    texts[column] = utf8;
  }

  void setNumber(int column, double number, NumberStyle style, boolean from1904) {
    long whole = (long) number;
    if (style.isTemporal(number, from1904)) {
      set(column, style.typeOf(number), style.word(number, from1904));
    } else if ((double) whole == number && Math.abs(number) < 0x1p63) {
      set(column, (int) whole == whole ? Type.INT : Type.LONG, whole);
    } else {
      set(column, Type.FLOAT, Double.doubleToRawLongBits(number));
    }
  }

  void setTemporal(int column, Object value) {
    if (value instanceof ZonedDateTime instant) {
      zone = instant.getZone();
      set(column, Type.INSTANT, Instants.micros(instant));
    } else {
      set(column, Type.of(value), Temporals.micros(value));
    }
  }

  void setUncomputed(int column) {
    set(column, UNCOMPUTED, 0);
  }

  /** An error such as {@code #REF!} is its text, to which no rule for text applies. */
  void setError(int column, byte[] utf8) {
    setText(column, utf8);
    words[column] = ERROR;
  }

  /** Gives a cell the value that another row has in the same column. */
  void copyFrom(SheetRow other, int column) {
    if (other.typeAt(column) != Type.NULL) {
      set(column, other.typeAt(column), other.words[column]);
      texts[column] = other.texts[column];
      zone = other.typeAt(column) == Type.INSTANT ? other.zone : zone;
    }
  }

  /** Trims each text, and empties the cell if nothing is left. */
  void trim() {
    for (int column = 0; column < width; column++) {
      byte[] text = texts[column];
      if (typeAt(column) == Type.STRING && mayBePadded(text)) {
        texts[column] = Spaces.trim(new String(text, UTF_8).strip()).getBytes(UTF_8);
        set(column, texts[column].length == 0 ? Type.NULL : Type.STRING, words[column]);
      }
    }
  }

  private static boolean mayBePadded(byte[] text) {
    return text.length == 0 || text[0] <= ' ' || text[text.length - 1] <= ' ';
  }

  /** Whether a cell holds more than spaces. */
  boolean fills(int column) {
    Type type = typeAt(column);
    return type != Type.NULL
        && (type != Type.STRING
            || !mayBePadded(texts[column])
            || !Spaces.trim(new String(texts[column], UTF_8)).isBlank());
  }

  /** The last cell that holds more than spaces, or -1. */
  int lastFilled() {
    int column = width - 1;
    while (column >= 0 && !fills(column)) {
      column--;
    }
    return column;
  }

  /** Whether a cell holds the same text as in another row. */
  boolean hasTextOf(SheetRow other, int column) {
    return typeAt(column) == Type.STRING && Arrays.equals(texts[column], other.texts[column]);
  }

  RawRow raw() {
    return new RawRow(
        index, width, this::fills, column -> typeAt(column) == UNCOMPUTED ? 0 : get(column));
  }

  /** Its first cells as the names of fields. */
  List<String> names(int count) {
    List<String> names = new ArrayList<>(count);
    for (int column = 0; column < count; column++) {
      Object title = get(column);
      names.add(title == null || title.equals("") ? "_" + (column + 1) : Texts.of(title));
    }
    return names;
  }

  /** Adds a cell of a trimmed row, whose text is yet to be typed. */
  void copyTo(CellColumn.Part cells, int column) {
    if (typeAt(column) == Type.STRING && words[column] != ERROR) {
      cells.addText(texts[column]);
    } else {
      copyTo(cells.values, column);
    }
  }

  @Nullable Object get(int column) {
    Type type = knownTypeAt(column);
    return type == Type.STRING
        ? new String(texts[column], UTF_8)
        : type == Type.INSTANT
            ? Instants.of(words[column], zone)
            : type == Type.NULL ? null : type.box(words[column]);
  }

  /** The values from one column up to another. */
  Seq values(int from, int to) {
    ColumnBuilder values = new ColumnBuilder(to - from);
    for (int column = from; column < to; column++) {
      values.add(get(column));
    }
    return new Seq(values.build());
  }

  void copyTo(ScalarsBuilder values, int column) {
    Type type = knownTypeAt(column);
    if (type == Type.STRING) {
      values.addText(texts[column], 0, texts[column].length);
    } else if (type == Type.INSTANT) {
      values.add(get(column));
    } else {
      values.addWord(type, type == Type.NULL ? 0 : words[column]);
    }
  }

  private Type typeAt(int column) {
    return column < width ? Type.ofTag(tags[column]) : Type.NULL;
  }

  private Type knownTypeAt(int column) {
    Type type = typeAt(column);
    if (type == UNCOMPUTED) {
      throw new SplException(
              ErrorCode.BAD_DATA,
              "the formula in the sheet's cell " + new CellName(index, column) + " has no result")
          .hint("The program that wrote the file did not compute it: save the file from Excel.");
    }
    return type;
  }
}
