package dev.spar.adapters.jdbc;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Lists what a database has to query. */
public final class TableNames {
  private TableNames() {}

  /** The tables and views of the connection's own schema, each as a query would spell it. */
  public static List<String> of(DataSource source) {
    try (Connection connection = source.open()) {
      DatabaseMetaData about = connection.getMetaData();
      List<String> names = new ArrayList<>();
      try (ResultSet tables =
          about.getTables(
              connection.getCatalog(),
              connection.getSchema(),
              "%",
              new String[] {"TABLE", "BASE TABLE", "PARTITIONED TABLE", "VIEW"})) {
        while (tables.next()) {
          names.add(spelled(tables.getString("TABLE_NAME"), about));
        }
      }
      names.sort(String.CASE_INSENSITIVE_ORDER);
      return names;
    } catch (SQLException e) {
      throw source.failure("cannot list the tables", e);
    }
  }

  private static String spelled(String name, DatabaseMetaData about) throws SQLException {
    String letter =
        about.storesUpperCaseIdentifiers()
            ? "A-Z"
            : about.storesLowerCaseIdentifiers() ? "a-z" : "A-Za-z";
    String quote = about.getIdentifierQuoteString().strip();
    return quote.isEmpty() || name.matches("[" + letter + "_][" + letter + "0-9_]*")
        ? name
        : quote + name.replace(quote, quote + quote) + quote;
  }
}
