package dev.spar.cli.io;

import dev.spar.api.Fields;
import dev.spar.api.JavaValues;
import dev.spar.api.Members;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;

/** A value as one line of a table, and the room that such text takes on a terminal. */
public final class CellText {
  static final String CUT = "…";

  private static final int DEEPEST = 100;

  /** Records that refer to each other have far more paths than members. */
  private static final int LONGEST_WITH_CYCLE = 1000;

  private final StringBuilder text = new StringBuilder();
  private final List<Object> enclosing = new ArrayList<>();
  private int longest;

  private CellText(int longest) {
    this.longest = longest;
  }

  /**
   * A record or sequence that is met again inside itself is written {@code {…}} or {@code […]}.
   *
   * @param longest about where a nested value is cut short
   */
  public static String of(@Nullable Object value, int longest) {
    if (value instanceof Members || value instanceof Fields) {
      CellText nested = new CellText(longest);
      nested.add(value);
      return visible(nested.text.toString());
    }
    return visible(scalar(value));
  }

  private static String scalar(@Nullable Object value) {
    if (value instanceof byte[] blob) {
      return "0x" + HexFormat.of().formatHex(blob);
    }
    return value == null
        ? "null"
        : value instanceof String text ? text : JavaValues.exactText(value);
  }

  private void add(@Nullable Object value) {
    if (value instanceof Fields record) {
      addParts(record, '{', record.size(), '}');
    } else if (value instanceof Members members) {
      addParts(members, '[', members.size(), ']');
    } else if (value instanceof String string) {
      text.append('"').append(string.replace("\\", "\\\\").replace("\"", "\\\"")).append('"');
    } else {
      text.append(scalar(value));
    }
  }

  private void addParts(Object whole, char open, int count, char close) {
    boolean recurs = isEnclosing(whole);
    if (recurs) {
      longest = Math.min(longest, LONGEST_WITH_CYCLE);
    }
    text.append(open);
    enclosing.add(whole);
    for (int i = 0; i < count; i++) {
      text.append(i == 0 ? "" : ",");
      if (recurs || enclosing.size() > DEEPEST || text.length() > longest) {
        text.append(CUT);
        break;
      } else if (whole instanceof Fields record) {
        text.append(record.names().get(i)).append(':');
        add(record.at(i));
      } else {
        add(((Members) whole).get(i));
      }
    }
    enclosing.remove(enclosing.size() - 1);
    text.append(close);
  }

  private boolean isEnclosing(Object value) {
    for (Object outer : enclosing) {
      if ((outer instanceof Fields record
              && value instanceof Fields other
              && record.isSameRecord(other))
          || (outer instanceof Members list
              && value instanceof Members inner
              && list.isSameSequence(inner))) {
        return true;
      }
    }
    return false;
  }

  /** Spells out what would break the line, or turn the direction of the rest of it. */
  public static String visible(String text) {
    StringBuilder shown = null;
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (Character.isISOControl(next)
          || (next >= 0x2028 && next <= 0x202E)
          || (next >= 0x2066 && next <= 0x2069)) {
        shown = shown == null ? new StringBuilder().append(text, 0, i) : shown;
        shown.append(escape(next));
      } else if (shown != null) {
        shown.append(next);
      }
    }
    return shown == null ? text : shown.toString();
  }

  static String escape(int control) {
    return switch (control) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> "\\u" + HexFormat.of().toHexDigits((char) control);
    };
  }

  public static int width(String text) {
    int width = 0;
    for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
      width += width(text.codePointAt(i));
    }
    return width;
  }

  private static int width(int character) {
    return character < 0x80 ? 1 : Math.max(0, WCWidth.wcwidth(character));
  }

  /** The text, with its end cut off and marked if it is wider than the room. */
  public static String fit(String text, int room) {
    if (width(text) <= room) {
      return text;
    }
    int end = 0;
    for (int used = width(text.codePointAt(0)); used < room; used += width(text.codePointAt(end))) {
      end += Character.charCount(text.codePointAt(end));
    }
    return text.substring(0, end) + CUT;
  }
}
