package dev.spar.core.kernel;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Strings;
import dev.spar.core.data.Swar;
import dev.spar.core.data.Utf8;
import dev.spar.core.expr.Context;
import dev.spar.core.job.Memory;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a kernel's column of text from the parts of each value, without making Java strings. */
public final class TextJoiner {
  /** The room that it starts with, until the first values show how long they are. */
  private static final int FIRST_BYTES = 2048;

  private static final int USUAL_LONGEST = 64;
  private static final int LONGEST_INTEGER = 20;

  private static final int MOST_BYTES = 1 << 29;

  private final Memory memory;

  private final int[] offsets;
  private byte[] bytes;
  private int length;
  private int size;

  /** Made by the first null. */
  private int @Nullable [] codes;

  public TextJoiner(int count, Context loop) {
    memory = loop.job().memory();
    offsets = new int[count + 1];
    bytes = new byte[(int) Math.min(FIRST_BYTES, (long) LONGEST_INTEGER * count)];
  }

  public void append(Utf8 text) {
    reserve(Math.max(Long.BYTES, text.length()));
    if (text.length() <= Long.BYTES && text.start() <= text.bytes().length - Long.BYTES) {
      Swar.put(bytes, length, Swar.word(text.bytes(), text.start()));
    } else {
      System.arraycopy(text.bytes(), text.start(), bytes, length, text.length());
    }
    length += text.length();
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
      // A few long values at the start must not be taken for the rule.
      long expected = Math.min(length / Math.max(1, size) + 2L, USUAL_LONGEST) * offsets.length;
      int capacity = (int) Math.min(2L * MOST_BYTES, Math.max(expected, 2L * (length + more)));
      memory.requireRoomFor(capacity);
      bytes = Arrays.copyOf(bytes, capacity);
    }
  }

  public void endValue(boolean isNull) {
    if (isNull) {
      codes = codes == null ? Ints.range(0, offsets.length - 1) : codes;
      codes[size] = -1;
    }
    offsets[++size] = length;
  }

  public Column build() {
    Strings values = new Strings(bytes, offsets, size, false);
    return codes == null ? CodedColumn.allOf(values) : new CodedColumn(values, codes, size, true);
  }
}
