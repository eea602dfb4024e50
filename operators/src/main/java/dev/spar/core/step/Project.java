package dev.spar.core.step;

import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * {@code A.new} and {@code P.derive}: a new record for each member.
 *
 * @param derives whether the record starts with copies of the member's fields
 * @param dropsNulls whether a record is left out if any of the listed fields is null
 * @param copied which of the member's fields to copy, where no later step reads the others
 */
public record Project(
    List<NamedExpr> fields, boolean derives, boolean dropsNulls, @Nullable Set<String> copied)
    implements Step {
  public Project(List<NamedExpr> fields, boolean derives, boolean dropsNulls) {
    this(fields, derives, dropsNulls, null);
  }

  @Override
  public Operator open(Operator input, Execution run) {
    Projector projector = new Projector(this, run);
    if (!derives) {
      return Loops.map(
          input, run, traits(), batch -> Batch.ofNullable(projector.apply(batch, null)));
    }
    FirstShape first = new FirstShape(input);
    return Loops.map(
        first, run, traits(), batch -> Batch.ofNullable(projector.apply(batch, first.shape())));
  }

  @Override
  public @Nullable Seq applyWhole(Seq members, Execution run) {
    return new Projector(this, run).apply(Batch.whole(members), null);
  }

  @Override
  public Traits traits() {
    Traits traits = Step.super.traits();
    return mayRecur() ? traits.and(Traits.of(Traits.Flag.STATE)) : traits;
  }

  /** Whether a field might read the records made for other members, as a running total does. */
  boolean mayRecur() {
    for (NamedExpr field : fields) {
      MemberExpr value = field.value();
      if (value != null && value.traits().readsNeighbours()) {
        for (NamedExpr other : fields) {
          if (other.name() != null && value.traits().names().contains(other.name().name())) {
            return true;
          }
        }
      }
    }
    return false;
  }

  @Override
  public Origin origin() {
    return Origin.NEW;
  }

  @Override
  public List<MemberExpr> expressions() {
    return NamedExpr.values(fields);
  }

  @Override
  public String toString() {
    return (derives ? "derive" : "new")
        + (dropsNulls ? "@i(" : "(")
        + NamedExpr.listed(fields)
        + ")"
        + (copied == null ? "" : ", copying " + new TreeSet<>(copied));
  }
}
