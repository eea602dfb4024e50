package dev.spar.core.step;

import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One call of a set operation, with its arguments: plain data that a planner can read and rebuild.
 * All the state of a pass lives in the operator that it opens, so it may be opened again.
 */
public interface Step {
  /**
   * Reads nothing yet. Given a stream with no batch, which stands for null, the operator yields
   * none; it also yields none where the function's result is null.
   */
  Operator open(Operator input, Execution run);

  /** Every loop expression that it evaluates. */
  List<MemberExpr> expressions();

  /** Whether the function's result is the first member of the output, as for {@code sum}. */
  default boolean givesOneValue() {
    return false;
  }

  /** The function's result for a cursor, if its output is null or empty and it is not one value. */
  default @Nullable Seq ofEmptyCursor(@Nullable Seq output) {
    return null;
  }

  /** Where the members of a step's output come from. */
  enum Origin {
    /** They are records that it makes. */
    NEW,
    /** They are members of its input, each at most once. */
    INPUT,
    UNKNOWN
  }

  default Origin origin() {
    return Origin.UNKNOWN;
  }

  /** A step that does the same, and perhaps faster, to records that no script can hold yet. */
  default Step onTemporaries() {
    return this;
  }

  /** Whether it reads so little of a sequence in memory that a plan would only add to its cost. */
  default boolean stopsEarly() {
    return false;
  }

  default Traits traits() {
    return Loops.traitsOf(expressions());
  }

  /** Whether running it changes nothing that a script can see. */
  default boolean isPure() {
    return Loops.arePure(expressions());
  }

  /**
   * Its output for a sequence that is taken as a single batch. A step may cut this short, since
   * scripts call it on tiny sequences in tight loops.
   */
  default @Nullable Seq applyWhole(Seq members, Execution run) {
    return run.collect(open(Operators.of(Batch.whole(members)), run));
  }
}
