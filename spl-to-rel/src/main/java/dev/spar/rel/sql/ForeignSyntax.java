package dev.spar.rel.sql;

import dev.spar.rel.algebra.SqlTypes;
import dev.spar.rel.sql.SqlToken.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Puts PostgreSQL's and DuckDB's spellings of casts, types and literals in standard SQL. Each
 * method adds to the tokens so far, and returns the last token of the query that it used.
 */
final class ForeignSyntax {
  private static final Map<String, String> TYPES =
      Map.ofEntries(
          Map.entry("text", "VARCHAR"),
          Map.entry("string", "VARCHAR"),
          Map.entry("bool", "BOOLEAN"),
          Map.entry("int2", "SMALLINT"),
          Map.entry("int4", "INTEGER"),
          Map.entry("int8", "BIGINT"),
          Map.entry("long", "BIGINT"),
          Map.entry("float4", "REAL"),
          Map.entry("float8", "DOUBLE"),
          Map.entry("datetime", "TIMESTAMP"),
          Map.entry("timestamptz", "TIMESTAMP WITH TIME ZONE"));

  private static final Pattern SPAN =
      Pattern.compile(
          "(?i)\\s*([-+]?\\d+(?:\\.\\d+)?)\\s*(year|quarter|month|week|day|hour|minute|second|millisecond|microsecond)s?\\b\\s*"
              + "|\\s*([-+]?\\d+:\\d\\d:\\d\\d)\\s*");

  private final SqlLexer lexer;
  private final List<SqlToken> tokens;

  ForeignSyntax(SqlLexer lexer, List<SqlToken> tokens) {
    this.lexer = lexer;
    this.tokens = tokens;
  }

  /** {@code x::type}. */
  SqlToken postfixCast(SqlToken colons) {
    tokens.addAll(startOfOperand(), List.of(SqlToken.added("cast"), SqlToken.added("(")));
    tokens.add(colons.reading(" as "));
    SqlToken last = type(lexer.after(colons));
    tokens.add(SqlToken.added(")"));
    return last;
  }

  SqlToken type(SqlToken first) {
    if (first.kind() != Kind.WORD) {
      throw lexer.error("the name of a type is needed here", first.start(), first.end());
    }
    SqlToken next = lexer.after(first);
    boolean anyDecimal = first.is("decimal", "numeric") && !next.is("(");
    tokens.add(
        first.reading(
            anyDecimal
                ? SqlTypes.spelling(SqlTypeName.DECIMAL)
                : TYPES.getOrDefault(first.lowerCase(), first.text())));
    SqlToken last = first;
    for (boolean inside = false; next.kind() != Kind.END; next = lexer.after(next)) {
      boolean continues =
          inside
              || next.is("(", "precision", "varying", "with", "without")
              || (next.is("local", "time", "zone")
                  && last.is("with", "without", "local", "time")
                  && !last.equals(first));
      if (!continues) {
        break;
      }
      inside = next.is("(") || (inside && !next.is(")"));
      tokens.add(next);
      last = next;
    }
    return last;
  }

  /** Where the operand begins that the tokens so far end with, such as a name or a call. */
  int startOfOperand() {
    int start = tokens.size() - 1;
    while (start > 2) {
      SqlToken last = tokens.get(start);
      start =
          last.is(")")
              ? opening(start, "(", ")")
              : last.is("]")
                  ? opening(start, "[", "]")
                  : last.is("end") ? opening(start, "case", "end") : start;
      SqlToken before = tokens.get(start - 1);
      if (before.is(".") || (last.is(")") && before.is("filter")) || before.is("over")) {
        start -= 2;
      } else if (last.is(")") && before.is("group") && tokens.get(start - 2).is("within")) {
        start -= 3;
      } else if (last.is("]") && !before.is("array")) {
        start--;
      } else {
        boolean isCall =
            last.is(")", "]")
                && (before.kind() == Kind.QUOTED
                    || (before.kind() == Kind.WORD
                        && before.text().matches("[\"\\s]*[$\\p{L}][\\w\"]*")
                        && (!Keywords.isReserved(before) || before.is("left", "right"))));
        return isCall || (last.kind() == Kind.STRING && before.is("date", "time"))
            ? start - 1
            : start;
      }
    }
    return start;
  }

