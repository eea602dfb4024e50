package dev.spar.core.kernel;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Strings;
import dev.spar.core.expr.Context;
import dev.spar.core.job.Memory;
import java.util.Arrays;

/** Builds a kernel's column of text from the parts of each value, without making Java strings. */
public final class TextJoiner {
  private static final int BYTES_A_VALUE = 16;
  private static final int LONGEST_INTEGER = 20;

  private static final int MOST_BYTES = 1 << 29;

  private final Memory memory;

  private final int[] offsets;
  private byte[] bytes;
  private int length;
  private int size;

  public TextJoiner(int count, Context loop) {
    memory = loop.job().memory();
    offsets = new int[count + 1];
    bytes = new byte[Math.min(count, MOST_BYTES / BYTES_A_VALUE) * BYTES_A_VALUE];
  }

  public void append(Strings pool, int code) {
    append(pool.bytes(), pool.start(code), pool.end(code));
  }

  public void append(byte[] utf8) {
    append(utf8, 0, utf8.length);
  }

  private void append(byte[] utf8, int from, int to) {
    reserve(to - from);
    System.arraycopy(utf8, from, bytes, length, to - from);
    length += to - from;
  }

  public void append(long integer) {
    reserve(LONGEST_INTEGER);
    if (integer < 0) {
      bytes[length++] = '-';
    }
    int last = length;
    for (long rest = integer / 10; rest != 0; rest /= 10) {
      last++;
    }
    long rest = integer;
    for (int at = last; at >= length; at--, rest /= 10) {
      bytes[at] = (byte) ('0' + Math.abs(rest % 10));
    }
    length = last + 1;
  }

  private void reserve(int more) {
    if (more > bytes.length - length) {
      Primitives.check(more <= MOST_BYTES - length);
      memory.requireRoomFor(2L * (length + more));
      bytes = Arrays.copyOf(bytes, 2 * (length + more));
    }
  }

  public void endValue() {
    offsets[++size] = length;
  }

  public Column build() {
    return CodedColumn.allOf(new Strings(bytes, offsets, size, false));
  }
}
