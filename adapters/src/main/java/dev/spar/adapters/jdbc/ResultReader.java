package dev.spar.adapters.jdbc;

import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Type;
import dev.spar.core.tuning.Thresholds;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a result set into columns, a batch at a time. */
final class ResultReader {

  private final ResultSet rows;
  private final Shape shape;
  private final int[] places;
  private final ResultColumnReader[] readers;
  private boolean ended;

  /**
   * @param only the fields to read; null for all
   * @param named if there are any, the first columns are read as these, and the rest ignored
   */
  ResultReader(
      ResultSet rows, Database database, @Nullable Set<String> only, List<QuerySource.Named> named)
      throws SQLException {
    this.rows = rows;
    ResultSetMetaData about = rows.getMetaData();
    List<String> names =
        named.isEmpty()
            ? database.fieldsOf(about)
            : named.stream().map(QuerySource.Named::field).toList();
    places =
        IntStream.range(0, names.size())
            .filter(i -> only == null || only.contains(names.get(i)))
            .toArray();
    shape = Shape.of(Arrays.stream(places).mapToObj(names::get).toList());
    readers = new ResultColumnReader[places.length];
    for (int i = 0; i < places.length; i++) {
      Type type = named.isEmpty() ? Type.OTHER : named.get(places[i]).type();
      readers[i] = new ResultColumnReader(about, places[i] + 1, type, database);
    }
  }

  /** All of a result, as a table that a script may hold. */
  static Seq table(ResultSet rows, Database database) throws SQLException {
    ResultReader reader = new ResultReader(rows, database, null, List.of());
    ColumnBuilder[] values = reader.builders();
    int size = reader.appendTo(values, Integer.MAX_VALUE, Long.MAX_VALUE);
    return Seq.table(reader.shape, reader.built(values), size);
  }

  Shape shape() {
    return shape;
  }

  boolean hasEnded() {
    return ended;
  }

  void close() throws SQLException {
    rows.close();
  }

  Chunk next(int mostRows) throws SQLException {
    ColumnBuilder[] values = builders();
    int size = appendTo(values, mostRows, Thresholds.RESULT_BATCH_BYTES);
    return new Chunk(built(values), size);
  }

  ColumnBuilder[] builders() {
    ColumnBuilder[] values = new ColumnBuilder[places.length];
    Arrays.setAll(values, i -> new ColumnBuilder());
    return values;
  }

  Column[] built(ColumnBuilder[] values) {
    Column[] columns = new Column[values.length];
    Arrays.setAll(columns, i -> readers[i].build(values[i]));
    return columns;
  }

  int appendTo(ColumnBuilder[] values, int mostRows, long mostBytes) throws SQLException {
    int size = 0;
    for (long bytes = 0; size < mostRows && bytes < mostBytes; size++) {
      if (!rows.next()) {
        ended = true;
        break;
      }
      for (int i = 0; i < places.length; i++) {
        bytes += readers[i].appendTo(values[i], rows);
      }
    }
    return size;
  }

  /** Some rows. There may be no columns. */
  record Chunk(List<Column> columns, int size) {
    Chunk(Column[] columns, int size) {
      this(List.of(columns), size);
    }
  }
}
