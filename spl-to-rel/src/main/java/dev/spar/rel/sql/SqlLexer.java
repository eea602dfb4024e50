package dev.spar.rel.sql;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.rel.sql.SqlToken.Kind;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts SQL into tokens, from any position, since only its reader knows where a path stands. */
final class SqlLexer {
  private static final Pattern NUMBER = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");

  /** How one of JDBC's escapes begins. No SPL expression does. */
  private static final Pattern ESCAPE =
      Pattern.compile("(?i)\\{\\s*((?:d|t|ts|escape)(?=\\s*')|fn(?=\\s+\\w))");

  private final Location location;
  private final String text;

  SqlLexer(Location location) {
    this.location = location;
    text = location.text();
  }

  SqlToken after(SqlToken token) {
    return at(token.end());
  }

  /** The first token from a position on. A semicolon ends the SQL. */
  SqlToken at(int position) {
    int start = pastBlanks(position);
    if (start == text.length() || text.charAt(start) == ';') {
      return token(Kind.END, start, start);
    }
    char first = text.charAt(start);
    if (first == '\'' || first == '"' || first == '`') {
      return token(first == '\'' ? Kind.STRING : Kind.QUOTED, start, endOfQuotes(start));
    } else if (first == '{') {
      Matcher escape = ESCAPE.matcher(text).region(start, text.length());
      return escape.lookingAt()
          ? token(Kind.SYMBOL, start, escape.end()).reading("{" + escape.group(1))
          : token(Kind.EXPRESSION, start, endOfBraces(start));
    } else if (first == '?') {
      return token(Kind.PARAMETER, start, endOfRun(start + 1, c -> c >= '0' && c <= '9'));
    } else if (Character.isJavaIdentifierStart(first)) {
      return token(Kind.WORD, start, endOfRun(start, Character::isJavaIdentifierPart));
    }
    Matcher number = NUMBER.matcher(text).region(start, text.length());
    return number.lookingAt()
        ? token(Kind.NUMBER, start, number.end())
        : token(
            Kind.SYMBOL,
            start,
            start + (text.startsWith("==", start) || text.startsWith("::", start) ? 2 : 1));
  }

  /** The name of a table that begins with this token. */
  SqlToken path(SqlToken first) {
    if (first.kind() == Kind.STRING
        || first.kind() == Kind.QUOTED
        || first.kind() == Kind.EXPRESSION) {
      return first;
    }
    int end = endOfRun(first.start(), c -> !Character.isWhitespace(c) && ",;()".indexOf(c) < 0);
    if (end == first.start()) {
      throw error("a file's name is needed here", first.start(), first.end());
    }
    return token(Kind.WORD, first.start(), end);
  }

  SplException error(String reason, int start, int end) {
    return new SplException(ErrorCode.SYNTAX, reason).at(location.narrowedTo(start, end));
  }

  private SqlToken token(Kind kind, int start, int end) {
    return new SqlToken(kind, text.substring(start, end), start, end);
  }

  private int pastBlanks(int position) {
    while (true) {
      position = endOfRun(position, c -> Character.isWhitespace(c) || c == '\uFEFF');
      if (text.startsWith("--", position)) {
        position = endOfRun(position, c -> c != '\n' && c != '\r');
      } else if (text.startsWith("/*", position)) {
        int end = text.indexOf("*/", position + 2);
        if (end < 0) {
          throw error("this comment is never closed", position, position + 2);
        }
        position = end + 2;
      } else {
        return position;
      }
    }
  }

  private int endOfRun(int position, IntPredicate belongs) {
    while (position < text.length() && belongs.test(text.charAt(position))) {
      position++;
    }
    return position;
  }

  private int endOfQuotes(int start) {
    char quote = text.charAt(start);
    int end = start;
    do {
      end = text.indexOf(quote, end + 1) + 1;
      if (end == 0) {
        throw error("this quote is never closed", start, start + 1);
      }
    } while (end < text.length() && text.charAt(end) == quote);
    return end;
  }

  /** Inside braces the quotes are SPL's, in which a backslash escapes. */
  private int endOfBraces(int start) {
    int depth = 0;
    char quote = 0;
    for (int at = start; at < text.length(); at++) {
      char c = text.charAt(at);
      if (quote != 0) {
        at += c == '\\' ? 1 : 0;
        quote = c == quote ? 0 : quote;
      } else if (c == '"' || c == '\'') {
        quote = c;
      } else if (c == '{') {
        depth++;
      } else if (c == '}' && --depth == 0) {
        return at + 1;
      }
    }
    throw error("this brace is never closed", start, start + 1);
  }
}
