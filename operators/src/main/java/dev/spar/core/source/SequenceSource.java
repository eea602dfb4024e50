package dev.spar.core.source;

import dev.spar.core.data.Lists;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.tuning.Thresholds;
import java.util.List;

/** A sequence in memory. It yields the sequence's own members, not copies. */
public record SequenceSource(Seq members) implements Source {
  @Override
  public Operator scan(Execution run) {
    int rows = run.batchRows();
    boolean isLong = !run.isSparing() && members.size() / rows >= Thresholds.LONG_SEQUENCE_BATCHES;
    return Operators.scan(members.snapshot(), isLong ? Thresholds.LONG_BATCH * rows : rows);
  }

  @Override
  public String describe() {
    return (members.isTable() ? "table of " : "sequence of ") + members.size();
  }

  /** The members of groups count too, since work on groups is work on them. */
  @Override
  public long estimatedRows() {
    Lists groups = Lists.behind(members.column());
    long each = groups == null ? 1 : 1 + groups.items().size() / Math.max(1, groups.size());
    return members.size() * each;
  }

  @Override
  public List<String> fields() {
    Shape shape = members.isTable() || members.column().store() != null ? members.shape() : null;
    return shape == null ? List.of() : shape.names();
  }
}
