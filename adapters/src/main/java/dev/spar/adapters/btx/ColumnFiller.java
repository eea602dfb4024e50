package dev.spar.adapters.btx;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.ObjectColumn;
import dev.spar.core.data.Strings;
import dev.spar.core.data.StringsBuilder;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects one field's values, whose types are known only as they come, without boxing them. */
final class ColumnFiller {

  private long[] words;
  private byte[] tags;
  private int size;
  private int types;
  private final StringsBuilder strings = new StringsBuilder();
  private boolean interning = true;
  private final List<Object> objects = new ArrayList<>();

  ColumnFiller(int capacity) {
    words = new long[capacity];
    tags = new byte[capacity];
  }

  void addWord(Type type, long word) {
    if (size == words.length) {
      words = Arrays.copyOf(words, 2 * size + 8);
      tags = Arrays.copyOf(tags, words.length);
    }
    types |= type.bit();
    tags[size] = type.tag();
    words[size++] = word;
  }

  void addText(byte[] utf8, int from, int to) {
    interning &=
        strings.size() < Thresholds.BTX_DICTIONARY_TRIAL || strings.size() < size * 9L / 10;
    addWord(Type.STRING, interning ? strings.intern(utf8, from, to) : strings.add(utf8, from, to));
  }

  void addObject(Object value) {
    addWord(Type.OTHER, objects.size());
    objects.add(value);
  }

  Column build() {
    if (objects.isEmpty() && strings.size() == 0) {
      boolean uniform = Integer.bitCount(types) == 1 && types != Type.NULL.bit();
      return size == 0
          ? Column.empty()
          : new WordColumn(Type.ofTag(tags[0]), words, size, uniform ? null : tags);
    }
    Strings pool = strings.build();
    if ((types & ~Type.NULL.bit()) == Type.STRING.bit()) {
      int[] codes = new int[size];
      for (int i = 0; i < size; i++) {
        codes[i] = tags[i] == 0 ? -1 : (int) words[i];
      }
      return new CodedColumn(pool, codes, size, types != Type.STRING.bit());
    }
    @Nullable Object[] values = new Object[size];
    for (int i = 0; i < size; i++) {
      Type type = Type.ofTag(tags[i]);
      int index = (int) words[i];
      values[i] =
          type.isWord()
              ? type.box(words[i])
              : type == Type.STRING ? pool.value(index) : objects.get(index);
    }
    return new ObjectColumn(values, size);
  }
}
