package dev.spar.core.group;

import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.aggregate.AggregateExpr;
import dev.spar.core.aggregate.First;
import dev.spar.core.loop.FieldName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A field of a summary, written {@code aggregate:name}. */
public record NamedAggregate(AggregateExpr aggregate, @Nullable FieldName name) {
  public String fieldName() {
    return name != null ? name.name() : aggregate.defaultName();
  }

  /** What must be accumulated for it. Without an aggregate, that is its first member's value. */
  public List<Aggregate> parts() {
    return aggregate.aggregates().isEmpty()
        ? List.of(new First(aggregate.result()))
        : aggregate.aggregates();
  }

  /** Whether its value is that of its one part. */
  boolean isPlain() {
    return aggregate.aggregates().isEmpty() || aggregate.isBare();
  }

  @Override
  public String toString() {
    return aggregate.result() + (name == null ? "" : ":" + name);
  }
}
