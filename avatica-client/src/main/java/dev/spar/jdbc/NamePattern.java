package dev.spar.jdbc;

import org.jspecify.annotations.Nullable;

/** A pattern of {@code DatabaseMetaData}: {@code %}, {@code _}, and a backslash before either. */
public final class NamePattern {
  private NamePattern() {}

  /** Null matches everything. */
  public static boolean matches(@Nullable String pattern, String name) {
    if (pattern == null) {
      return true;
    }
    int at = 0;
    int afterWildcard = -1;
    int skippedTo = 0;
    for (int position = 0; position < name.length(); ) {
      boolean escaped = pattern.startsWith("\\", at) && at + 1 < pattern.length();
      int wanted = at < pattern.length() ? pattern.charAt(escaped ? at + 1 : at) : -1;
      if (wanted == '%' && !escaped) {
        afterWildcard = ++at;
        skippedTo = position;
      } else if (wanted == name.charAt(position) || (wanted == '_' && !escaped)) {
        at += escaped ? 2 : 1;
        position++;
      } else if (afterWildcard >= 0) {
        at = afterWildcard;
        position = ++skippedTo;
      } else {
        return false;
      }
    }
    return pattern.substring(at).chars().allMatch(rest -> rest == '%');
  }
}
