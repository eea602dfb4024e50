package dev.spar.jdbc;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One result of a statement.
 *
 * @param first null for a count; and, with a count of -1, for a result that is null
 */
public record Outcome(List<Heading> headings, @Nullable Block first, long updateCount) {
  /** How null is shown to a caller who must have a result set. */
  public static final Outcome NULL_ROW =
      new Outcome(
          List.of(new Heading(Heading.UNNAMED, Kind.NULL)),
          new Block(1, List.of(new Vector(1)), true),
          -1);

  public static Outcome count(long rows) {
    return new Outcome(List.of(), null, rows);
  }
}
