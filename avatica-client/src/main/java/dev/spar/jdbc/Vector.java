package dev.spar.jdbc;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One column of a block. Each value has its own kind, since SPL's columns may mix them. A float is
 * held as its bits, and dates and times as microseconds since 1970: UTC for an instant, or else on
 * the wall clock.
 */
public final class Vector {
  final byte[] kinds;
  final long[] words;

  /** The scale of each {@link Kind#SCALED} value, and the offset in seconds of each instant. */
  int @Nullable [] qualifiers;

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

  /** An instant with its offset in seconds, or a decimal's digits with its scale. */
  public void setWord(int row, Kind kind, long word, int qualifier) {
    if (qualifiers == null) {
      qualifiers = new int[kinds.length];
    }
    setWord(row, kind, word);
    qualifiers[row] = qualifier;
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

  private int qualifier(int row) {
    return qualifiers == null ? 0 : qualifiers[row];
  }

  /** The microseconds that the clock shows for a date or time of any kind. */
  public long wallClock(int row) {
    return words[row] + (kind(row) == Kind.INSTANT ? qualifier(row) * WallClock.SECOND : 0);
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
      case INSTANT ->
          WallClock.datetime(wallClock(row)).atOffset(ZoneOffset.ofTotalSeconds(qualifier(row)));
      case SCALED -> BigDecimal.valueOf(word, qualifier(row));
      case DECIMAL, STRING, BLOB -> object(row);
      case OTHER -> throw Failures.of(Failures.BAD_VALUE, String.valueOf(object(row)));
    };
  }

  public @Nullable String text(int row) throws SQLException {
    Object value = get(row);
    return value == null ? null : Conversions.text(value);
  }
}
