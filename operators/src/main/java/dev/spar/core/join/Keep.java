package dev.spar.core.join;

import dev.spar.core.error.SplException;
import org.jspecify.annotations.Nullable;

/** Which members a lookup passes on. */
public enum Keep {
  ALL(""),
  /** Those that match every dimension. */
  MATCHED("@i"),
  /** Those that match none. */
  UNMATCHED("@d");

  private final String option;

  Keep(String option) {
    this.option = option;
  }

  public static Keep of(boolean matched, boolean unmatched) {
    if (matched && unmatched) {
      throw SplException.badArgument("@i and @d cannot be used together");
    }
    return matched ? MATCHED : unmatched ? UNMATCHED : ALL;
  }

  /** The places to keep among some matches, or null for all of them. */
  int @Nullable [] among(int[] matches) {
    if (this == ALL || (this == MATCHED && RowNumbers.allMatched(matches))) {
      return null;
    }
    int[] places = RowNumbers.where(matches, this == MATCHED);
    return places.length == matches.length ? null : places;
  }

  String option() {
    return option;
  }
}
