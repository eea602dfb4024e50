package dev.spar.adapters.jdbc;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A table that is to be updated. Whatever a script calls it and its columns, SQL quotes them. */
final class TargetTable {
  private final Database database;
  private final DatabaseMetaData about;
  private final List<String> path;
  private final List<String> columns = new ArrayList<>();

  /** The name, which may have a schema before a dot, is first taken as SQL would take it bare. */
  TargetTable(Database database, String name) throws SQLException {
    this.database = database;
    about = database.connection().getMetaData();
    String folded = name;
    if (about.storesUpperCaseIdentifiers()) {
      folded = name.toUpperCase(Locale.ROOT);
    } else if (about.storesLowerCaseIdentifiers()) {
      folded = name.toLowerCase(Locale.ROOT);
    }
    for (String spelling : List.of(folded, name)) {
      List<String> parts = List.of(spelling.split("\\.", -1));
      if (database.probe(() -> readColumns(parts))) {
        path = parts;
        return;
      }
    }
    path = List.of(name.split("\\.", -1));
    readColumns(path); // Fails with the database's own reason.
  }

  private boolean readColumns(List<String> parts) throws SQLException {
    Command nothing =
        new Command("SELECT * FROM " + quoted(parts, ".") + " WHERE 1 = 0", List.of());
    try (PreparedStatement statement = database.prepare(nothing);
        ResultSet none = statement.executeQuery()) {
      for (int column = 1; column <= none.getMetaData().getColumnCount(); column++) {
        columns.add(none.getMetaData().getColumnLabel(column));
      }
      return true;
    }
  }

  String sql() throws SQLException {
    return quoted(path, ".");
  }

  /** The table's own spelling of a column. */
  String column(String name) {
    if (columns.contains(name)) {
      return name;
    }
    return columns.stream()
        .filter(name::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(
            () ->
                new SplException(
                        ErrorCode.UNKNOWN_FIELD,
                        "the table " + String.join(".", path) + " has no column " + name)
                    .suggesting(name, columns));
  }

  List<String> primaryKey() throws SQLException {
    Connection connection = database.connection();
    String table = path.get(path.size() - 1);
    String owner = path.size() > 1 ? path.get(path.size() - 2) : null;
    boolean bySchema = about.supportsSchemasInTableDefinitions();
    String catalog = owner != null && !bySchema ? owner : connection.getCatalog();
    String schema = owner != null && bySchema ? owner : connection.getSchema();
    List<String> key = new ArrayList<>();
    try (ResultSet parts = about.getPrimaryKeys(catalog, schema, table)) {
      while (parts.next()) {
        key.add(column(parts.getString("COLUMN_NAME")));
      }
    }
    return key;
  }

  String quoted(List<String> names, String separator) throws SQLException {
    String quote = about.getIdentifierQuoteString().strip();
    List<String> quoted = new ArrayList<>();
    for (String name : names) {
      if (quote.isEmpty() && !name.matches("\\w+")) {
        throw SplException.badArgument("this database cannot take the name " + name);
      }
      quoted.add(quote + name.replace(quote, quote + quote) + quote);
    }
    return String.join(separator, quoted);
  }
}
