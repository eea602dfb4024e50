package dev.spar.core.step;

import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.loop.MemberExpr;
import java.util.List;

/** Like a {@link Step}, but over several streams: a join, a merge, a concatenation. */
public interface Combination {
  Operator open(List<Operator> inputs, Execution run);

  /** Every loop expression that it evaluates. */
  List<MemberExpr> expressions();

  /** Roughly how many rows it goes through, given so many and then those of one more input. */
  default long work(long soFar, long more) {
    return soFar + more;
  }

  /** Where the members of its output come from. */
  default Step.Origin origin() {
    return Step.Origin.UNKNOWN;
  }
}
