package dev.spar.core.data;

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

  public void addFrom(Column source, int index) {
    if (source instanceof WordColumn words) {
      addWord(words.typeAt(index), words.words()[index]);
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
