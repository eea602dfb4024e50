package dev.spar.runtime.library.storage;

import dev.spar.core.error.SplException;
import org.jspecify.annotations.Nullable;

/** Run {@code which}, from 1, of {@code count} runs of rows. */
record Segment(int which, int count) {
  /** As a script writes it: {@code k:n}, or nothing for all the rows. */
  static Segment of(@Nullable Integer which, @Nullable Integer count) {
    if (which == null && count == null) {
      return new Segment(1, 1);
    } else if (which == null || count == null || which < 1 || which > count) {
      throw SplException.badArgument("a segment is written k:n, with k from 1 to n");
    }
    return new Segment(which, count);
  }
}
