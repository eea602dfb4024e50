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

/**
 * A tree of steps over sources. Each node keeps its place in the script, for errors. The planner
 * takes one as it was written, and gives back one whose nodes have estimates.
 */
public sealed interface Plan {
  double NO_ESTIMATE = -1;

  Location location();

  List<Plan> inputs();

  /** How many rows the planner expects of it, or {@link #NO_ESTIMATE}. */
  double estimate();

  Plan withEstimate(double rows);

  /** The same operation on other inputs. */
  Plan withInputs(List<Plan> inputs);

  record Scan(Source source, Location location, double estimate) implements Plan {
    public Scan(Source source, Location location) {
      this(source, location, NO_ESTIMATE);
    }

    @Override
    public List<Plan> inputs() {
      return List.of();
    }

    @Override
    public Plan withEstimate(double rows) {
      return new Scan(source, location, rows);
    }

    @Override
    public Plan withInputs(List<Plan> none) {
      return this;
    }

    public Scan withSource(Source other) {
      return new Scan(other, location, estimate);
    }
  }

  record Apply(Plan input, Step step, Location location, double estimate) implements Plan {
    public Apply(Plan input, Step step, Location location) {
      this(input, step, location, NO_ESTIMATE);
    }

    @Override
    public List<Plan> inputs() {
      return List.of(input);
    }

    @Override
    public Plan withEstimate(double rows) {
      return new Apply(input, step, location, rows);
    }

    @Override
    public Plan withInputs(List<Plan> inputs) {
      return new Apply(inputs.get(0), step, location, estimate);
    }

    public Apply withStep(Step other) {
      return new Apply(input, other, location, estimate);
    }
  }

  record Combine(List<Plan> inputs, Combination combination, Location location, double estimate)
      implements Plan {
    public Combine(List<Plan> inputs, Combination combination, Location location) {
      this(inputs, combination, location, NO_ESTIMATE);
    }

    @Override
    public Plan withEstimate(double rows) {
      return new Combine(inputs, combination, location, rows);
    }

    @Override
    public Plan withInputs(List<Plan> others) {
      return new Combine(others, combination, location, estimate);
    }

    public Combine withCombination(Combination other) {
      return new Combine(inputs, other, location, estimate);
    }
  }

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
      rows =
          this instanceof Combine combine
              ? combine.combination().work(rows, input.sourceRows())
              : input.sourceRows();
    }
    return rows;
  }

  /** Whether it only scans a sequence that a script holds. */
  default boolean isInMemory() {
    return this instanceof Scan scan && scan.source() instanceof SequenceSource;
  }

  /** Whether each of its members is a record that no script can hold yet, and comes just once. */
  default boolean yieldsTemporaries() {
    if (this instanceof Scan scan) {
      return scan.source().isRepeatable() && !isInMemory();
    }
    Step.Origin origin =
        this instanceof Apply apply
            ? (apply.step().isPure() ? apply.step().origin() : Step.Origin.UNKNOWN)
            : ((Combine) this).combination().origin();
    return origin == Step.Origin.NEW
        || (origin == Step.Origin.INPUT && inputs().stream().allMatch(Plan::yieldsTemporaries));
  }
}
