package dev.spar.core.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Collects values whose types are not known beforehand, such as the cells of a sheet's column,
 * boxing neither words nor text unless the two are mixed.
 */
public final class ScalarsBuilder {

  private byte[] tags = new byte[2];
  private long[] words = new long[2];
  private int size;
  private int types;
  private @Nullable StringsBuilder strings;
  private boolean interning = true;
  private @Nullable List<Object> boxed;

  public int size() {
    return size;
  }

  public boolean isAllNull() {
    return (types & ~Type.NULL.bit()) == 0;
  }

  public void addNull() {
    addWord(Type.NULL, 0);
  }

  /** See {@link Type#word}. */
  public void addWord(Type type, long word) {
    if (size == words.length) {
      words = Arrays.copyOf(words, Column.grownCapacity(size));
      tags = Arrays.copyOf(tags, words.length);
    }
    types |= type.bit();
    tags[size] = type.tag();
    words[size++] = word;
  }

  /** The bytes must be valid UTF-8. */
  public void addText(byte[] utf8, int from, int to) {
    if (strings == null) {
      strings = new StringsBuilder(2, to - from);
    }
    if (interning) {
      int code = strings.intern(utf8, from, to);
      interning = code < Thresholds.DICTIONARY_TRIAL || code < size / 2;
      addWord(Type.STRING, code);
    } else {
      addWord(Type.STRING, strings.add(utf8, from, to));
    }
  }

  public void add(@Nullable Object value) {
    Type type = Type.of(value);
    if (value == null || type.isWord()) {
      addWord(type, type.word(value));
    } else if (value instanceof String text) {
      byte[] utf8 = text.getBytes(UTF_8);
      addText(utf8, 0, utf8.length);
    } else {
      boxed = boxed == null ? new ArrayList<>() : boxed;
      addWord(Type.OTHER, boxed.size());
      boxed.add(value);
    }
  }

  /** The builder must not be used afterwards. */
  public Column build() {
    if (strings == null && boxed == null) {
      Type first = Type.ofTag(tags[0]);
      return new WordColumn(first, words, size, isAll(first) || size == 0 ? null : tags);
    }
    Strings pool = strings == null ? null : strings.build();
    if (pool != null && (types & ~Type.NULL.bit()) == Type.STRING.bit()) {
      int[] codes = new int[size];
      for (int i = 0; i < size; i++) {
        codes[i] = tags[i] == 0 ? -1 : (int) words[i];
      }
      return new CodedColumn(pool, codes, size, !isAll(Type.STRING));
    }
    ColumnBuilder values = new ColumnBuilder(size);
    for (int i = 0; i < size; i++) {
      Type type = Type.ofTag(tags[i]);
      if (type == Type.STRING && pool != null) {
        values.add(pool.value((int) words[i]));
      } else if (type == Type.OTHER && boxed != null) {
        values.add(boxed.get((int) words[i]));
      } else {
        values.addWord(type, words[i]);
      }
    }
    return values.build();
  }

  private boolean isAll(Type type) {
    return type != Type.NULL && types == type.bit();
  }
}
