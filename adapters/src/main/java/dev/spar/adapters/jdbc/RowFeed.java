package dev.spar.adapters.jdbc;

import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.stream.Cursor;
import dev.spar.core.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values of some expressions for each member of a sequence or cursor, a batch at a time. */
public final class RowFeed {
  private final Object members;
  private @Nullable Batch next;

  public RowFeed(Object members) {
    if (!(members instanceof Seq || members instanceof Cursor)) {
      throw SplException.typeMismatch(
          "a sequence or a cursor is needed, not " + Values.describe(members));
    }
    this.members = members;
    next = members instanceof Seq all ? Batch.whole(all) : null;
  }

  /** The structure of the records, if they have one. */
  @Nullable Shape shape() {
    Batch first = members instanceof Cursor cursor ? cursor.peekBatch() : next;
    return first == null ? null : first.members().shape();
  }

  /** The rows, in lists of the database's batch size. They can be read once. */
  Iterable<List<List<@Nullable Object>>> batches(List<MemberExpr> expressions, Database database) {
    return () ->
        Stream.generate(() -> database.turn.yielding(() -> next(expressions, database.batchSize())))
            .takeWhile(rows -> !rows.isEmpty())
            .iterator();
  }

  private List<List<@Nullable Object>> next(List<MemberExpr> expressions, int mostRows) {
    Batch rest = next;
    if (members instanceof Cursor cursor) {
      Seq fetched = cursor.fetch(mostRows);
      long before = rest == null ? 0 : rest.before() + rest.to();
      rest = fetched == null ? null : new Batch(fetched, 0, fetched.size(), before, false);
    }
    if (rest == null || rest.size() == 0) {
      return List.of();
    }
    Batch batch = rest.range(rest.from(), rest.from() + Math.min(rest.size(), mostRows));
    next = rest.range(batch.to(), rest.to());
    List<Column> columns = expressions.stream().map(value -> value.values(batch)).toList();
    List<List<@Nullable Object>> rows = new ArrayList<>(batch.size());
    for (int row = 0; row < batch.size(); row++) {
      List<@Nullable Object> values = new ArrayList<>(columns.size());
      for (Column column : columns) {
        values.add(column.get(row));
      }
      rows.add(values);
    }
    return rows;
  }
}
