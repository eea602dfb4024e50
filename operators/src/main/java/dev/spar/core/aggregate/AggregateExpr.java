package dev.spar.core.aggregate;

import dev.spar.core.expr.Name;
import dev.spar.core.loop.MemberExpr;
import java.util.List;

/**
 * An expression over aggregates, such as {@code sum(a)/count(1)}, taken apart.
 *
 * @param result the expression with each aggregate call replaced by a name that no script can
 *     write; it is evaluated on records that hold each aggregate's value in a field of that name
 * @param names that name for each of the aggregates; none if the expression stands for its one
 *     aggregate
 */
public record AggregateExpr(MemberExpr result, List<Aggregate> aggregates, List<String> names) {
  /** An expression that is to be taken as this aggregate. */
  public static AggregateExpr standingFor(Aggregate aggregate, MemberExpr written) {
    return new AggregateExpr(written, List.of(aggregate), List.of());
  }

  /** Whether it is one aggregate call and nothing else. */
  public boolean isBare() {
    return aggregates.size() == 1 && (names.isEmpty() || result.expr() instanceof Name);
  }

  /** The name of a field that holds it, unless one is given. */
  public String defaultName() {
    return names.isEmpty() ? result.expr().defaultName() : result.toString();
  }
}
