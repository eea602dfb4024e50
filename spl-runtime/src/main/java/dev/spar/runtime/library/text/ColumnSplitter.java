package dev.spar.runtime.library.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Strings;
import dev.spar.core.data.StringsBuilder;
import dev.spar.core.data.Type;
import java.util.Objects;
import java.util.function.Function;

/** Cuts a column of text at one ASCII character, without making a Java string of anything. */
final class ColumnSplitter {
  private final Strings pool;
  private final byte separator;
  private final boolean bare;
  private final StringsBuilder parts;

  private ColumnSplitter(Strings pool, char separator, boolean bare, int rows) {
    this.pool = pool;
    this.separator = (byte) separator;
    this.bare = bare;
    parts = new StringsBuilder(4 * rows, 32 * rows);
  }

  /**
   * @param careful splits a text that has quotes or brackets, unless they are to be {@code bare}
   */
  static Column split(
      CodedColumn texts, char separator, boolean bare, Function<String, Seq> careful) {
    ColumnSplitter splitter =
        new ColumnSplitter((Strings) texts.pool(), separator, bare, texts.size());
    int[] offsets = new int[texts.size() + 1];
    int[] lists = new int[texts.size()];
    for (int row = 0; row < lists.length; row++) {
      int code = texts.code(row);
      if (code >= 0) {
        splitter.add(code, careful);
      }
      lists[row] = code < 0 ? -1 : row;
      offsets[row + 1] = splitter.parts.size();
    }
    Lists all = new Lists(CodedColumn.allOf(splitter.parts.build()), offsets);
    return texts.mayHold(Type.NULL)
        ? new CodedColumn(all, lists, lists.length, true)
        : CodedColumn.allOf(all);
  }

  private void add(int code, Function<String, Seq> careful) {
    byte[] bytes = pool.bytes();
    int start = pool.start(code);
    int end = pool.end(code);
    if (start == end || (!bare && Quoting.hasOpener(bytes, start, end))) {
      for (Object part : careful.apply(pool.value(code))) {
        byte[] utf8 = ((String) Objects.requireNonNull(part)).getBytes(UTF_8);
        parts.add(utf8, 0, utf8.length);
      }
      return;
    }
    for (int at = start; at < end; at++) {
      if (bytes[at] == separator) {
        parts.add(bytes, start, at);
        start = at + 1;
      }
    }
    parts.add(bytes, start, end);
  }
}
