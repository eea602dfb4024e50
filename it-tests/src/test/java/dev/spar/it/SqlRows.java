package dev.spar.it;

import dev.spar.api.Fields;
import dev.spar.api.Result;
import dev.spar.api.Rows;
import dev.spar.api.Spar;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** The rows of a query as text that is the same whether Spar or DuckDB gave them. */
public final class SqlRows {
  private SqlRows() {}

  /** An empty database that sorts nulls as Spar does. */
  public static Connection openDuckDb() throws SQLException {
    Connection duck = DriverManager.getConnection("jdbc:duckdb:");
    try (Statement setup = duck.createStatement()) {
      setup.execute("set default_null_order = 'nulls_first_on_asc_last_on_desc'");
    }
    return duck;
  }

  public static List<String> of(Spar engine, String query) {
    List<String> rows = new ArrayList<>();
    try (Result result = engine.sql(query).call().withInstants().run()) {
      if (result.value() instanceof Rows cursor) {
        cursor.forEachRemaining(row -> rows.add(shown(((Fields) row).values())));
      }
    }
    return rows;
  }

  public static List<String> of(Connection duck, String query) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = duck.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      while (result.next()) {
        List<Object> values = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          values.add(result.getObject(column));
        }
        rows.add(shown(values));
      }
    }
    return rows;
  }

  private static String shown(Collection<Object> row) {
    return row.stream().map(SqlRows::shown).toList().toString();
  }

  private static String shown(Object value) {
    if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      return new BigDecimal(number.toString())
          .setScale(9, RoundingMode.HALF_UP)
          .stripTrailingZeros()
          .toPlainString();
    } else if (value instanceof OffsetDateTime instant) {
      return instant.toInstant().toString();
    } else if (value instanceof ZonedDateTime instant) {
      return instant.toInstant().toString();
    }
    return value instanceof String
        ? "'" + value + "'"
        : String.valueOf(value instanceof Timestamp moment ? moment.toLocalDateTime() : value);
  }
}
