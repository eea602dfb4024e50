package dev.spar.core.data;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decimals as longs at one common scale, so that they compare and add directly. Where values have
 * fewer places, as 1.5 beside 1.25, each row also notes its own scale. Integers may be among them.
 */
public final class DecimalColumn extends LogicalColumn {
  /** In place of a row's own scale: the value is a long. */
  public static final int LONG = -1;

  /** In place of a row's own scale: the value is an int. */
  public static final int INT = -2;

  private static final int INTEGERS = Type.INT.bit() | Type.LONG.bit();

  private int scale;
  private byte @Nullable [] ownScales;

  /** The {@link Type#bit}s of the integers that it may hold. */
  private int integers;

  private DecimalColumn(WordColumn unscaled, int scale, byte @Nullable [] ownScales, int integers) {
    super(unscaled);
    this.scale = scale;
    this.ownScales = ownScales;
    this.integers = integers;
  }

  /** Decimals of one scale, given their digits as integers and nulls, which it takes over. */
  public static Column of(WordColumn unscaled, int scale) {
    if (Decimals.isScale(scale)) {
      return new DecimalColumn(unscaled, scale, null, 0);
    }
    @Nullable Object[] values = new Object[unscaled.size];
    for (int i = 0; i < values.length; i++) {
      values[i] = unscaled.isNull(i) ? null : BigDecimal.valueOf(unscaled.words()[i], scale);
    }
    return new ObjectColumn(values, values.length);
  }

  /** Likewise, given the digits at the common scale and each row's {@link #ownScales own}. */
  public static Column of(WordColumn unscaled, int scale, byte @Nullable [] ownScales) {
    if (ownScales == null) {
      return of(unscaled, scale);
    }
    int seen = 0;
    for (int i = 0; i < unscaled.size; i++) {
      seen |= unscaled.isNull(i) ? 0 : 1 << (ownScales[i] - INT);
    }
    if ((seen & ~(1 << (scale - INT))) == 0) {
      return of(unscaled, scale);
    }
    int integers = ((seen & 1) != 0 ? Type.INT.bit() : 0) | ((seen & 2) != 0 ? Type.LONG.bit() : 0);
    Column column = new DecimalColumn(unscaled, scale, ownScales, integers);
    return seen >>> -INT == 0 ? Column.of(column.toArray()) : column;
  }

  /** The same values, ready to take decimals; null unless they are all numbers that it can hold. */
  static @Nullable DecimalColumn widening(Column column) {
    if (column instanceof DecimalColumn decimals) {
      return decimals;
    }
    if (!(column instanceof WordColumn words)
        || (column.size > 0 && (column.types() & ~(INTEGERS | Type.NULL.bit())) != 0)) {
      return null;
    }
    int integers = column.size == 0 ? 0 : column.types() & INTEGERS;
    byte[] ownScales = integers == 0 ? null : new byte[column.size];
    for (int i = 0; ownScales != null && i < column.size; i++) {
      ownScales[i] = (byte) (words.typeAt(i) == Type.INT ? INT : LONG);
    }
    return new DecimalColumn(words.asLongs(), 0, ownScales, integers);
  }

  /** The parts end to end; null if any is of another kind, or overflows at the common scale. */
  static @Nullable Column concat(List<Column> parts, int total) {
    List<DecimalColumn> decimals = new ArrayList<>();
    int scale = 0;
    for (Column part : parts) {
      DecimalColumn numbers = widening(part);
      if (numbers == null) {
        return null;
      }
      decimals.add(numbers);
      scale = Math.max(scale, numbers.scale);
    }
    List<Column> digits = new ArrayList<>();
    byte[] ownScales = null;
    int integers = 0;
    int at = 0;
    for (DecimalColumn part : decimals) {
      WordColumn shifted = part.physicalAt(scale);
      if (shifted == null) {
        return null;
      }
      digits.add(shifted);
      if (part.ownScales != null || (part.scale != scale && shifted.type() != Type.NULL)) {
        ownScales = ownScales == null ? filled(total, scale) : ownScales;
        byte[] own = part.ownScales == null ? filled(part.size, part.scale) : part.ownScales;
        System.arraycopy(own, 0, ownScales, at, part.size);
      }
      integers |= part.integers;
      at += part.size;
    }
    return new DecimalColumn(Columns.concatWords(digits, total), scale, ownScales, integers);
  }

  /** The number that digits at a common scale stand for, given its own scale. */
  public static Number box(long unscaled, int scale, int ownScale) {
    int places = Math.max(ownScale, 0);
    long digits = places == scale ? unscaled : unscaled / Decimals.power(scale - places);
    if (ownScale >= 0) {
      return BigDecimal.valueOf(digits, ownScale);
    }
    return ownScale == INT ? (Number) (int) digits : (Number) digits;
  }

