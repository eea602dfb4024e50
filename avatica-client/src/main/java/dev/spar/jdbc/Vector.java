package dev.spar.jdbc;

import java.sql.SQLException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One column of a block. Each value has its own kind, since SPL's columns may mix them. A float is
 * held as its bits, and dates and times as wall-clock microseconds since 1970.
 */
public final class Vector {
  final byte[] kinds;
  final long[] words;
  private @Nullable Object @Nullable [] objects;

  /** That many nulls. */
  public Vector(int rows) {
    this(Kind.NULL, new long[rows]);
  }

  /** Values of one kind. It keeps the array. */
  public Vector(Kind kind, long[] words) {
    this.words = words;
    kinds = new byte[words.length];
    Arrays.fill(kinds, (byte) kind.ordinal());
  }

  public void setWord(int row, Kind kind, long word) {
    kinds[row] = (byte) kind.ordinal();
    words[row] = word;
  }

  public void setObject(int row, Kind kind, @Nullable Object value) {
    if (objects == null) {
      objects = new Object[kinds.length];
    }
    kinds[row] = (byte) kind.ordinal();
    objects[row] = value;
  }

  public Kind kind(int row) {
    return Kind.of(kinds[row]);
  }

  public long word(int row) {
    return words[row];
  }

  @Nullable Object object(int row) {
    return objects == null ? null : objects[row];
  }

  /** The value, with dates and times as {@code java.time} has them. */
  public @Nullable Object get(int row) throws SQLException {
    long word = words[row];
    return switch (kind(row)) {
      case NULL -> null;
      case BOOLEAN -> word != 0;
      case INT -> (Object) (int) word;
      case LONG -> (Object) word;
      case FLOAT -> (Object) Double.longBitsToDouble(word);
      case DATE -> WallClock.date(word);
      case TIME -> WallClock.time(word);
      case DATETIME -> WallClock.datetime(word);
      case DECIMAL, STRING, BLOB -> object(row);
      case OTHER -> throw Failures.of(Failures.BAD_VALUE, String.valueOf(object(row)));
    };
  }

  public @Nullable String text(int row) throws SQLException {
    Object value = get(row);
    return value == null ? null : Conversions.text(value);
  }
}
