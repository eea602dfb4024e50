package dev.spar.core.join;

import dev.spar.core.error.SplException;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Combination;
import java.util.List;
import java.util.Locale;

/**
 * {@code joinx} and {@code join@m}: an equi-join of inputs that ascend by their keys, in key order.
 * Each record has a field for each input, which holds its member. No rows is an empty batch.
 *
 * @param copies whether each row gets its own copy of a member that the run made. Where no reader
 *     can tell, that lets a later step spill the members, as it cannot those that rows share
 */
public record MergeJoin(List<Side> sides, Kind kind, boolean copies) implements Combination {
  /**
   * One input.
   *
   * @param keys none for a plain member itself, a record's primary key, or else all its fields. A
   *     later side with fewer than the first is matched on the leading ones
   */
  public record Side(String name, List<MemberExpr> keys) {
    @Override
    public String toString() {
      return name + (keys.isEmpty() ? "" : " by " + keys);
    }
  }

  public enum Kind {
    INNER,
    LEFT,
    FULL,
    /** The first input's own members that match in every other. */
    MATCHED,
    /** Those that match in none. */
    UNMATCHED;

    /** Whether a key gives no row unless this input has it. */
    boolean needs(int input) {
      return this == INNER || this == MATCHED || (this != FULL && input == 0);
    }

    boolean filters() {
      return this == MATCHED || this == UNMATCHED;
    }
  }

  public MergeJoin(List<Side> sides, Kind kind) {
    this(sides, kind, false);
  }

  public MergeJoin {
    int width = sides.get(0).keys.size();
    for (Side side : sides) {
      if (width > 0 && side.keys.size() > width) {
        throw SplException.badArgument(
            side.name + " has more keys than the first input of the join");
      }
    }
  }

  @Override
  public Operator open(List<Operator> inputs, Execution run) {
    return new MergeJoiner(this, inputs, run);
  }

  @Override
  public List<MemberExpr> expressions() {
    return sides.stream().flatMap(side -> side.keys.stream()).toList();
  }

  @Override
  public String toString() {
    return kind.name().toLowerCase(Locale.ROOT) + " merge join of " + sides;
  }
}
