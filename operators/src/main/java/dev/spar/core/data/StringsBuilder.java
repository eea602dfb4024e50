package dev.spar.core.data;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.util.Arrays;

/**
 * Collects {@link Strings}: each as it comes with {@link #add}, or each once with {@link #intern}.
 */
public final class StringsBuilder {
  static final int MAX_BYTES = Integer.MAX_VALUE - 16;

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
  public void reserve(int strings, long totalBytes) {
    long end = offsets[size] + totalBytes;
    if (end > bytes.length) {
      bytes =
          Arrays.copyOf(bytes, (int) Math.min(MAX_BYTES, Math.max(end, offsets[size] * 5L / 4)));
    }
    if (size + strings >= offsets.length) {
      offsets = Arrays.copyOf(offsets, Math.max(size + strings + 1, size + size / 4));
    }
  }

  /** Appends a string and returns its code. After this, {@link #intern} must not be used. */
  public int add(byte[] utf8, int from, int to) {
    distinct = false;
    return append(utf8, from, to);
  }

  /** The code of the string, which is appended if it is new. */
  public int intern(byte[] utf8, int from, int to) {
    int hash = (int) (Utf8.hash(utf8, from, to) >>> 32);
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

  /** Whether a code stands for this string. */
  public boolean holds(int code, byte[] utf8, int from, int to) {
    return Utf8.same(bytes, offsets[code], offsets[code + 1], utf8, from, to);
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
}
