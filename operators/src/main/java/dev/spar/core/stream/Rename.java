package dev.spar.core.stream;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.FieldName;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.BatchStep;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code cs.rename}: copies of the records in which some fields have other names. */
public record Rename(List<Change> changes) implements BatchStep {
  /** Without a new name, the field is called by its position, as in {@code _2}. */
  public record Change(FieldName field, @Nullable FieldName name) {}

  @Override
  public Seq apply(Batch batch, Execution run) {
    Column records = batch.column();
    Shape shape = batch.members().shape();
    if (shape == null) {
      if (records.size() > 0) {
        throw SplException.typeMismatch("rename needs records");
      }
      return Seq.empty();
    }
    List<String> names = new ArrayList<>(shape.names());
    for (Change change : changes) {
      int field = change.field.requireIn(shape);
      names.set(field, change.name == null ? "_" + (field + 1) : change.name.name());
    }
    return run.table(shape.withNames(names), Columns.fields(records, shape), records.size());
  }

  /** It reads every field, and no expression says so. */
  @Override
  public Traits traits() {
    return Traits.of(Traits.Flag.NUMBERED_FIELD);
  }

  @Override
  public Origin origin() {
    return Origin.NEW;
  }

  @Override
  public List<MemberExpr> expressions() {
    return List.of();
  }

  @Override
  public String toString() {
    return changes.stream()
        .map(change -> change.field + ":" + change.name)
        .collect(Collectors.joining(", ", "rename(", ")"));
  }
}