  /** The scale of the {@link #physical} integers, from 0 to 18. */
  public int scale() {
    return scale;
  }

  /**
   * For reading only: each row's scale, {@link #INT} or {@link #LONG}, or anything for a null. Null
   * if all are decimals of the common scale.
   */
  public byte @Nullable [] ownScales() {
    return ownScales;
  }

  /** The scale that a value shows, or {@link #INT} or {@link #LONG}. */
  public int ownScale(int index) {
    byte[] own = ownScales;
    return own == null ? scale : own[index];
  }

  /** The {@link #physical} integers at a scale that is no lower; null if one overflows. */
  public @Nullable WordColumn physicalAt(int wider) {
    if (wider == scale) {
      return physical;
    }
    long[] words = physical.words();
    long[] shifted = new long[size];
    for (int i = 0; i < size; i++) {
      if (!Decimals.canShift(words[i], wider - scale)) {
        return null;
      }
      shifted[i] = words[i] * Decimals.power(wider - scale);
    }
    byte[] tags = physical.tags();
    return new WordColumn(
        Type.LONG, shifted, size, tags == null ? null : Arrays.copyOf(tags, size));
  }

  @Override
  public boolean comparesWith(Column other) {
    return other instanceof DecimalColumn decimals && decimals.scale == scale;
  }

  @Override
  public @Nullable Object get(int index) {
    return isNull(index) ? null : box(physical.words()[index], scale, ownScale(index));
  }

  @Override
  public int types() {
    return Type.DECIMAL.bit() | integers | nullBit();
  }

  @Override
  public Column gather(int[] indexes, int count) {
    WordColumn digits = (WordColumn) physical.gather(indexes, count);
    byte[] own = ownScales;
    byte[] picked = own == null ? null : new byte[count];
    for (int i = 0; own != null && picked != null && i < count; i++) {
      picked[i] = indexes[i] < 0 ? 0 : own[indexes[i]];
    }
    // The values picked from a mixture may well have one type.
    return integers != 0 ? of(digits, scale, picked) : new DecimalColumn(digits, scale, picked, 0);
  }

  @Override
  public long bytes() {
    return physical.bytes() + (ownScales == null ? 0 : ownScales.length);
  }

  @Override
  Column onSameArrays() {
    return new DecimalColumn((WordColumn) physical.onSameArrays(), scale, ownScales, integers);
  }

  @Override
  Column copy(int from, int to) {
    byte[] own = ownScales == null ? null : Arrays.copyOfRange(ownScales, from, to);
    return new DecimalColumn((WordColumn) physical.copy(from, to), scale, own, integers);
  }

  @Override
  Column write(int index, @Nullable Object value) {
    if (value == null) {
      writePhysical(index, Type.NULL, 0);
      noteScale(index, scale);
      return this;
    } else if (value instanceof BigDecimal exact && Decimals.fits(exact)) {
      return write(index, Decimals.unscaled(exact), exact.scale());
    } else if (size > 0 && (value instanceof Integer || value instanceof Long)) {
      return write(index, ((Number) value).longValue(), value instanceof Integer ? INT : LONG);
    }
    return writeBoxed(index, value);
  }

  /** Writes digits that are at their own scale. */
  Column write(int index, long unscaled, int ownScale) {
    int places = Math.max(ownScale, 0);
    if (places > scale ? !raiseScale(places) : !Decimals.canShift(unscaled, scale - places)) {
      return writeBoxed(index, box(unscaled, places, ownScale));
    }
    writePhysical(index, Type.LONG, unscaled * Decimals.power(scale - places));
    noteScale(index, ownScale);
    if (ownScale < 0) {
      integers |= (ownScale == INT ? Type.INT : Type.LONG).bit();
    }
    return this;
  }

  /** Takes new arrays, since a view may share the old ones. */
  private boolean raiseScale(int wider) {
    if (size > 0 && physical.type() != Type.NULL) {
      WordColumn shifted = physicalAt(wider);
      if (shifted == null) {
        return false;
      }
      physical = shifted;
      ownScales = ownScales == null ? filled(size, scale) : ownScales;
    }
    scale = wider;
    return true;
  }

  private void noteScale(int index, int ownScale) {
    byte[] own = ownScales;
    if (own == null && ownScale == scale) {
      return;
    }
    if (own == null || index == own.length) {
      int capacity = physical.words().length;
      own = own == null ? filled(capacity, scale) : Arrays.copyOf(own, capacity);
      ownScales = own;
    }
    own[index] = (byte) ownScale;
  }

  private static byte[] filled(int size, int scale) {
    byte[] scales = new byte[size];
    Arrays.fill(scales, (byte) scale);
    return scales;
  }

  @Override
  void move(int from, int to, int count) {
    super.move(from, to, count);
    if (ownScales != null) {
      System.arraycopy(ownScales, from, ownScales, to, count);
    }
  }
}
