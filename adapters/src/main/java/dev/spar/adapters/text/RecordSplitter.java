package dev.spar.adapters.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.adapters.text.TextDialect.Quoting;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.value.Spaces;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Splits one record of any dialect into fields. It defines what the faster paths must give. */
final class RecordSplitter {
  /** What {@link #split} gives when there is no way to go on; {@link #flaw} then says why. */
  static final int FAILED = -1;

  /** Marks the start of a field that was quoted and so stays a string. */
  static final int LITERAL = Integer.MIN_VALUE;

  private static final int INCOMPLETE = -2;
  private static final int NOT_QUOTED = -3;
  private static final int FIELDS_ALWAYS_ALLOWED = 1 << 16;

  /** What it takes to note a field, even an empty one. */
  private static final int BYTES_A_FIELD = 16;

  private final TextDialect dialect;
  private final Window window;
  private final int longestRecord;
  private final int mostFields;
  private final byte[] separator;
  private final byte separatorStart;
  private int[] starts = new int[16];
  private int[] ends = new int[16];
  private Quoting[] quotings = new Quoting[16];

  /** For each field, whether its bytes hold an escape or a line end that must be rewritten. */
  private boolean[] encoded = new boolean[16];

  private int count;
  private boolean spannedLines;
  private @Nullable ParseFault flaw;

  RecordSplitter(TextDialect dialect, Window window, int longestRecord) {
    this.dialect = dialect;
    this.window = window;
    this.longestRecord = longestRecord;
    mostFields = Math.max(FIELDS_ALWAYS_ALLOWED, longestRecord / BYTES_A_FIELD);
    separator = dialect.separator().getBytes(UTF_8);
    separatorStart = separator.length == 0 ? (byte) '\n' : separator[0];
  }

  /** Splits the record that starts here, and returns where the next one does. */
  int split(int start) {
    while (true) {
      int next = attempt(start);
      if ((next == INCOMPLETE ? window.length : next) - start > longestRecord) {
        return tooLong(start, longestRecord + " bytes");
      } else if (next != INCOMPLETE) {
        return next;
      }
      window.extend(start);
    }
  }

  private int tooLong(int start, String limit) {
    flaw =
        new ParseFault(
            window.origin + start,
            ErrorCode.LIMIT,
            "a line, or a quote that opens in it, goes on for more than " + limit,
            "If that is as it should be, raise spl.maxLineBytes.");
    return FAILED;
  }

  /** The start of the first physical line after a place, whatever the quotes; or the text's end. */
  int nextLine(int from) {
    for (int at = from; ; at++) {
      if (at + 1 >= window.length && !window.atEnd) {
        if (at - from > longestRecord) {
          return at; // Whoever reads the start of this line reports it.
        }
        window.extend(from);
      }
      if (at >= window.length || isLineEnd(window.bytes[at])) {
        return afterLineEnd(at);
      }
    }
  }

  int count() {
    return count;
  }

  ParseFault flaw() {
    return Objects.requireNonNull(flaw);
  }

  /** Whether any record so far has held a line end. */
  boolean spannedLines() {
    return spannedLines;
  }

  /** Where a field's content starts, with the {@link #LITERAL} mark if it has one. */
  int start(int field) {
    boolean literal = quotings[field] == Quoting.ESCAPED || quotings[field] == Quoting.DOUBLED;
    return starts[field] | (literal ? LITERAL : 0);
  }

  /** Where a field's content ends. Escapes are first resolved, in the window's own bytes. */
  int end(int field) {
    if (encoded[field]) {
      encoded[field] = false;
      ends[field] = decode(starts[field], ends[field], quotings[field]);
    }
    return ends[field];
  }

  boolean isEmpty(int field) {
    for (int at = starts[field]; at < ends[field]; ) {
      int space = Spaces.atStart(window.bytes, at, ends[field]);
      if (space == 0) {
        return false;
      }
      at += space;
    }
    return true;
  }

  boolean isBlankLine() {
    return count == 1 && quotings[0] == Quoting.NONE && isEmpty(0);
  }

  private int attempt(int start) {
    count = 0;
    for (int at = start; ; at += separator.length) {
      int end = quoted(at);
      at = end == NOT_QUOTED ? plain(at) : end;
      if (at < 0) {
        return at;
      } else if (count > mostFields) {
        return tooLong(start, mostFields + " fields");
      } else if (at + separator.length + 1 >= window.length && !window.atEnd) {
        return INCOMPLETE;
      } else if (at >= window.length || isLineEnd(window.bytes[at])) {
        return afterLineEnd(at);
      }
    }
  }

  private int afterLineEnd(int at) {
    byte[] bytes = window.bytes;
    boolean pair = at + 1 < window.length && bytes[at] == '\r' && bytes[at + 1] == '\n';
    return Math.min(window.length, at + (pair ? 2 : 1));
  }

  private int plain(int start) {
    byte[] bytes = window.bytes;
    int length = window.length;
    if (dialect.brackets() || dialect.continues()) {
      return nested(start);
    }
    int at = start;
    for (; at < length; at++) {
      byte next = bytes[at];
      if (isLineEnd(next) || (next == separatorStart && isSeparatorAt(at))) {
        break;
      }
    }
    add(start, at, Quoting.NONE, false);
    return at;
  }

