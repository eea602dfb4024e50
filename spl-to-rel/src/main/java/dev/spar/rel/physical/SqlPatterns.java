package dev.spar.rel.physical;

import dev.spar.core.data.Column;
import dev.spar.core.data.Utf8;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.function.SplFunction;
import dev.spar.core.pattern.Regex;
import dev.spar.core.pattern.Wildcards;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import org.apache.calcite.sql.SqlOperator;
import org.jspecify.annotations.Nullable;

/** SQL's pattern matching. Calcite's own could not be stopped if a pattern ran away. */
public final class SqlPatterns {
  private static final Map<String, String> FUNCTIONS =
      Map.of(
          "LIKE", "like",
          "ILIKE", "ilike",
          "SIMILAR TO", "similar",
          "REGEXP_LIKE", "regexpLike",
          "REGEXP_EXTRACT", "regexpExtract");

  private SqlPatterns() {}

  static boolean has(SqlOperator operator) {
    return FUNCTIONS.containsKey(operator.getName());
  }

  static Expr call(SqlOperator operator, List<Expr> operands) {
    String name = FUNCTIONS.getOrDefault(operator.getName(), "");
    boolean onlyRuns =
        name.equals("like")
            && operands.size() == 2
            && operands.get(1) instanceof Constant fixed
            && fixed.value() instanceof String pattern
            && !pattern.contains("_")
            && !pattern.contains("\\");
    String text = Exprs.callText(operator.getName().toLowerCase(Locale.ROOT), operands);
    return SqlScalars.call(
        SqlPatterns.class, onlyRuns ? "likeRuns" : name, text, List.of(), operands);
  }

  @SplFunction(form = "likeRuns(text, pattern)", doc = "Like, where the only wildcard is %.")
  public static boolean likeRuns(String text, String pattern) {
    return Wildcards.of(pattern, true).matches(text, false);
  }

  public static @Nullable Column likeRuns(Column texts, String pattern) {
    return Wildcards.of(pattern, true).matchesEach(texts);
  }

  public static boolean likeRuns(Utf8 text, Wildcards.Readings pattern) {
    return pattern.sql().matches(text, false);
  }

  @SplFunction(form = "like(text, pattern, escape)", doc = "SQL's like.")
  public static boolean like(
      String text, String pattern, @Nullable String escape, Context context) {
    return fits(text, new LikePattern(LikePattern.Kind.LIKE, pattern, escape), context);
  }

  @SplFunction(form = "ilike(text, pattern, escape)", doc = "Likewise in any letter case.")
  public static boolean ilike(
      String text, String pattern, @Nullable String escape, Context context) {
    return fits(text, new LikePattern(LikePattern.Kind.ILIKE, pattern, escape), context);
  }

  @SplFunction(form = "similar(text, pattern, escape)", doc = "SQL's similar to.")
  public static boolean similar(
      String text, String pattern, @Nullable String escape, Context context) {
    return fits(text, new LikePattern(LikePattern.Kind.SIMILAR, pattern, escape), context);
  }

  private static boolean fits(String text, LikePattern pattern, Context context) {
    return pattern.regex().find(text, context.job()) != null;
  }

  @SplFunction(form = "regexpLike(text, regex, flags)", doc = "Whether there is a match.")
  public static boolean regexpLike(
      String text, String regex, @Nullable String flags, Context context) {
    StringBuilder modes = new StringBuilder();
    for (int i = 0; flags != null && i < flags.length(); i++) {
      modes.append(
          switch (flags.charAt(i)) {
            case 'i' -> "(?iu)";
            case 'c' -> "(?-i)";
            case 'n' -> "(?s)";
            case 's' -> "(?-s)";
            case 'm' -> "(?m)";
            default ->
                throw SplException.badArgument("the flags of regexp_like are i, c, n, s and m");
          });
    }
    return Regex.of(flags == null ? regex : modes + regex, false, false).find(text, context.job())
        != null;
  }

  @SplFunction(
      form = "regexpExtract(text, regex, start, occurrence)",
      doc = "A match, or its group if it has one.")
  public static @Nullable String regexpExtract(
      String text,
      String regex,
      @Nullable Integer start,
      @Nullable Integer occurrence,
      Context context) {
    int from = start == null ? 0 : start - 1;
    int earlier = occurrence == null ? 0 : occurrence - 1;
    Regex compiled = Regex.of(regex, false, false);
    if (from < 0 || earlier < 0) {
      throw SplException.badArgument("regexp_extract counts positions and occurrences from 1");
    } else if (compiled.groupCount() > 1) {
      throw SplException.badArgument("regexp_extract takes a pattern with at most one group")
          .hint("Write the others as (?:...).");
    }
    Matcher match =
        from < text.length() ? compiled.find(text.substring(from), context.job()) : null;
    for (; match != null && earlier > 0; earlier--) {
      match = match.find() ? match : null;
    }
    return match == null ? null : match.group(match.groupCount());
  }
}
