package dev.spar.adapters.jdbc;

import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Type;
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
  private static final int BATCH_BYTES = 4 << 20;

  private final ResultSet rows;
  private final Shape shape;
  private final int[] places;
  private final SqlValues.Getter[] getters;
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
    getters = new SqlValues.Getter[places.length];
    for (int i = 0; i < places.length; i++) {
      Type type = named.isEmpty() ? Type.OTHER : named.get(places[i]).type();
      getters[i] =
          type == Type.OTHER
              ? SqlValues.getter(about, places[i] + 1, database.product())
              : SqlValues.getter(type);
    }
  }

  /** All of a result, as a table that a script may hold. */
  static Seq table(ResultSet rows, Database database) throws SQLException {
    ResultReader reader = new ResultReader(rows, database, null, List.of());
    ColumnBuilder[] values = reader.builders();
    int size = reader.appendTo(values, Integer.MAX_VALUE, Long.MAX_VALUE);
    return Seq.table(reader.shape, built(values), size);
  }

  Shape shape() {
    return shape;
  }

  boolean hasEnded() {
    return ended;
  }

  Chunk next(int mostRows) throws SQLException {
    ColumnBuilder[] values = builders();
    int size = appendTo(values, mostRows, BATCH_BYTES);
    return new Chunk(built(values), size);
  }

  ColumnBuilder[] builders() {
    ColumnBuilder[] values = new ColumnBuilder[places.length];
    Arrays.setAll(values, i -> new ColumnBuilder());
    return values;
  }

  static Column[] built(ColumnBuilder[] values) {
    return Arrays.stream(values).map(ColumnBuilder::build).toArray(Column[]::new);
  }

  int appendTo(ColumnBuilder[] values, int mostRows, long mostBytes) throws SQLException {
    int size = 0;
    for (long bytes = 0; size < mostRows && bytes < mostBytes; size++) {
      if (!rows.next()) {
        ended = true;
        break;
      }
      for (int i = 0; i < places.length; i++) {
        bytes += getters[i].get(rows, places[i] + 1, values[i]);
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
