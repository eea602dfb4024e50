package dev.spar.core.source;

import dev.spar.core.data.Seq;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.loop.MemberExpr;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A {@code select} that a source runs itself, so as to decode most fields only for the rows that
 * pass. Its condition is pure, and looks at one row at a time.
 *
 * @param tested the fields that the condition reads
 * @param kept the fields that are read afterwards, or null for all
 */
public record Sieve(
    MemberExpr condition, Location location, Set<String> tested, @Nullable Set<String> kept) {
  /** The rows that pass, of a table of the tested fields. */
  public int[] passing(Seq table) {
    try {
      return condition.matches(Batch.of(table));
    } catch (SplException e) {
      throw e.at(location);
    }
  }

  @Override
  public String toString() {
    return "keeping " + condition;
  }
}
