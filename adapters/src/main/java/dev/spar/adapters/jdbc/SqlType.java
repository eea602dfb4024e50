package dev.spar.adapters.jdbc;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Locale;

/**
 * The type of a column, as its driver tells it.
 *
 * @param code one of {@link Types}, or a driver's own
 * @param name the database's name for it, in lower case
 */
record SqlType(int code, String name) {
  private static final int ORACLE_TIMESTAMP_WITH_ZONE = -101;
  private static final int ORACLE_TIMESTAMP_WITH_LOCAL_ZONE = -102;
  private static final int SQL_SERVER_DATETIMEOFFSET = -155;

  static SqlType of(ResultSetMetaData about, int column) throws SQLException {
    String name = String.valueOf(about.getColumnTypeName(column)).toLowerCase(Locale.ROOT);
    int code = about.getColumnType(column);
    return new SqlType(
        switch (code) {
          case ORACLE_TIMESTAMP_WITH_ZONE,
              ORACLE_TIMESTAMP_WITH_LOCAL_ZONE,
              SQL_SERVER_DATETIMEOFFSET ->
              Types.TIMESTAMP_WITH_TIMEZONE;
          case Types.TIMESTAMP -> name.equals("timestamptz") ? Types.TIMESTAMP_WITH_TIMEZONE : code;
          case Types.TIME -> name.equals("timetz") ? Types.TIME_WITH_TIMEZONE : code;
          default -> code;
        },
        name);
  }
}
