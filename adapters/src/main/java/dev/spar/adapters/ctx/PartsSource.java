package dev.spar.adapters.ctx;

import dev.spar.adapters.binary.FileBytes;
import dev.spar.adapters.parquet.Narrowing;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.source.Source;
import dev.spar.core.stream.Concatenation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some fields of parts of a file that is already open, and then a table in memory. */
record PartsSource(FileBytes file, List<Part> parts, @Nullable Seq more, Shape shape)
    implements Source {
  @Override
  public Operator scan(Execution run) {
    List<Operator> scans = new ArrayList<>();
    parts.forEach(part -> scans.add(part.scan(file, shape, Narrowing.NONE, run)));
    scans.add(Operators.scan(more, run.batchRows()));
    return new Concatenation().open(scans, run);
  }

  @Override
  public String describe() {
    return "part of " + file.file().name() + " " + shape;
  }

  @Override
  public long estimatedRows() {
    return parts.stream().mapToLong(part -> part.data().rows()).sum();
  }

  @Override
  public List<String> fields() {
    return shape.names();
  }
}
