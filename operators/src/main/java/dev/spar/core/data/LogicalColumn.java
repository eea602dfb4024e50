package dev.spar.core.data;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Values that are integers underneath, whose meaning takes something more: a scale or a zone. It is
 * no {@link WordColumn}, so that code which knows nothing of it cannot take them for integers.
 */
public abstract sealed class LogicalColumn extends Column permits DecimalColumn, InstantColumn {
  WordColumn physical;

  LogicalColumn(WordColumn physical) {
    this.physical = physical;
    size = physical.size;
  }

  /**
   * The integers and nulls underneath, for reading only. They are equal and ordered as the values
   * are, within this column and among those that {@link #comparesWith} it.
   */
  public final WordColumn physical() {
    return physical;
  }

  /** Whether the integers under another column mean what these do. */
  public abstract boolean comparesWith(Column other);

  @Override
  public final boolean isNull(int index) {
    return physical.isNull(index);
  }

  final int nullBit() {
    return physical.types() & Type.NULL.bit();
  }

  /** Writes an integer, or for {@link Type#NULL} a 0. */
  final void writePhysical(int index, Type type, long word) {
    physical = (WordColumn) physical.writable();
    physical.writeWord(index, type, word);
    size = physical.size;
  }

  final Column writeBoxed(int index, @Nullable Object value) {
    return (size == 0 && !(value instanceof BigDecimal)
            ? empty()
            : ObjectColumn.boxing(this, physical.words().length))
        .write(index, value);
  }

  @Override
  void move(int from, int to, int count) {
    physical = (WordColumn) physical.writable();
    physical.move(from, to, count);
  }

  @Override
  final void truncate(int newSize) {
    physical = (WordColumn) physical.writable();
    physical.truncate(newSize);
    size = newSize;
  }
}
