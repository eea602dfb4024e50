package dev.spar.rel.physical;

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
import java.util.regex.Pattern;
import java.util.stream.Collectors;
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
          "REGEXP_EXTRACT", "regexpExtract",
          "REGEXP_REPLACE", "regexpReplace");
  private static final Pattern BACKSLASHED = Pattern.compile("\\\\(?:(\\d)|.)");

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
    String text =
        operator.getName().toLowerCase(Locale.ROOT)
            + operands.stream().map(Expr::toString).collect(Collectors.joining(", ", "(", ")"));
    return SqlScalars.call(
        SqlPatterns.class, onlyRuns ? "likeRuns" : name, text, List.of(), operands);
  }

  @SplFunction(form = "likeRuns(text, pattern)", doc = "Like, where the only wildcard is %.")
  public static boolean likeRuns(String text, String pattern) {
    return Wildcards.of(pattern, true).matches(text, false);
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

  @SplFunction(
      form = "regexpReplace(text, regex, replacement)",
      doc = "With every match replaced. A group is $1, as in Java, or \\1, as in most databases.")
  public static String regexpReplace(
      String text, String regex, String replacement, Context context) {
    Matcher match = Regex.of(regex, false, false).find(text, context.job());
    if (match == null) {
      return text;
    }
    String forJava =
        BACKSLASHED
            .matcher(replacement)
            .replaceAll(escape -> escape.group(1) == null ? "$0" : "\\$$1");
    try {
      return match.replaceAll(forJava);
    } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
      throw SplException.badArgument("'" + replacement + "' is no replacement: " + e.getMessage());
    }
  }
}
