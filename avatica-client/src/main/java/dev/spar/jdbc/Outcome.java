package dev.spar.jdbc;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One result of a statement.
 *
 * @param first null for a count; and, with a count of -1, for a null among several results
 */
public record Outcome(List<Heading> headings, @Nullable Block first, long updateCount) {
  public static Outcome count(long rows) {
    return new Outcome(List.of(), null, rows);
  }
}
