package dev.spar.server;

import dev.spar.jdbc.Block;
import dev.spar.jdbc.ConnectionTarget;
import dev.spar.jdbc.Heading;
import dev.spar.jdbc.Kind;
import dev.spar.jdbc.Outcome;
import dev.spar.jdbc.Request;
import dev.spar.jdbc.Vector;
import dev.spar.jdbc.WallClock;
import dev.spar.server.session.Failure;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.Meta.Frame;
import org.apache.calcite.avatica.Meta.MetaResultSet;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/**
 * A statement of a stock Avatica client. That client reads each value as its column's type, so
 * values are converted here, and a column of unlike values goes as text.
 */
final class StockStatement {
  /** JSON has no infinity, but this number is read as one. */
  private static final BigDecimal BEYOND_DOUBLES = new BigDecimal("1E+999");

  /** The protocol counts in milliseconds. */
  private static final int SECOND_PLACES = 3;

  private final ConnectionTarget session;
  private final Meta.StatementHandle handle;
  private final String preparedText;
  private final long preparedMaxRows;
  private final boolean json;
  private List<Heading> headings = List.of();
  private long rowsSent;

  StockStatement(
      ConnectionTarget session,
      Meta.StatementHandle handle,
      String text,
      long maxRows,
      boolean json) {
    this.session = session;
    this.handle = handle;
    this.preparedText = text;
    this.preparedMaxRows = maxRows;
    this.json = json;
  }

  MetaResultSet execute(List<TypedValue> values, int firstRows) throws SQLException {
    return execute(preparedText, preparedMaxRows, values, firstRows);
  }

  synchronized MetaResultSet execute(
      String text, long maxRows, List<TypedValue> values, int firstRows) throws SQLException {
    Map<Integer, @Nullable Object> bound = new HashMap<>();
    for (int i = 0; i < values.size(); i++) {
      if (values.get(i) != null) {
        bound.put(
            i + 1, local(values.get(i).type, values.get(i).componentType, values.get(i).value));
      }
    }
    List<Outcome> outcomes =
        session.execute(handle.id, new Request(text, bound, Map.of(), maxRows, firstRows, 0));
    Outcome outcome = outcomes.isEmpty() ? Outcome.count(0) : outcomes.get(0);
    if (outcome.first() == null && outcome.updateCount() < 0) {
      outcome =
          Outcome.NULL_ROW; // The protocol does not say whether the caller needs a result set.
    }
    Block first = outcome.first();
    if (first == null || first.last()) {
      session.release(handle.id);
    }
    if (first == null) {
      return MetaResultSet.count(handle.connectionId, handle.id, outcome.updateCount());
    }
    headings =
        outcome.headings().stream()
            .map(
                heading ->
                    heading.kind() == Kind.OTHER
                        ? new Heading(heading.name(), Kind.STRING)
                        : heading)
            .toList();
    rowsSent = 0;
    return MetaResultSet.create(
        handle.connectionId,
        handle.id,
        false,
        Heading.signature(headings, SECOND_PLACES),
        frame(first));
  }

  synchronized Frame fetch(long offset, int rows) throws SQLException {
    if (offset != rowsSent) {
      throw new Failure(
          "RESULT_GONE",
          "rows from " + offset + " were asked for, but the result stands at " + rowsSent);
    }
    Block block = session.fetch(handle.id, 0, rows);
    if (block.last()) {
      session.release(handle.id);
    }
    return frame(block);
  }

  private Frame frame(Block block) throws SQLException {
    List<Object> rows = new ArrayList<>(block.rows());
    for (int row = 0; row < block.rows(); row++) {
      @Nullable Object[] values = new Object[headings.size()];
      for (int column = 0; column < values.length; column++) {
        values[column] = serial(headings.get(column), block.columns().get(column), row);
      }
      rows.add(values);
    }
    rowsSent += rows.size();
    return new Frame(rowsSent - rows.size(), block.last(), rows);
  }

  private @Nullable Object serial(Heading heading, Vector values, int row) throws SQLException {
    Kind declared = heading.kind();
    Kind own = values.kind(row).ofColumn();
    if (own == Kind.NULL || declared == Kind.NULL || declared == Kind.STRING) {
      return values.text(row);
    }
    long word = own == Kind.DATETIME ? values.wallClock(row) : values.word(row);
    Object value = values.get(row);
    boolean fits =
        declared.with(own) == declared
            || (declared == Kind.INT && own == Kind.LONG && word == (int) word);
    if (!fits) {
      throw new Failure(
          "TYPE_MISMATCH",
          "the column "
              + heading.name()
              + " began as "
              + declared.type().name
              + ", and cannot hold "
              + values.text(row));
    } else if ((own == Kind.TIME || own == Kind.DATETIME) && word % WallClock.MILLISECOND != 0) {
      throw new Failure(
          "TYPE_MISMATCH",
          "Avatica's protocol cannot carry the microseconds of "
              + values.text(row)
              + " in the column "
              + heading.name()
              + "; use Spar's own driver, or cut them off with datetime@s or time@s");
    } else if (json && value instanceof Double number && !Double.isFinite(number)) {
      if (number.isNaN()) {
        throw new Failure(
            "TYPE_MISMATCH", "Avatica's JSON cannot carry NaN; use protobuf or Spar's own driver");
      }
      return number > 0 ? BEYOND_DOUBLES : BEYOND_DOUBLES.negate();
    }
    return switch (declared) {
      case DATE -> (Object) (int) Math.floorDiv(word, WallClock.DAY);
      case INT -> (Object) (int) word;
      case LONG -> (Object) word;
      case TIME -> (Object) (int) (word / WallClock.MILLISECOND);
      case DATETIME -> (Object) Math.floorDiv(word, WallClock.MILLISECOND);
      case FLOAT -> own == Kind.FLOAT ? value : (Object) (double) word;
      case DECIMAL -> own == Kind.DECIMAL ? value : new BigDecimal(String.valueOf(value));
      default -> value;
    };
  }

  private static @Nullable Object local(
      ColumnMetaData.Rep type, ColumnMetaData.@Nullable Rep memberType, @Nullable Object value) {
    if (value instanceof TypedValue typed) {
      return local(typed.type, typed.componentType, typed.value);
    } else if (value instanceof List<?> members) {
      List<@Nullable Object> converted = new ArrayList<>();
      members.forEach(
          member -> converted.add(local(memberType == null ? type : memberType, null, member)));
      return converted;
    } else if (value instanceof Number number) {
      return switch (type) {
        case JAVA_SQL_DATE -> WallClock.date(number.longValue() * WallClock.DAY);
        case JAVA_SQL_TIME -> WallClock.time(number.longValue() * WallClock.MILLISECOND);
        case JAVA_SQL_TIMESTAMP, JAVA_UTIL_DATE ->
            WallClock.datetime(number.longValue() * WallClock.MILLISECOND);
        default -> number;
      };
    }
    return type == ColumnMetaData.Rep.BYTE_STRING && value instanceof String text
        ? Base64.getDecoder().decode(text)
        : value;
  }
}
