package dev.spar.core.value;

import java.util.HexFormat;

/** Backslash escapes in text. */
public final class Escapes {
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private Escapes() {}

  /** The text in double quotes, as a literal would spell it. */
  public static String quote(String text) {
    return '"' + escape(text, false, false) + '"';
  }

  /** Escapes tab, CR, LF, backslash and the double quote, and more if asked. */
  public static String escape(String text, boolean apostrophes, boolean beyondAscii) {
    StringBuilder escaped = new StringBuilder(text.length() + 8);
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '\t' -> escaped.append("\\t");
        case '\r' -> escaped.append("\\r");
        case '\n' -> escaped.append("\\n");
        case '"', '\\' -> escaped.append('\\').append(c);
        case '\'' -> escaped.append(apostrophes ? "\\'" : "'");
        default -> {
          if (beyondAscii && c > 127) {
            escaped.append("\\u").append(HEX.toHexDigits(c));
          } else {
            escaped.append(c);
          }
        }
      }
    }
    return escaped.toString();
  }

  /** Undoes {@link #escape}. A backslash before any other character gives that character. */
  public static String unescape(String text) {
    if (text.indexOf('\\') < 0) {
      return text;
    }
    StringBuilder plain = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\\' && i + 1 < text.length()) {
        c = text.charAt(++i);
        if (c == 'u' && startsCode(text, i + 1)) {
          c = (char) HexFormat.fromHexDigits(text, i + 1, i + 5);
          i += 4;
        } else {
          c = c == 't' ? '\t' : c == 'r' ? '\r' : c == 'n' ? '\n' : c;
        }
      }
      plain.append(c);
    }
    return plain.toString();
  }

  private static boolean startsCode(String text, int from) {
    for (int i = from; i < from + 4; i++) {
      if (i == text.length() || !HexFormat.isHexDigit(text.charAt(i))) {
        return false;
      }
    }
    return true;
  }
}
