package dev.spar.adapters.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.adapters.text.JsonWriter;
import dev.spar.core.data.ScalarsBuilder;
import dev.spar.core.data.Type;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Typing;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads UTF-8 text into {@link PathValues}. Besides JSON it takes SPL's additions, which JSON
 * libraries refuse: names without quotes, single quotes, and bare values such as {@code
 * 2024-01-05}.
 */
final class JsonScanner {
  static final int MAX_DEPTH = JsonWriter.MAX_DEPTH;

  /** With no more digits than this, one division by a power of ten rounds correctly. */
  private static final int EXACT_DIGITS = 15;

  private static final int LONG_DIGITS = 18;
  private static final double[] POWERS_OF_TEN = {
    1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
  };
  private static final Pattern NOT_A_BARE_VALUE =
      Pattern.compile("[\"\\[{\r\n]|/\\*|(^|\\s)//|^[-\\d.]+\\s[-\\d.\\s]+$");
  private static final byte[] NULL = "null".getBytes(UTF_8);
  private static final byte[] TRUE = "true".getBytes(UTF_8);
  private static final byte[] FALSE = "false".getBytes(UTF_8);
  private static final int END = -1;

  private final byte[] text;
  private final JsonDialect dialect;
  private int at;
  private int end;
  private int depth;

  /** Text that is not well formed. Whoever knows where the bytes came from words the message. */
  static final class Malformed extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private final int offset;
    private final String problem;

    private Malformed(int offset, String problem) {
      super(problem, null, false, false);
      this.offset = offset;
      this.problem = problem;
    }

    /** The error for a whole text, which came from the named file unless that is null. */
    SplException in(@Nullable String file, byte[] text) {
      String before = new String(text, 0, offset, UTF_8);
      int lineStart = offset;
      while (lineStart > 0 && text[lineStart - 1] != '\n' && text[lineStart - 1] != '\r') {
        lineStart--;
      }
      String line = "line " + (before + " ").lines().count();
      return onLine(file == null ? line : file + ", " + line, text, lineStart);
    }

