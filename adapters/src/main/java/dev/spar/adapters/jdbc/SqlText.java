package dev.spar.adapters.jdbc;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What can be told of SQL in any dialect without parsing it. */
public final class SqlText {
  private static final Pattern NOT_CODE =
      Pattern.compile(
          "(?<!\\w)[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|'[^']*+'|\"[^\"]*+\"|`[^`]*+`"
              + "|--[^\\n]*+|/\\*.*?\\*/|(?<!\\w)(\\$\\w*+\\$).*?\\1|\\?\\?",
          Pattern.DOTALL);
  private static final Pattern WORD = Pattern.compile("\\w++");
  private static final Pattern ENDING = Pattern.compile(";[\\s;]*+\\z");
  private static final Set<String> READING = Set.of("select", "with", "values", "table");
  private static final Set<String> NOT_JUST_READING =
      Set.of("insert", "update", "delete", "merge", "into", "for");

  private final String text;

  /** The text with comments blanked, and strings and quoted names filled with quotes. */
  private final String code;

  public SqlText(String text) {
    this.text = text;
    code =
        NOT_CODE
            .matcher(text)
            .replaceAll(
                found -> {
                  boolean comment = found.group().startsWith("--") || found.group().startsWith("/");
                  return (comment ? " " : "'").repeat(found.group().length());
                });
  }

  /** Its keywords and unquoted names, in lower case. */
  public List<String> words() {
    return WORD.matcher(code.toLowerCase(Locale.ROOT)).results().map(MatchResult::group).toList();
  }

  String firstWord() {
    Matcher word = WORD.matcher(code);
    return word.find() ? word.group().toLowerCase(Locale.ROOT) : "";
  }

  /** Whether it is one query that changes and locks nothing, and so may be a subquery. */
  public boolean isPlainQuery() {
    return READING.contains(firstWord())
        && Collections.disjoint(words(), NOT_JUST_READING)
        && code.lastIndexOf(';', end() - 1) < 0;
  }

  /** The text without its last semicolon. It may end in a line comment. */
  public String unterminated() {
    return text.substring(0, end());
  }

  private int end() {
    Matcher ending = ENDING.matcher(code);
    return ending.find() ? ending.start() : text.length();
  }

  /** Where its {@code ?} stand. */
  int[] placeholders() {
    return IntStream.range(0, code.length()).filter(at -> code.charAt(at) == '?').toArray();
  }
}
