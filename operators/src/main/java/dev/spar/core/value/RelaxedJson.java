package dev.spar.core.value;

import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * JSON in which names and strings need no quotes, or may have single ones. An object is a record,
 * and an array of objects with the same names a table.
 */
public final class RelaxedJson {
  public static final int MOST_LEVELS = 500;

  private final String text;
  private final Function<String, @Nullable Object> bareValue;
  private int at;

  private RelaxedJson(String text, Function<String, @Nullable Object> bareValue) {
    this.text = text;
    this.bareValue = bareValue;
  }

  /**
   * Fails with BAD_DATA and the position if the text is malformed, and with TOO_DEEP.
   *
   * @param bareValue types a value that has no quotes; it is trimmed and not empty
   */
  public static @Nullable Object parse(String text, Function<String, @Nullable Object> bareValue) {
    RelaxedJson reader = new RelaxedJson(text, bareValue);
    Object value = reader.value(0);
    reader.skipSpace();
    if (reader.at < text.length()) {
      throw reader.malformed("the end");
    }
    return value;
  }

  private @Nullable Object value(int depth) {
    if (depth > MOST_LEVELS) {
      throw new SplException(
          ErrorCode.TOO_DEEP, "the JSON is nested too deep: the limit is " + MOST_LEVELS);
    }
    if (take('[')) {
      return array(depth);
    } else if (take('{')) {
      return object(depth);
    } else if (atQuote()) {
      return quoted();
    }
    String bare = bare(',');
    return bare.isEmpty() ? null : bareValue.apply(bare);
  }

  private Seq array(int depth) {
    List<@Nullable Object> members = new ArrayList<>();
    if (!take(']')) {
      do {
        members.add(value(depth + 1));
      } while (take(','));
      expect(']');
    }
    if (members.isEmpty() || !(members.get(0) instanceof Rec first)) {
      return Seq.copyOf(members);
    }
    Store rows = new Store(first.shape());
    for (Object member : members) {
      if (!(member instanceof Rec record && record.shape().equals(first.shape()))) {
        return Seq.copyOf(members);
      }
      rows.append(record.values());
    }
    return Seq.table(rows);
  }

  private @Nullable Rec object(int depth) {
    if (take('}')) {
      return null;
    }
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    do {
      String name = atQuote() ? quoted() : bare(':');
      expect(':');
      fields.put(name, value(depth + 1));
    } while (take(','));
    expect('}');
    return Rec.of(Shape.of(List.copyOf(fields.keySet())), fields.values().toArray());
  }

  /** Up to the delimiter or a closing bracket, passing over brackets that open inside. */
  private String bare(char delimiter) {
    int start = at;
    for (int open = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      boolean closes = c == ']' || c == '}';
      if (open == 0 && (closes || c == delimiter || c == ',')) {
        break;
      }
      open += closes ? -1 : c == '[' || c == '{' ? 1 : 0;
    }
    return text.substring(start, at).trim();
  }

  private String quoted() {
    char quote = text.charAt(at++);
    StringBuilder content = new StringBuilder();
    while (at < text.length()) {
      char c = text.charAt(at++);
      if (c == quote) {
        return content.toString();
      }
      content.append(c == '\\' && at < text.length() ? escaped() : c);
    }
    throw malformed("a closing quote");
  }

  private char escaped() {
    char letter = text.charAt(at++);
    if (letter == 'u') {
      for (int end = at + 4; at < end; at++) {
        if (at == text.length() || !HexFormat.isHexDigit(text.charAt(at))) {
          throw malformed("a hexadecimal digit");
        }
      }
      return (char) HexFormat.fromHexDigits(text, at - 4, at);
    }
    int known = "bfnrt".indexOf(letter);
    if (known < 0 && "\"'\\/".indexOf(letter) < 0) {
      at--;
      return '\\'; // Not an escape, as in C:\data, so both characters stay.
    }
    return known < 0 ? letter : "\b\f\n\r\t".charAt(known);
  }

  private boolean atQuote() {
    skipSpace();
    return text.startsWith("\"", at) || text.startsWith("'", at);
  }

  private boolean take(char symbol) {
    skipSpace();
    boolean found = at < text.length() && text.charAt(at) == symbol;
    at += found ? 1 : 0;
    return found;
  }

  private void expect(char symbol) {
    if (!take(symbol)) {
      throw malformed(String.valueOf(symbol));
    }
  }

  private void skipSpace() {
    while (at < text.length() && text.charAt(at) <= ' ') {
      at++;
    }
  }

  private SplException malformed(String expected) {
    return new SplException(
        ErrorCode.BAD_DATA,
        "the JSON is not well formed: " + expected + " is expected at position " + (at + 1));
  }
}
