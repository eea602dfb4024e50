package dev.spar.rel.sql;

import dev.spar.rel.sql.SqlToken.Kind;
import java.util.List;
import java.util.Set;

/**
 * Tells SQL's own words from names. Standard SQL reserves hundreds, such as day, value and user;
 * here a word is a keyword only if it shapes a query, or stands where only a keyword can.
 */
final class Keywords {
  /** Never the names of columns or aliases, unless they are quoted. */
  private static final Set<String> RESERVED =
      words(
          """
          all and as asc between by case cross desc distinct else end escape except exists false
          fetch for from full group having in inner intersect is join lateral left like limit minus
          natural not null offset on or order outer over qualify recursive right select similar then
          true union using values when where with
          current_date current_time current_timestamp localtime localtimestamp""");

  /** Calcite's parser takes these either way. */
  private static final Set<String> AMBIVALENT =
      words(
          """
          first following ignore ilike include last next nulls others pivot preceding respect
          separator sets ties unbounded unpivot exclude ordinality""");

  private static final Set<String> TIME_UNITS =
      words(
          "year quarter month week day hour minute second years months weeks days hours minutes seconds");

  private static final Set<String> TAKE_UNIT = words("extract timestampadd timestampdiff");

  private Keywords() {}

  private static Set<String> words(String text) {
    return Set.of(text.split("\\s+"));
  }

  static boolean isReserved(SqlToken word) {
    return RESERVED.contains(word.lowerCase());
  }

  /**
   * @param before the tokens that precede it, of which there are at least two
   * @param function the word before the innermost open parenthesis, in lower case
   */
  static boolean isKeyword(SqlToken word, List<SqlToken> before, SqlToken next, String function) {
    SqlToken last = before.get(before.size() - 1);
    SqlToken lastButOne = before.get(before.size() - 2);
    String text = word.lowerCase();
    if (last.is(".")
        || (next.is(".") && next.start() == word.end())
        || (last.is("as") && !next.is("(") && !word.is("select"))) {
      return false;
    }
    if (next.is("(") || RESERVED.contains(text) || AMBIVALENT.contains(text)) {
      return true;
    }
    if ((last.is("(") && TAKE_UNIT.contains(function))
        || (function.equals("convert") && text.startsWith("sql_"))) {
      return true;
    }
    if (TIME_UNITS.contains(text)) {
      return last.is("to")
          || lastButOne.is("interval")
          || (last.kind() == Kind.STRING && lastButOne.is("-"));
    }
    boolean follows = next.kind() == Kind.NUMBER || next.kind() == Kind.PARAMETER;
    return switch (text) {
      case "timestamptz" -> next.kind() == Kind.STRING;
      case "date", "time", "timestamp", "x" -> next.kind() == Kind.STRING;
      case "interval" -> follows || next.kind() == Kind.STRING;
      case "to" -> last.is("similar") || TIME_UNITS.contains(next.lowerCase());
      case "partition" -> next.is("by");
      case "within" -> next.is("group");
      case "grouping" -> next.is("sets");
      case "current" -> next.is("row");
      case "no" -> last.is("exclude");
      case "only" -> last.is("row", "rows");
      case "unknown" -> last.is("is") || (last.is("not") && lastButOne.is("is"));
      case "symmetric" -> last.is("between");
      case "placing" -> function.equals("overlay");
      case "leading", "trailing", "both" -> last.is("(") && function.equals("trim");
      case "window" ->
          next.kind() == Kind.QUOTED || (next.kind() == Kind.WORD && !isReserved(next));
      case "array" -> next.is("[");
      case "row", "rows", "range" ->
          follows
              || next.is("unbounded", "current", "interval", "only")
              || last.is("current")
              || lastButOne.is("offset")
              || (next.is("between")
                  && !last.is("where", "and", "or", "not", "when", "on", "having", ",", "select"));
      default -> false;
    };
  }
}