  private int opening(int close, String opener, String closer) {
    int at = close;
    for (int depth = 1; depth > 0 && at > 2; ) {
      at--;
      depth += tokens.get(at).is(closer) ? 1 : tokens.get(at).is(opener) ? -1 : 0;
    }
    return at;
  }

  /** Takes a timestamp or an interval that begins with this word. Null if none does. */
  @Nullable SqlToken literal(SqlToken word, SqlToken next) {
    if (word.is("interval") && (next.kind() == Kind.STRING || next.kind() == Kind.NUMBER)) {
      return interval(word, next);
    }
    SqlToken text = next;
    if (word.is("timestamp") && next.is("with") && lexer.after(next).is("time")) {
      text = lexer.after(lexer.after(lexer.after(next)));
    }
    if (!word.is("timestamp", "timestamptz") || text.kind() != Kind.STRING) {
      return null;
    }
    // As a cast, it is read as any other text is: with a T or an offset, or without its seconds.
    String type =
        word.is("timestamp") && text.equals(next) ? "TIMESTAMP" : "TIMESTAMP WITH TIME ZONE";
    tokens.addAll(
        List.of(
            word.reading("cast"),
            SqlToken.added("("),
            text,
            SqlToken.added("as " + type),
            SqlToken.added(")")));
    return text;
  }

  /** Null if it is spelled in some other way, which Calcite may know. */
  @Nullable SqlToken interval(SqlToken word, SqlToken amount) {
    SqlToken unit = lexer.after(amount);
    boolean hasUnit = unit.kind() == Kind.WORD && SPAN.matcher("1" + unit.text()).matches();
    if (hasUnit && lexer.after(unit).is("to", "(")) {
      return null;
    }
    String spelled = hasUnit ? amount.content() + " " + unit.text() : amount.content();
    List<String> terms = new ArrayList<>();
    Matcher span = SPAN.matcher(spelled);
    for (int at = 0; at < spelled.length() || terms.isEmpty(); at = span.end()) {
      if (!span.region(at, spelled.length()).lookingAt()) {
        return null;
      }
      terms.add(
          span.group(3) != null
              ? "INTERVAL '" + span.group(3) + "' HOUR TO SECOND"
              : term(span.group(1), span.group(2).toUpperCase(Locale.ROOT)));
    }
    // Months and days make no one interval in Calcite, but can be added to a date in turn.
    SqlToken sign = tokens.get(tokens.size() - 1);
    boolean inTurn =
        sign.is("+", "-")
            && !tokens.get(tokens.size() - 2).is("(", ",", "*", "select")
            && spelled.matches("(?i).*(year|quarter|month).*")
            && !unit.is("*", "/", "::");
    tokens.add(
        word.reading(
            terms.size() == 1 || inTurn
                ? String.join(" " + sign.text() + " ", terms) + " "
                : "(" + String.join(" + ", terms) + ")"));
    return hasUnit ? unit : amount;
  }

  /** Calcite's literals have whole milliseconds, and a fraction only of a second. */
  private static String term(String count, String unit) {
    return switch (unit) {
      case "MICROSECOND" -> "(INTERVAL '1' SECOND * " + count + " / 1000000)";
      case "MILLISECOND" -> "(INTERVAL '1' SECOND * " + count + " / 1000)";
      default ->
          !count.contains(".")
              ? "INTERVAL '" + count + "' " + unit
              : "(INTERVAL "
                  + (unit.equals("DAY")
                      ? "'24' HOUR"
                      : unit.equals("WEEK") ? "'168' HOUR" : "'1' " + unit)
                  + " * "
                  + count
                  + ")";
    };
  }
}
