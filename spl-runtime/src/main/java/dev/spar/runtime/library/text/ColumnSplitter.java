package dev.spar.runtime.library.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Strings;
import dev.spar.core.data.Swar;
import dev.spar.core.data.Type;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Function;

/** Cuts a column of text at one ASCII character, without making a Java string of anything. */
final class ColumnSplitter {
  /** A short part is copied as this many bytes. */
  private static final int PADDING = 2 * Long.BYTES;

  private final Strings pool;
  private final byte separator;
  private final boolean bare;

  /** The parts, end to end, and where each starts. */
  private final byte[] bytes;

  private int[] starts;
  private int parts;

  private ColumnSplitter(Strings pool, char separator, boolean bare, int rows, int length) {
    this.pool = pool;
    this.separator = (byte) separator;
    this.bare = bare;
    bytes = new byte[Math.addExact(length, PADDING)];
    starts = new int[4 * rows + 1];
  }

  /**
   * @param careful splits a text that has quotes or brackets, unless they are to be {@code bare}
   */
  static Column split(
      CodedColumn texts, char separator, boolean bare, Function<String, Seq> careful) {
    Strings pool = (Strings) texts.pool();
    int length = 0;
    for (int row = 0; row < texts.size(); row++) {
      int code = texts.code(row);
      length = Math.addExact(length, code < 0 ? 0 : pool.end(code) - pool.start(code));
    }
    ColumnSplitter splitter = new ColumnSplitter(pool, separator, bare, texts.size(), length);
    int[] offsets = new int[texts.size() + 1];
    int[] lists = new int[texts.size()];
    for (int row = 0; row < lists.length; row++) {
      int code = texts.code(row);
      if (code >= 0) {
        splitter.add(code, careful);
      }
      lists[row] = code < 0 ? -1 : row;
      offsets[row + 1] = splitter.parts;
    }
    Lists all =
        new Lists(
            CodedColumn.allOf(new Strings(splitter.bytes, splitter.starts, splitter.parts, false)),
            offsets);
    return texts.mayHold(Type.NULL)
        ? new CodedColumn(all, lists, lists.length, true)
        : CodedColumn.allOf(all);
  }

  private void add(int code, Function<String, Seq> careful) {
    int start = pool.start(code);
    int end = pool.end(code);
    int mostStarts = parts + end - start + 2;
    if (mostStarts > starts.length) {
      starts = Arrays.copyOf(starts, Math.max(mostStarts, 2 * starts.length));
    }
    if (start == end || !addPlain(pool.bytes(), start, end)) {
      for (Object part : careful.apply(pool.value(code))) {
        byte[] utf8 = ((String) Objects.requireNonNull(part)).getBytes(UTF_8);
        System.arraycopy(utf8, 0, bytes, starts[parts], utf8.length);
        starts[parts + 1] = starts[parts] + utf8.length;
        parts++;
      }
    }
  }

  /** Marks the separators of up to 64 bytes, then copies the parts between. It may decline. */
  private boolean addPlain(byte[] text, int start, int end) {
    if (end > text.length - PADDING) {
      return false;
    }
    int part = parts;
    int from = start;
    long openers = 0;
    for (int block = start; block < end; block += Long.SIZE) {
      long cuts = 0;
      for (int at = block, stop = Math.min(end, block + Long.SIZE); at < stop; at += Long.BYTES) {
        long word = Swar.word(text, at);
        long within = -1L >>> (Byte.SIZE * Math.max(0, at + Long.BYTES - end));
        cuts |= Swar.gather(Swar.matches(word, separator) & within) << (at - block);
        openers |= SeparatorScanner.openersIn(word) & within;
      }
      for (; cuts != 0; cuts &= cuts - 1) {
        int cut = block + Long.numberOfTrailingZeros(cuts);
        copy(text, from, cut, part++);
        from = cut + 1;
      }
    }
    if (openers != 0 && !bare) {
      return false;
    }
    copy(text, from, end, part);
    parts = part + 1;
    return true;
  }

  private void copy(byte[] text, int from, int to, int part) {
    int at = starts[part];
    if (to - from <= PADDING) {
      Swar.put(bytes, at, Swar.word(text, from));
      Swar.put(bytes, at + Long.BYTES, Swar.word(text, from + Long.BYTES));
    } else {
      System.arraycopy(text, from, bytes, at, to - from);
    }
    starts[part + 1] = at + to - from;
  }
}