    SplException onLine(String line, byte[] text, int lineStart) {
      int position = new String(text, lineStart, offset - lineStart, UTF_8).length() + 1;
      return new SplException(
          ErrorCode.BAD_DATA,
          "the JSON is not well formed at " + line + ", position " + position + ": " + problem);
    }
  }

  JsonScanner(byte[] text, int from, int to, JsonDialect dialect) {
    this.text = text;
    this.at = from;
    this.end = to;
    this.dialect = dialect;
  }

  int position() {
    return at;
  }

  /** Goes on with another range of the text. */
  void moveTo(int from, int to) {
    at = from;
    end = to;
  }

  /** The next byte that is not white space, without taking it; negative at the end. */
  int peek() {
    for (; at < end; at++) {
      int next = text[at] & 0xFF;
      if (next > ' ' || (next != ' ' && next != '\n' && next != '\r' && next != '\t')) {
        return next;
      }
    }
    return END;
  }

  boolean take(char mark) {
    boolean found = peek() == mark;
    at += found ? 1 : 0;
    return found;
  }

  void requireEnd() {
    if (peek() != END) {
      throw new Malformed(at, "more text follows the value (JSON Lines belongs in a .jsonl file)");
    }
  }

  Malformed expected(String what) {
    return new Malformed(at, (peek() == END ? "the text ends, but " : "") + what + " is expected");
  }

  void value(PathValues slot) {
    int first = peek();
    if (first == '"' || first == '\'') {
      string(slot.scalars);
    } else if (first == '{') {
      object(slot, null);
    } else if (first == '[') {
      array(slot);
    } else if (!number(slot.scalars) && !literal(slot.scalars)) {
      bareValue(slot.scalars);
    }
  }

  /** Reads the object that comes next, keeping only the wanted members unless that is null. */
  void object(PathValues slot, @Nullable Set<String> wanted) {
    descend();
    PathValues.Layout layout = slot.noMembers;
    while (peek() != '}') {
      layout = name(slot, layout);
      if (!take(':')) {
        throw expected("a colon");
      }
      if (wanted == null || wanted.contains(layout.name)) {
        value(layout.slot);
      } else {
        skipValue();
      }
      if (!take(',') && peek() != '}') {
        throw expected("a comma or }");
      }
    }
    at++;
    depth--;
    if (layout == slot.noMembers) {
      slot.scalars.addNull();
    } else {
      slot.endObject(layout);
    }
  }

  private void array(PathValues slot) {
    descend();
    PathValues items = slot.items();
    if (peek() != ']') {
      do {
        value(items);
      } while (take(','));
    }
    if (!take(']')) {
      throw expected("a comma or ]");
    }
    depth--;
    slot.endArray();
  }

  private void descend() {
    at++;
    if (++depth > MAX_DEPTH) {
      throw new SplException(
          ErrorCode.TOO_DEEP, "the JSON is nested too deep: more than " + MAX_DEPTH + " levels");
    }
  }

  private PathValues.Layout name(PathValues slot, PathValues.Layout layout) {
    PathValues.Layout expected = layout.expected;
    if (expected != null && skip(layout.expectedSpelling)) {
      return expected;
    }
    int first = peek();
    int start = at;
    if (first == '"' || first == '\'') {
      skipString();
      PathValues.Layout next = slot.extend(layout, unescape(start + 1, at - 1));
      layout.expected = next;
      layout.expectedSpelling = Arrays.copyOfRange(text, start, at);
      return next;
    }
    while (at < end && ":,{}[]\"\r\n".indexOf(text[at]) < 0) {
      at++;
    }
    if (at == start) {
      throw expected("a name");
    }
    return slot.extend(layout, new String(text, start, at - start, UTF_8).strip());
  }

  private boolean skip(byte[] spelling) {
    if (spelling.length > end - at) {
      return false;
    }
    for (int i = 0; i < spelling.length; i++) {
      if (text[at + i] != spelling[i]) {
        return false;
      }
    }
    at += spelling.length;
    return true;
  }

  private void string(ScalarsBuilder into) {
    int start = at + 1;
    if (skipString()) {
      into.add(unescape(start, at - 1));
    } else {
      into.addText(text, start, at - 1);
    }
  }

  /** Moves past a quoted string, and tells whether it holds an escape. */
  private boolean skipString() {
    byte quote = text[at];
    boolean escapes = false;
    for (int i = at + 1; i < end; i++) {
      byte next = text[i];
      if (next == quote) {
        at = i + 1;
        return escapes;
      } else if (next == '\\') {
        escapes = true;
        i++;
      }
    }
    throw new Malformed(at, "a string has no closing quote");
  }

  /** A backslash that starts no escape is kept, as in a Windows path. */
  private String unescape(int from, int to) {
    String raw = new String(text, from, to - from, UTF_8);
    StringBuilder plain = new StringBuilder(raw.length());
    int done = 0;
    for (int i = raw.indexOf('\\'); i >= 0; i = raw.indexOf('\\', done)) {
      plain.append(raw, done, i);
      int simple = "\"'\\/bfnrt".indexOf(raw.charAt(i + 1));
      if (simple >= 0) {
        plain.append("\"'\\/\b\f\n\r\t".charAt(simple));
        done = i + 2;
      } else if (raw.charAt(i + 1) == 'u' && isHex(raw, i + 2, i + 6)) {
        plain.append((char) HexFormat.fromHexDigits(raw, i + 2, i + 6));
        done = i + 6;
      } else {
        plain.append('\\');
        done = i + 1;
      }
    }
    return plain.append(raw, done, raw.length()).toString();
  }

  private static boolean isHex(String text, int from, int to) {
    boolean hex = to <= text.length();
    for (int i = from; hex && i < to; i++) {
      hex = HexFormat.isHexDigit(text.charAt(i));
    }
    return hex;
  }

  /** Takes a plain integer or decimal fraction; any other number is left to {@link #bareValue}. */
  private boolean number(ScalarsBuilder into) {
    int start = at;
    boolean negative = at < end && text[at] == '-';
    int first = negative ? at + 1 : at;
    int point = -1;
    long digits = 0;
    int i = first;
    for (; i < end; i++) {
      int digit = text[i] - '0';
      if (digit >= 0 && digit <= 9) {
        digits = digits * 10 + digit;
      } else if (text[i] == '.' && point < 0) {
        point = i;
      } else {
        break;
      }
    }
    int whole = (point < 0 ? i : point) - first;
    at = i;
    if (whole == 0
        || (whole > 1 && text[first] == '0')
        || (point < 0 && whole > LONG_DIGITS)
        || !endsValue()) {
      at = start;
      return false;
    }
    if (point < 0) {
      long value = negative ? -digits : digits;
      into.addWord((int) value == value ? Type.INT : Type.LONG, value);
    } else if (i - first - 1 <= EXACT_DIGITS) {
      double size = (double) digits / POWERS_OF_TEN[i - point - 1];
      into.addWord(Type.FLOAT, Double.doubleToRawLongBits(negative ? -size : size));
    } else {
      String spelled = new String(text, start, i - start, UTF_8);
      into.add(Objects.<Object>requireNonNullElse(Typing.fileNumber(spelled), spelled));
    }

    return true;
  }

  private boolean literal(ScalarsBuilder into) {
    int start = at;
    boolean isNull = skip(NULL);
    boolean isTrue = !isNull && skip(TRUE);
    if ((isNull || isTrue || skip(FALSE)) && endsValue()) {
      into.addWord(isNull ? Type.NULL : Type.BOOL, isTrue ? 1 : 0);
      return true;
    }
    at = start;
    return false;
  }

  private boolean endsValue() {
    int next = peek();
    return next == ',' || next == '}' || next == ']' || next == END;
  }

  private void bareValue(ScalarsBuilder into) {
    int start = at;
    skipToEndOfValue(dialect.expressions());
    String bare = new String(text, start, at - start, UTF_8).strip();
    if (bare.isEmpty()) {
      throw expected("a value");
    }
    if (!dialect.expressions() && NOT_A_BARE_VALUE.matcher(bare).find()) {
      throw new Malformed(start, "a comma or a quote is missing, or there is a comment");
    }
    into.add(dialect.bareValues().apply(bare));
  }

  private void skipValue() {
    int first = peek();
    if (first == '"' || first == '\'') {
      skipString();
    } else {
      skipToEndOfValue(first == '{' || first == '[');
    }
  }

  /** Moves to the next comma or closing bracket; if {@code nests}, past what is enclosed. */
  private void skipToEndOfValue(boolean nests) {
    int open = 0;
    while (at < end) {
      byte next = text[at];
      if (open == 0 && (next == ',' || next == '}' || next == ']')) {
        return;
      } else if (nests && (next == '"' || next == '\'')) {
        skipString();
        continue;
      } else if (nests && (next == '{' || next == '[' || next == '(')) {
        open++;
      } else if (open > 0 && (next == '}' || next == ']' || next == ')')) {
        open--;
      }
      at++;
    }
  }
}
