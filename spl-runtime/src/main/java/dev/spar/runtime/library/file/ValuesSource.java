package dev.spar.runtime.library.file;

import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.source.Source;
import java.util.List;

/** The option {@code @i} for formats other than text: records of one field become its values. */
public record ValuesSource(Source records) implements Source {
  @Override
  public Operator scan(Execution run) {
    return Operators.map(
        records.scan(run),
        batch -> {
          Shape shape = batch.members().shape();
          return shape == null || shape.size() != 1
              ? batch
              : Batch.of(new Seq(Columns.field(batch.column(), 0)));
        });
  }

  @Override
  public String describe() {
    return records.describe();
  }

  @Override
  public long estimatedRows() {
    return records.estimatedRows();
  }

  @Override
  public List<String> fields() {
    return List.of();
  }
}
