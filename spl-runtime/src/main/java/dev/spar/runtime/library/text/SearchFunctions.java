package dev.spar.runtime.library.text;

import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Utf8;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Example;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.pattern.Regex;
import dev.spar.core.pattern.Wildcards;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Looking for one string in another. */
public final class SearchFunctions {
  private static final Pattern BACKSLASHED = Pattern.compile("\\\\(?:(\\d)|.)");

  private SearchFunctions() {}

  @SplFunction(
      form = "pos(text, part, start)",
      doc =
          "The position of the first occurrence of a part, at or after the start; null if there is none.")
  @Example(spl = "pos(\"banana\",\"an\",3)", gives = "4")
  public static @Nullable Integer pos(
      String text,
      String part,
      @Nullable Integer start,
      @Option(letter = 'z', doc = "The last occurrence that begins at or before the start.")
          boolean backwards,
      @Option(letter = 'c', doc = "Ignore letter case.") boolean anyCase,
      @Option(letter = 'h', doc = "Look only at the head, or with z at the tail.")
          boolean anchored) {
    int at;
    if (anchored) {
      at = headAt(text, part, backwards ? text.length() - part.length() : 0, anyCase);
    } else if (backwards) {
      at =
          findLast(text, part, start == null ? text.length() - 1 : Math.max(0, start) - 1, anyCase);
    } else {
      at = find(text, part, start == null ? 0 : Math.max(1, start) - 1, anyCase, false);
    }
    return at < 0 ? null : at + 1;
  }

  public static @Nullable Integer pos(
      Utf8 text,
      Utf8 part,
      @Nullable Integer start,
      boolean backwards,
      boolean anyCase,
      boolean anchored) {
    if (start != null || backwards || anyCase || anchored || part.length() == 0) {
      return pos(text.string(), part.string(), start, backwards, anyCase, anchored);
    }
    int at = text.indexOf(part);
    return at < 0 ? null : text.range(0, at).units() + 1;
  }

  private static int headAt(String text, String part, int at, boolean anyCase) {
    return text.regionMatches(anyCase, at, part, 0, part.length()) ? at : -1;
  }

  @SplFunction(
      form = "substr(text, part)",
      doc = "What follows the first occurrence of a part; null if there is none.")
  @Example(spl = "substr(\"key=value\",\"=\")", gives = "\"value\"")
  public static @Nullable String substr(
      String text,
      String part,
      @Option(letter = 'l', doc = "What precedes it.") boolean before,
      @Option(letter = 'c', doc = "Ignore letter case.") boolean anyCase,
      @Option(letter = 'q', doc = "Pass over quoted parts.") boolean skipQuoted) {
    int at = find(text, part, 0, anyCase, skipQuoted);
    return at < 0 ? null : before ? text.substring(0, at) : text.substring(at + part.length());
  }

  public static @Nullable Utf8 substr(
      Utf8 text, Utf8 part, boolean before, boolean anyCase, boolean skipQuoted) {
    if (anyCase || skipQuoted || part.length() == 0) {
      String found = substr(text.string(), part.string(), before, anyCase, skipQuoted);
      return found == null ? null : Utf8.of(found);
    }
    int at = text.indexOf(part);
    return at < 0 ? null : text.range(before ? 0 : at + part.length(), before ? at : text.length());
  }

  @SplFunction(
      form = "replace(text, part, replacement)",
      doc = "The string with every occurrence of a part replaced, literally.")
  @Example(spl = "replace(\"a-b-c\",\"-\",\"+\")", gives = "\"a+b+c\"")
  public static String replace(
      String text,
      String part,
      String replacement,
      @Option(letter = '1', doc = "Only the first.") boolean once,
      @Option(letter = 'c', doc = "Ignore letter case.") boolean anyCase,
      @Option(letter = 'q', doc = "Leave quoted parts alone.") boolean skipQuoted) {
    if (part.isEmpty()) {
      return text;
    }
    if (!once && !anyCase && !skipQuoted) {
      return text.replace(part, replacement);
    }
    StringBuilder replaced = new StringBuilder();
    int done = 0;
    for (int at = find(text, part, 0, anyCase, skipQuoted);
        at >= 0;
        at = once ? -1 : find(text, part, done, anyCase, skipQuoted)) {
      replaced.append(text, done, at).append(replacement);
      done = at + part.length();
    }
    return done == 0 ? text : replaced.append(text, done, text.length()).toString();
  }

  public static Utf8 replace(
      Utf8 text, Utf8 part, Utf8 replacement, boolean once, boolean anyCase, boolean skipQuoted) {
    return once || anyCase || skipQuoted || part.length() == 0
        ? Utf8.of(
            replace(text.string(), part.string(), replacement.string(), once, anyCase, skipQuoted))
        : text.replace(part, replacement);
  }

