package dev.spar.server.session;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the marks in text that are not inside quotes. */
public final class Scanning {
  private static final Pattern QUOTED_SQL =
      Pattern.compile("(?s)'[^']*+'|\"[^\"]*+\"|--[^\\n]*+|/\\*.*?(?:\\*/|$)");
  private static final Pattern PLACEHOLDER = Pattern.compile("\\?(\\d{0,4})");

  private Scanning() {}

  /** The parts between commas that are outside quotes and brackets; none for blank text. */
  public static List<String> arguments(String text) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    while (!text.isBlank() && start <= text.length()) {
      int end = find(text, start, ',');
      parts.add(text.substring(start, end).strip());
      start = end + 1;
    }
    return parts;
  }

  /** Where a mark is next found outside quotes and brackets, or the length of the text. */
  public static int find(String text, int from, char mark) {
    int depth = 0;
    for (int at = from; at < text.length(); at++) {
      char next = text.charAt(at);
      if (next == mark && depth == 0) {
        return at;
      } else if (next == '"' || next == '\'') {
        at = closingQuote(text, at);
      } else {
        depth += "([{".indexOf(next) >= 0 ? 1 : ")]}".indexOf(next) >= 0 ? -1 : 0;
      }
    }
    return text.length();
  }

  /** A quote that is never closed, as in O'Brien, is a plain character. */
  private static int closingQuote(String text, int open) {
    for (int at = open + 1; at < text.length(); at++) {
      if (text.charAt(at) == text.charAt(open)) {
        return at;
      }
      at += text.charAt(at) == '\\' ? 1 : 0;
    }
    return open;
  }

  /** SQL without its strings, quoted names and comments. */
  static String bareSql(String sql) {
    return QUOTED_SQL.matcher(sql).replaceAll(" ");
  }

  /** How many values the {@code ?} and {@code ?n} of bare SQL ask for. */
  static int placeholders(String bareSql) {
    int plain = 0;
    int highest = 0;
    for (Matcher mark = PLACEHOLDER.matcher(bareSql); mark.find(); ) {
      if (mark.group(1).isEmpty()) {
        plain++;
      } else {
        highest = Math.max(highest, Integer.parseInt(mark.group(1)));
      }
    }
    return Math.max(plain, highest);
  }
}
