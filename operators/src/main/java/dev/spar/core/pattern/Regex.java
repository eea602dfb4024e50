package dev.spar.core.pattern;

import dev.spar.core.error.SplException;
import dev.spar.core.job.Job;
import dev.spar.core.value.Memo;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** A regular expression, compiled once, whose work stops when its job is cancelled. */
public final class Regex {
  private static final Memo<String, Regex> EXACT = compiledWith(0);
  private static final Memo<String, Regex> ASCII_CASE = compiledWith(Pattern.CASE_INSENSITIVE);
  private static final Memo<String, Regex> UNICODE_CASE =
      compiledWith(Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);

  private final Pattern pattern;
  private final int required;

  private Regex(Pattern pattern) {
    this.pattern = pattern;
    required = RequiredCharacter.of(pattern.pattern());
  }

  /** Fails with a BAD_ARGUMENT if the expression is malformed. */
  public static Regex of(String regex, boolean anyCase, boolean unicode) {
    return (!anyCase ? EXACT : unicode ? UNICODE_CASE : ASCII_CASE).get(regex);
  }

  private static Memo<String, Regex> compiledWith(int flags) {
    return new Memo<>(
        regex -> {
          try {
            return new Regex(Pattern.compile(regex, flags));
          } catch (PatternSyntaxException malformed) {
            throw SplException.badArgument(
                "\"" + regex + "\" is not a regular expression: " + malformed.getDescription());
          }
        });
  }

  public int groupCount() {
    return pattern.matcher("").groupCount();
  }

  /** A matcher that stands at the first match, or null if there is none. */
  public @Nullable Matcher find(String text, Job job) {
    if (required != RequiredCharacter.NONE && text.indexOf(required) < 0) {
      return null;
    }
    Matcher matcher = pattern.matcher(new CancellableText(text, job));
    return matcher.find() ? matcher : null;
  }

  /** As {@link Pattern#split(CharSequence, int)}. */
  public String[] split(String text, int limit, Job job) {
    return pattern.split(new CancellableText(text, job), limit);
  }

  @Override
  public String toString() {
    return pattern.pattern();
  }
}