  /** A field that brackets, quotes inside it or a final backslash may prolong. */
  private int nested(int start) {
    byte[] bytes = window.bytes;
    int depth = 0;
    boolean inQuotes = false;
    boolean joined = false;
    int at = start;
    for (; at < window.length && !isLineEnd(bytes[at]); at++) {
      byte next = bytes[at];
      if (isContinuationAt(at)) {
        joined = true;
        at = afterLineEnd(at + 1) - 1;
      } else if (inQuotes) {
        inQuotes = next != '"' || bytes[at - 1] == '\\';
      } else if (depth == 0 && isSeparatorAt(at)) {
        break;
      } else if (dialect.brackets()) {
        inQuotes = next == '"';
        depth += next == '(' || next == '[' || next == '{' ? 1 : 0;
        depth -= depth > 0 && (next == ')' || next == ']' || next == '}') ? 1 : 0;
      }
    }
    spannedLines |= joined;
    add(start, at, Quoting.NONE, joined);
    return at;
  }

  private boolean isContinuationAt(int at) {
    return window.bytes[at] == '\\'
        && dialect.continues()
        && at + 1 < window.length
        && isLineEnd(window.bytes[at + 1]);
  }

  private int quoted(int start) {
    byte[] bytes = window.bytes;
    int length = window.length;
    int open = dialect.trims() ? skipSpaces(start) : start;
    byte quote = open < length ? bytes[open] : 0;
    Quoting quoting =
        quote == '"'
            ? dialect.doubleQuotes()
            : quote == '\'' ? dialect.singleQuotes() : Quoting.NONE;
    if (quoting == Quoting.NONE) {
      return NOT_QUOTED;
    }
    boolean escapes = quoting == Quoting.ESCAPED;
    boolean rewritten = false;
    boolean spans = false;
    for (int at = open + 1; at < length; at++) {
      byte next = bytes[at];
      boolean more = at + 1 < length;
      if (next == quote && (!more || bytes[at + 1] != quote)) {
        return closed(open, at, quoting, rewritten, spans);
      } else if (next == quote || (escapes && next == '\\' && more && !isLineEnd(bytes[at + 1]))) {
        rewritten = true;
        at++;
      } else if (next == '\\' && isContinuationAt(at)) {
        rewritten = true;
        spans = true;
        at = afterLineEnd(at + 1) - 1;
      } else if (isLineEnd(next)) {
        if (escapes) {
          return NOT_QUOTED;
        }
        rewritten |= next == '\r';
        spans = true;
      }
    }
    if (!window.atEnd || escapes) {
      return window.atEnd ? NOT_QUOTED : INCOMPLETE;
    }
    flaw =
        ParseFault.badData(
            window.origin + open,
            "a quote opens here and is never closed",
            "Close it, or name the separator as an argument, which makes quotes plain text.");
    return FAILED;
  }

  private int closed(int open, int close, Quoting quoting, boolean rewritten, boolean spans) {
    int after = skipSpaces(close + 1);
    if (after + separator.length >= window.length && !window.atEnd) {
      return INCOMPLETE;
    }
    if (after < window.length && !isLineEnd(window.bytes[after]) && !isSeparatorAt(after)) {
      return NOT_QUOTED;
    }
    spannedLines |= spans;
    int kept = quoting == Quoting.KEPT ? 1 : 0;
    add(open + 1 - kept, close + kept, quoting, rewritten && kept == 0);
    return after;
  }

  private int skipSpaces(int from) {
    int at = from;
    while (at < window.length && window.bytes[at] == ' ' && !isSeparatorAt(at)) {
      at++;
    }
    return at;
  }

  private boolean isSeparatorAt(int at) {
    int end = at + separator.length;
    return window.bytes[at] == separatorStart
        && (separator.length == 1
            || (end <= window.length
                && Arrays.equals(window.bytes, at, end, separator, 0, separator.length)));
  }

  private static boolean isLineEnd(byte character) {
    return character == '\n' || character == '\r';
  }

  private void add(int start, int end, Quoting quoting, boolean isEncoded) {
    if (count == starts.length) {
      starts = Arrays.copyOf(starts, 2 * count);
      ends = Arrays.copyOf(ends, 2 * count);
      quotings = Arrays.copyOf(quotings, 2 * count);
      encoded = Arrays.copyOf(encoded, 2 * count);
    }
    starts[count] = start;
    ends[count] = end;
    quotings[count] = quoting;
    encoded[count++] = isEncoded;
  }

  private int decode(int start, int end, Quoting quoting) {
    byte[] bytes = window.bytes;
    int to = start;
    for (int at = start; at < end; ) {
      byte next = bytes[at];
      if (isContinuationAt(at)) {
        at = afterLineEnd(at + 1);
      } else if (next == '\r'
          && afterLineEnd(at) - at == dialect.lineEnd().length()
          && dialect.lineEnd().charAt(0) == '\r') {
        // Only the file's own line end stands for LF. Any other is part of the value.
        at = afterLineEnd(at);
        bytes[to++] = '\n';
      } else if (quoting == Quoting.ESCAPED && next == '\\') {
        int known = "nrt".indexOf(bytes[at + 1]);
        bytes[to++] = known < 0 ? bytes[at + 1] : (byte) "\n\r\t".charAt(known);
        at += 2;
      } else {
        at += quoting.spansLines() && next == bytes[start - 1] ? 2 : 1;
        bytes[to++] = next;
      }
    }
    return to;
  }
}
