package dev.spar.adapters.ctx;

import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.BatchStep;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Gives new records, which nobody holds yet, a key. */
record PrimaryKeys(Shape shape) implements BatchStep {
  @Override
  public Seq apply(Batch batch, Execution run) {
    return run.table(shape, Columns.fields(batch.column(), shape), batch.size());
  }

  @Override
  public List<MemberExpr> expressions() {
    return List.of();
  }

  @Override
  public String toString() {
    return Arrays.stream(shape.key())
        .mapToObj(shape::name)
        .collect(Collectors.joining(", ", "keys(", ")"));
  }
}
