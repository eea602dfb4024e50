package dev.spar.core.plan;

import dev.spar.core.data.Seq;
import dev.spar.core.error.Location;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.source.SequenceSource;
import dev.spar.core.source.Source;
import dev.spar.core.step.Combination;
import dev.spar.core.step.Step;
import java.util.List;

/** A tree of steps over sources. Each node keeps its place in the script, for errors. */
public sealed interface Plan {
  Location location();

  List<Plan> inputs();

  record Scan(Source source, Location location) implements Plan {
    @Override
    public List<Plan> inputs() {
      return List.of();
    }
  }

  record Apply(Plan input, Step step, Location location) implements Plan {
    @Override
    public List<Plan> inputs() {
      return List.of(input);
    }
  }

  record Combine(List<Plan> inputs, Combination combination, Location location) implements Plan {}

  static Plan of(Seq members) {
    return new Scan(new SequenceSource(members), Location.NOWHERE);
  }

  default Plan then(Step step, Location location) {
    return new Apply(this, step, location);
  }

  /** The loop expressions of this node alone. */
  default List<MemberExpr> expressions() {
    if (this instanceof Apply apply) {
      return apply.step().expressions();
    }
    return this instanceof Combine combine
        ? combine.combination().expressions()
        : ((Scan) this).source().expressions();
  }

  default boolean isPure() {
    boolean pure =
        this instanceof Apply apply ? apply.step().isPure() : Loops.arePure(expressions());
    for (Plan input : inputs()) {
      pure &= input.isPure();
    }
    return pure;
  }

  /** Roughly how many rows its sources hold. */
  default long sourceRows() {
    long rows = this instanceof Scan scan ? scan.source().estimatedRows() : 0;
    for (Plan input : inputs()) {
      rows += input.sourceRows();
    }
    return rows;
  }
}
