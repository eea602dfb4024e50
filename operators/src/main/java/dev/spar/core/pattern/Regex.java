package dev.spar.core.pattern;

import dev.spar.core.data.Utf8;
import dev.spar.core.error.SplException;
import dev.spar.core.job.Job;
import dev.spar.core.value.MadeFromText;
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
  private final RequiredText required;
  private final byte[] requiredBytes;

  /** See {@link RequiredText#lastOf}. */
  private final char last;

  private Regex(Pattern pattern) {
    this.pattern = pattern;
    required = RequiredText.of(pattern.pattern(), pattern.flags() != 0);
    requiredBytes = Utf8.of(required.text()).bytes();
    last = RequiredText.lastOf(pattern.pattern(), pattern.flags() != 0);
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
    return required.isIn(text) ? new Finder(job).find(text) : null;
  }

  /** Searches one text after another with one matcher, on one thread. */
  public final class Finder {
    private final CancellableText shown;
    private final Matcher matcher = pattern.matcher("");

    public Finder(Job job) {
      shown = new CancellableText(job);
    }

    /** As {@link Regex#find}, but the next search moves the matcher. */
    public @Nullable Matcher find(String text) {
      return required.isIn(text) && matcher.reset(shown.showing(text)).find() ? matcher : null;
    }

    public @Nullable Matcher find(Utf8 text) {
      int start = text.start();
      // A line end, which may follow the $, is a control character or is not ASCII.
      byte end = last == 0 || text.length() == 0 ? 0 : text.bytes()[start + text.length() - 1];
      if (end >= ' ' && end != last) {
        return null;
      }
      boolean possible =
          required.leads()
              ? text.length() >= requiredBytes.length
                  && Utf8.hasAt(text.bytes(), start, requiredBytes)
              : Utf8.endOfFirst(text.bytes(), start, start + text.length(), requiredBytes) >= 0;
      return possible && matcher.reset(shown.showing(text)).find() ? matcher : null;
    }
  }

  /** An expression that one run of a kernel looks for in all its members. */
  @MadeFromText
  public static final class Fixed {
    private final String regex;
    private final @Nullable Finder[] byOptions = new Finder[3];

    private Fixed(String regex) {
      this.regex = regex;
    }

    public static Fixed of(String regex) {
      return new Fixed(regex);
    }

    public Finder finder(boolean anyCase, boolean unicode, Job job) {
      int options = !anyCase ? 0 : unicode ? 2 : 1;
      Finder finder = byOptions[options];
      if (finder == null) {
        finder = Regex.of(regex, anyCase, unicode).new Finder(job);
        byOptions[options] = finder;
      }
      return finder;
    }
  }

  /** As {@link Pattern#split(CharSequence, int)}. */
  public String[] split(String text, int limit, Job job) {
    return pattern.split(new CancellableText(job).showing(text), limit);
  }

  @Override
  public String toString() {
    return pattern.pattern();
  }
}
