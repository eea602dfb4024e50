package dev.spar.adapters.btx;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Strings;
import dev.spar.core.data.StringsBuilder;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.tuning.Thresholds;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Collects one field's values, whose types are known only as they come, without boxing them. */
final class ColumnFiller {

  private final boolean holdsInstants;
  private final ZoneId zone;
  private long[] words;

  /** Of decimals; it grows only for them. */
  private byte[] scales = {};

  private byte[] tags;
  private int size;
  private int types;
  private final StringsBuilder strings = new StringsBuilder();
  private boolean interning = true;
  private final List<Object> objects = new ArrayList<>();

  /**
   * @param zone in which its instants show
   */
  ColumnFiller(int capacity, boolean holdsInstants, ZoneId zone) {
    this.holdsInstants = holdsInstants;
    this.zone = zone;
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

  /** Whether the file says that the field's datetimes are instants. */
  boolean holdsInstants() {
    return holdsInstants;
  }

  void addDecimal(long unscaled, int scale) {
    addWord(Type.DECIMAL, unscaled);
    if (scales.length < size) {
      scales = Arrays.copyOf(scales, words.length);
    }
    scales[size - 1] = (byte) scale;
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
    if (Arrays.stream(Type.values()).allMatch(type -> type.isWord() || (types & type.bit()) == 0)) {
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
    ColumnBuilder values = new ColumnBuilder(size);
    for (int i = 0; i < size; i++) {
      Type type = Type.ofTag(tags[i]);
      switch (type) {
        case DECIMAL -> values.addDecimal(words[i], scales[i] & 0xFF);
        case INSTANT -> values.addInstant(words[i], zone);
        case STRING -> values.add(pool.value((int) words[i]));
        case OTHER -> values.add(objects.get((int) words[i]));
        default -> values.addWord(type, words[i]);
      }
    }
    return values.build();
  }
}
