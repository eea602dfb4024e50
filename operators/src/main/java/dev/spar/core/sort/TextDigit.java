package dev.spar.core.sort;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Strings;
import dev.spar.core.data.StringsBuilder;
import dev.spar.core.data.Utf8;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.text.Collator;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Text, seven bytes to a word. The word's last byte says how many were left, up to eight. */
final class TextDigit implements Digit {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final int BYTES_A_WORD = 7;
  private static final int KEPT_DEPTHS = 3;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private static final long[] UNREAD = {};

  private final CodedColumn text;
  private final Strings strings;
  private final boolean utf8;
  private final long flip;

  /** For the first few depths, the word of every row, once loads one by one have cost as much. */
  private final AtomicReferenceArray<long @Nullable []> wordsByRow =
      new AtomicReferenceArray<>(KEPT_DEPTHS);

  /** Threads may race, which only moves the moment at which the words are kept. */
  private final int[] loaded = new int[KEPT_DEPTHS];

  /**
   * @param utf8 false if the pool holds bytes that order just as they stand
   */
  TextDigit(CodedColumn text, boolean utf8, long flip) {
    this.text = text;
    this.strings = (Strings) text.pool();
    this.utf8 = utf8;
    this.flip = flip;
  }

  /** For a column of strings and nulls of any kind, which is first encoded. */
  static TextDigit encoding(Column values, int count, @Nullable Collator collator, long flip) {
    StringsBuilder encoded = new StringsBuilder(count, count);
    for (int row = 0; row < count; row++) {
      String value = values.get(row) instanceof String present ? present : "";
      byte[] bytes =
          collator == null ? codeUnits(value) : collator.getCollationKey(value).toByteArray();
      encoded.add(bytes, 0, bytes.length);
    }
    return new TextDigit(CodedColumn.allOf(encoded.build()), false, flip);
  }

  /** One byte for an ASCII code unit and three for any other, so that lone surrogates survive. */
  private static byte[] codeUnits(String value) {
    byte[] ascii = value.getBytes(US_ASCII);
    if (new String(ascii, ISO_8859_1).equals(value)) {
      return ascii;
    }
    int length = value.length();
    for (int i = 0; i < value.length(); i++) {
      length += value.charAt(i) < 0x80 ? 0 : 2;
    }
    byte[] bytes = new byte[length];
    int at = 0;
    for (int i = 0; i < value.length(); i++) {
      char unit = value.charAt(i);
      if (unit >= 0x80) {
        bytes[at++] = (byte) 0x80;
        bytes[at++] = (byte) (unit >> 8);
      }
      bytes[at++] = (byte) unit;
    }
    return bytes;
  }

  @Override
  public void load(int[] rows, int from, int to, int depth, long[] words) {
    long[] kept = depth == 0 || depth >= KEPT_DEPTHS ? null : kept(depth, to - from);
    if (kept == null) {
      read(rows, from, to, depth, words);
    } else {
      for (int i = from; i < to; i++) {
        words[i] = kept[rows[i]];
      }
    }
  }

  /** Rows that tie lie anywhere, and reading a word of one misses the cache three times. */
  private long @Nullable [] kept(int depth, int count) {
    long[] kept = wordsByRow.get(depth);
    if (kept == null
        && (loaded[depth] += count) > text.size() / 8
        && wordsByRow.compareAndSet(depth, null, UNREAD)) {
      kept = new long[text.size()];
      read(Ints.range(0, kept.length), 0, kept.length, depth, kept);
      wordsByRow.set(depth, kept);
    }
    return kept == UNREAD ? null : kept;
  }

  private void read(int[] rows, int from, int to, int depth, long[] words) {
    for (int i = from; i < to; i++) {
      int code = text.code(rows[i]);
      words[i] = code < 0 ? -1 : (long) strings.start(code) << 32 | strings.end(code);
    }
    for (int i = from; i < to; i++) { // Apart from the first loop, so that cache misses overlap.
      long range = words[i];
      int start = (int) (range >> 32);
      int end = (int) range;
      long word = range < 0 ? 0 : word(start + Math.min(depth * BYTES_A_WORD, end - start), end);
      words[i] = word ^ Long.MIN_VALUE ^ flip;
    }
  }

  private long word(int start, int end) {
    byte[] bytes = strings.bytes();
    int taken = Math.min(end - start, BYTES_A_WORD);
    int left = Math.min(end - start, BYTES_A_WORD + 1);
    if (start <= bytes.length - Long.BYTES) {
      long word = (long) WORD.get(bytes, start) & ~(-1L >>> (8 * taken));
      if (!utf8 || (word & HIGH_BITS) == 0) {
        return word | left;
      }
    }
    long word = left;
    for (int i = 0; i < taken; i++) {
      long value = utf8 ? Utf8.inUtf16Order(bytes[start + i]) : bytes[start + i] & 0xFF;
      word |= value << (56 - 8 * i);
    }
    return word;
  }

  @Override
  public boolean continues(long word) {
    return ((word ^ flip) & 0xFF) > BYTES_A_WORD;
  }
}