  @SplFunction(
      form = "like(text, pattern)",
      doc =
          "Whether all of the string fits the pattern, where * is any run and ? any character, unless a backslash comes first. False for null.")
  @Example(spl = "like(\"report.csv\",\"*.csv\")", gives = "true")
  public static boolean like(
      @Nullable String text,
      @Nullable String pattern,
      @Option(letter = 'c', doc = "Ignore letter case.") boolean anyCase,
      @Option(letter = 's', doc = "The wildcards are % and _, and case always counts.")
          boolean sql) {
    return text != null
        && pattern != null
        && Wildcards.of(pattern, sql).matches(text, anyCase && !sql);
  }

  public static @Nullable Column like(
      Column texts, @Nullable String pattern, boolean anyCase, boolean sql) {
    return pattern == null || (anyCase && !sql)
        ? null
        : Wildcards.of(pattern, sql).matchesEach(texts);
  }

  public static boolean like(Utf8 text, Wildcards.Readings pattern, boolean anyCase, boolean sql) {
    return (sql ? pattern.sql() : pattern.plain()).matches(text, anyCase && !sql);
  }

  @SplFunction(
      form = "s.regex(pattern)",
      doc =
          "All groups of all matches of a regular expression, or the string itself if it has no group; null if nothing matches.")
  @Example(spl = "\"x=1,y=2\".regex(\"(\\\\w)=(\\\\d)\")", gives = "[\"x\", \"1\", \"y\", \"2\"]")
  public static @Nullable Object regex(
      String text,
      String pattern,
      @Option(letter = 'c', doc = "Ignore the case of ASCII letters.") boolean anyCase,
      @Option(letter = 'u', doc = "With c, of all letters.") boolean unicode,
      Context context) {
    Matcher matcher = Regex.of(pattern, anyCase, unicode).find(text, context.job());
    return matcher == null ? null : matcher.groupCount() == 0 ? text : groups(matcher);
  }

  public static @Nullable Object regex(
      Utf8 text, Regex.Fixed pattern, boolean anyCase, boolean unicode, Context context) {
    Matcher matcher = pattern.finder(anyCase, unicode, context.job()).find(text);
    return matcher == null ? null : matcher.groupCount() == 0 ? text.string() : groups(matcher);
  }

  private static Seq groups(Matcher matcher) {
    List<@Nullable String> groups = new ArrayList<>();
    do {
      for (int group = 1; group <= matcher.groupCount(); group++) {
        groups.add(matcher.group(group));
      }
    } while (matcher.find());
    return Seq.copyOf(groups);
  }

  private static int find(String text, String part, int from, boolean anyCase, boolean skipQuoted) {
    if (!anyCase && !skipQuoted) {
      return text.indexOf(part, from);
    }
    for (int i = from; i <= text.length() - part.length(); ) {
      int end = skipQuoted && i < text.length() ? Quoting.afterQuoted(text, i) : i;
      if (end == i && headAt(text, part, i, anyCase) >= 0) {
        return i;
      }
      i = Math.max(i + 1, end);
    }
    return -1;
  }

  private static int findLast(String text, String part, int from, boolean anyCase) {
    if (!anyCase) {
      return text.lastIndexOf(part, from);
    }
    int at = Math.min(from, text.length() - part.length());
    while (at >= 0 && headAt(text, part, at, true) < 0) {
      at--;
    }
    return at;
  }

  @SplFunction(
      form = "regexreplace(text, pattern, replacement)",
      doc =
          "A string with every match of a regular expression replaced. In the replacement, $1 is the first group, and so is 1 after a backslash.")
  @Example(spl = "regexreplace(\"a1b22\",\"([0-9]+)\",\"<$1>\")", gives = "\"a<1>b<22>\"")
  public static String regexreplace(
      String text,
      String pattern,
      String replacement,
      @Option(letter = '1', doc = "Only the first.") boolean once,
      @Option(letter = 'c', doc = "Ignore letter case.") boolean anyCase,
      Context context) {
    Matcher match = Regex.of(pattern, anyCase, anyCase).find(text, context.job());
    if (match == null) {
      return text;
    }
    String forJava =
        BACKSLASHED
            .matcher(replacement)
            .replaceAll(escape -> escape.group(1) == null ? "$0" : "\\$$1");
    try {
      return once ? match.replaceFirst(forJava) : match.replaceAll(forJava);
    } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
      throw SplException.badArgument("'" + replacement + "' is no replacement: " + e.getMessage());
    }
  }
}
