package dev.spar.core.data;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.tuning.Thresholds;
import java.util.Arrays;

/**
 * Collects {@link Strings}: each as it comes with {@link #add}, or each once with {@link #intern}.
 */
public final class StringsBuilder {
  static final int MAX_BYTES = Integer.MAX_VALUE - 16;

  private static final long MIX = 0x9E3779B97F4A7C15L;

  private byte[] bytes;
  private int[] offsets;
  private int size;
  private boolean distinct = true;

  /** Open addressing; a slot holds a hash in its high half and a code plus one in its low half. */
  private long[] slots = new long[16];

  public StringsBuilder() {
    this(8, 64);
  }

  public StringsBuilder(int strings, int totalBytes) {
    bytes = new byte[totalBytes];
    offsets = new int[strings + 1];
  }

  public int size() {
    return size;
  }

  public long bytesHeld() {
    return bytes.length + 4L * offsets.length + 8L * slots.length;
  }

  /** Makes room at once for this many more strings and bytes. */
  public void reserve(int strings, int totalBytes) {
    bytes = Arrays.copyOf(bytes, Math.max(bytes.length, offsets[size] + totalBytes));
    offsets = Arrays.copyOf(offsets, Math.max(offsets.length, size + strings + 1));
  }

  /** Appends a string and returns its code. After this, {@link #intern} must not be used. */
  public int add(byte[] utf8, int from, int to) {
    distinct = false;
    return append(utf8, from, to);
  }

  /** The code of the string, which is appended if it is new. */
  public int intern(byte[] utf8, int from, int to) {
    return intern(hash(utf8, from, to), utf8, from, to);
  }

  private int intern(int hash, byte[] utf8, int from, int to) {
    int slot = probe(hash, utf8, from, to);
    if (slots[slot] != 0) {
      return (int) slots[slot] - 1;
    }
    int code = append(utf8, from, to);
    slots[slot] = (long) hash << 32 | (code + 1);
    if (2L * size > slots.length) {
      rehash();
    }
    return code;
  }

  /** The code of an interned string, or -1. Many threads may ask at once. */
  public int find(byte[] utf8, int from, int to) {
    return (int) slots[probe(hash(utf8, from, to), utf8, from, to)] - 1;
  }

  /**
   * Interns, or else just finds, the first {@code codes.length} of a column of coded strings; a
   * null gives -1. It goes a block at a time, first touching all that the block will read, so that
   * the cache misses of a large table overlap.
   */
  public void codesOf(CodedColumn texts, int[] codes, boolean interning) {
    Strings pool = (Strings) texts.pool();
    byte[] utf8 = pool.bytes();
    int[] hashes = new int[Thresholds.STRING_BLOCK];
    for (int from = 0; from < codes.length; from += Thresholds.STRING_BLOCK) {
      int count = Math.min(Thresholds.STRING_BLOCK, codes.length - from);
      if (texts.explicitCodes() != null) {
        pool.touch(texts.codes(), from, from + count, hashes);
      }
      for (int i = 0; i < count; i++) {
        int code = texts.code(from + i);
        hashes[i] = code < 0 ? 0 : hash(utf8, pool.start(code), pool.end(code));
      }
      if (size > Thresholds.CACHED_STRINGS) {
        touch(hashes, count, codes, from);
      }
      for (int i = 0; i < count; i++) {
        int code = texts.code(from + i);
        if (code < 0) {
          codes[from + i] = -1;
        } else if (interning) {
          codes[from + i] = intern(hashes[i], utf8, pool.start(code), pool.end(code));
        } else {
          codes[from + i] =
              (int) slots[probe(hashes[i], utf8, pool.start(code), pool.end(code))] - 1;
        }
      }
    }
  }

  /** What is read goes into {@code scratch}, or the compiler would drop the reads. */
  private void touch(int[] hashes, int count, int[] scratch, int at) {
    for (int i = 0; i < count; i++) {
      long entry = slots[hashes[i] & (slots.length - 1)];
      int difference = (int) (entry >>> 32) ^ hashes[i];
      scratch[at + i] = (int) entry & ~((difference | -difference) >> 31);
    }
    for (int i = 0; i < count; i++) {
      scratch[at + i] = bytes[Math.max(0, offsets[scratch[at + i]] - 1)];
    }
  }

  /** The strings so far; a dictionary if all were interned. */
  public Strings build() {
    return new Strings(bytes, offsets, size, distinct);
  }

  private int probe(int hash, byte[] utf8, int from, int to) {
    int mask = slots.length - 1;
    for (int slot = hash & mask; ; slot = (slot + 1) & mask) {
      long entry = slots[slot];
      if (entry == 0 || ((int) (entry >>> 32) == hash && holds((int) entry - 1, utf8, from, to))) {
        return slot;
      }
    }
  }

  private boolean holds(int code, byte[] utf8, int from, int to) {
    int start = offsets[code];
    int length = to - from;
    if (offsets[code + 1] - start != length) {
      return false;
    }
    int i = 0;
    for (; i + 8 <= length; i += 8) {
      if (Swar.word(bytes, start + i) != Swar.word(utf8, from + i)) {
        return false;
      }
    }
    return tail(bytes, start + i, start + length) == tail(utf8, from + i, to);
  }

  private int append(byte[] utf8, int from, int to) {
    int start = offsets[size];
    long end = (long) start + to - from;
    if (end > bytes.length) {
      if (end > MAX_BYTES) {
        throw new SplException(ErrorCode.LIMIT, "more than 2 GB of text in one column");
      }
      bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_BYTES, 2 * end));
    }
    if (size + 1 == offsets.length) {
      offsets = Arrays.copyOf(offsets, Column.grownCapacity(size));
    }
    System.arraycopy(utf8, from, bytes, start, to - from);
    offsets[size + 1] = (int) end;
    return size++;
  }

  private void rehash() {
    long[] grown = new long[slots.length * 2];
    int mask = grown.length - 1;
    for (long entry : slots) {
      if (entry != 0) {
        int slot = (int) (entry >>> 32) & mask;
        while (grown[slot] != 0) {
          slot = (slot + 1) & mask;
        }
        grown[slot] = entry;
      }
    }
    slots = grown;
  }

  private static int hash(byte[] utf8, int from, int to) {
    long hash = (long) to - from;
    int i = from;
    for (; i + 8 <= to; i += 8) {
      hash = (hash ^ Swar.word(utf8, i)) * MIX;
      hash ^= hash >>> 29;
    }
    hash = (hash ^ tail(utf8, i, to)) * MIX;
    return (int) (((hash ^ hash >>> 32) * MIX) >>> 32);
  }

  /** Fewer than eight bytes as one word. */
  private static long tail(byte[] utf8, int from, int to) {
    if (from + 8 <= utf8.length) {
      return Swar.word(utf8, from) & ((1L << (8 * (to - from))) - 1);
    }
    long word = 0;
    for (int i = to - 1; i >= from; i--) {
      word = word << 8 | (utf8[i] & 0xFF);
    }
    return word;
  }
}
