package dev.spar.adapters.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/** The settings of a database's session that decide what its SQL and its values mean. */
final class SessionSettings {
  private final Database database;
  private int moneyScale = -1;

  SessionSettings(Database database) {
    this.database = database;
  }

  /** These databases convert between instants and wall clocks in the session's zone. */
  static void shareZone(Connection open, Product product, ZoneId zone) throws SQLException {
    if ((product == Product.POSTGRESQL || product == Product.H2)
        && !zone.equals(ZoneId.systemDefault())) {
      // In the name of a zone, PostgreSQL counts an offset westward.
      String named =
          zone.normalized() instanceof ZoneOffset offset && product == Product.POSTGRESQL
              ? "INTERVAL '" + offset.getTotalSeconds() + " seconds'"
              : "'" + zone.normalized().getId() + "'";
      try (Statement statement = open.createStatement()) {
        statement.execute("SET TIME ZONE " + named);
      }
    }
  }

  NativeSql.Syntax syntaxOf(String sql) {
    return switch (database.product()) {
      case POSTGRESQL -> NativeSql.Syntax.POSTGRESQL;
      case SQLITE -> NativeSql.Syntax.SQLITE;
      case H2 -> NativeSql.Syntax.H2;
      case OTHER -> NativeSql.Syntax.STANDARD;
      case MYSQL ->
          (sql.contains("\\'") || sql.contains("\\\""))
                  && setting("SELECT @@sql_mode").contains("NO_BACKSLASH_ESCAPES")
              ? NativeSql.Syntax.MYSQL_WITHOUT_ESCAPES
              : NativeSql.Syntax.MYSQL;
    };
  }

  /** How many digits PostgreSQL's money has after the point. */
  int moneyScale() {
    if (moneyScale < 0) {
      moneyScale = Integer.parseInt(setting("SELECT scale(0::money::numeric)"));
    }
    return moneyScale;
  }

  private String setting(String sql) {
    return database.obtain(
        () -> {
          try (PreparedStatement statement = database.prepare(new BoundStatement(sql, List.of()));
              ResultSet row = statement.executeQuery()) {
            return row.next() ? row.getString(1) : "";
          }
        });
  }
}
