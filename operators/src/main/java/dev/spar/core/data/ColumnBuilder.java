package dev.spar.core.data;

import java.math.BigDecimal;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Collects values into the narrowest kind of column that holds them. */
public final class ColumnBuilder {
  private Column column;

  public ColumnBuilder() {
    this(8);
  }

  public ColumnBuilder(int capacity) {
    column = new WordColumn(Type.NULL, new long[capacity], 0, null);
  }

  public ColumnBuilder add(@Nullable Object value) {
    column = column.write(column.size, value);
    return this;
  }

  /** Adds a value without boxing it; see {@link Type#word}. */
  public void addWord(Type type, long word) {
    if (column instanceof WordColumn words) {
      words.writeWord(words.size, type, word);
    } else {
      add(type.box(word));
    }
  }

  /** Adds a decimal without boxing it. */
  public void addDecimal(long unscaled, int scale) {
    if (column instanceof DecimalColumn decimals && Decimals.isScale(scale)) {
      column = decimals.write(decimals.size, unscaled, scale);
    } else {
      add(BigDecimal.valueOf(unscaled, scale));
    }
  }

  /** Adds an instant, in microseconds since 1970 UTC, without boxing it. */
  public void addInstant(long micros, ZoneId zone) {
    if (column instanceof InstantColumn instants && instants.zone().equals(zone)) {
      instants.writePhysical(instants.size, Type.LONG, micros);
    } else {
      add(Instants.of(micros, zone));
    }
  }

  public void addFrom(Column source, int index) {
    if (source instanceof WordColumn words) {
      addWord(words.typeAt(index), words.words()[index]);
    } else if (source instanceof InstantColumn instants && !source.isNull(index)) {
      addInstant(instants.physical.words()[index], instants.zone());
    } else {
      add(source.get(index));
    }
  }

  public int size() {
    return column.size;
  }

  /** The builder must not be used afterwards. */
  public Column build() {
    return column;
  }
}
