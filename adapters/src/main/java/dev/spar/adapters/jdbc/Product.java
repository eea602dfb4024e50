package dev.spar.adapters.jdbc;

import java.sql.Connection;
import java.sql.SQLException;

/** The databases whose ways Spar knows. */
public enum Product {
  POSTGRESQL,
  SQLITE,
  H2,
  /** MySQL and MariaDB, through the driver of either. */
  MYSQL,
  OTHER;

  static Product of(Connection connection) throws SQLException {
    return switch (connection.getMetaData().getDatabaseProductName()) {
      case "PostgreSQL" -> POSTGRESQL;
      case "SQLite" -> SQLITE;
      case "H2" -> H2;
      case "MySQL", "MariaDB" -> MYSQL;
      default -> OTHER;
    };
  }

  boolean hasArrays() {
    return this == POSTGRESQL || this == H2;
  }
}
