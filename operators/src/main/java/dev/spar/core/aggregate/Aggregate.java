package dev.spar.core.aggregate;

import dev.spar.core.loop.MemberExpr;
import java.util.List;

/** One call of an aggregate function, with its arguments. */
public interface Aggregate {
  /** What it evaluates for each member. */
  List<MemberExpr> arguments();
}
