package dev.spar.runtime.library.text;

import dev.spar.core.error.SplException;
import dev.spar.core.value.Memo;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Regular expressions, each compiled once. */
public final class Regexes {
  private static final Memo<String, Pattern> EXACT = compiledWith(0);
  private static final Memo<String, Pattern> ASCII_CASE = compiledWith(Pattern.CASE_INSENSITIVE);
  private static final Memo<String, Pattern> UNICODE_CASE =
      compiledWith(Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);

  private Regexes() {}

  /** Fails with a BAD_ARGUMENT if the expression is malformed. */
  public static Pattern of(String regex, boolean anyCase, boolean unicode) {
    return (!anyCase ? EXACT : unicode ? UNICODE_CASE : ASCII_CASE).get(regex);
  }

  private static Memo<String, Pattern> compiledWith(int flags) {
    return new Memo<>(
        regex -> {
          try {
            return Pattern.compile(regex, flags);
          } catch (PatternSyntaxException malformed) {
            throw SplException.badArgument(
                "\"" + regex + "\" is not a regular expression: " + malformed.getDescription());
          }
        });
  }
}
