package dev.spar.api;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Type;
import dev.spar.core.job.Job;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Any value as rows, read a column at a time. Records give their fields, as the first of them names
 * them; other values give one column without a name.
 */
public final class Tabulation {
  private final Job job;
  private final @Nullable Rows cursor;
  private final @Nullable Shape shape;
  private Column batch;
  private int next;

  Tabulation(@Nullable Object value, Job job) {
    this.job = job;
    cursor = value instanceof Rows rows ? rows : null;
    Object whole = cursor == null ? JavaValues.toSpl(value) : nextBatch(cursor);
    if (whole instanceof dev.spar.core.expr.Tabular object) {
      whole = object.asTable();
    }
    Seq members = whole instanceof Seq sequence ? sequence : Seq.of(whole);
    shape = members.size() > 0 && members.column().get(0) == null ? null : members.shape();
    batch = members.column().share();
  }

  private static Seq nextBatch(Rows cursor) {
    Members members = cursor.nextBatch();
    return members == null ? Seq.empty() : members.members;
  }

  /** The names of the fields; null if the rows are not records. */
  public @Nullable List<String> fields() {
    return shape == null ? null : shape.names();
  }

  /** All the rows that are at hand, and which tell the columns' types: of a cursor, one batch. */
  public List<Cells> sample() {
    return SparException.guard(() -> cellsOf(batch));
  }

  /** The next rows, at least one and at most that many; null at the end. */
  public @Nullable Slice next(int most) {
    if (next == batch.size() && cursor != null) {
      batch = nextBatch(cursor).column().share();
      next = 0;
    }
    int from = next;
    next += Math.min(most, batch.size() - from);
    return next == from
        ? null
        : SparException.guard(() -> new Slice(next - from, cellsOf(batch.slice(from, next))));
  }

  /** Whether it is known, without reading on, that no rows are left. */
  public boolean isExhausted() {
    return next == batch.size() && (cursor == null || next == 0);
  }

  private List<Cells> cellsOf(Column members) {
    job.checkCancelled();
    if (shape == null) {
      return List.of(new Cells(members, job));
    }
    return Arrays.stream(Columns.fields(onlyRecords(members), shape))
        .map(field -> new Cells(field, job))
        .toList();
  }

  /** A member that is no record has nulls for its fields. */
  private static Column onlyRecords(Column members) {
    return members.type() == Type.RECORD
        ? members
        : Column.of(
            Arrays.stream(members.toArray())
                .map(member -> member instanceof Rec ? member : null)
                .toArray());
  }

  public record Slice(int rows, List<Cells> columns) {}
}
