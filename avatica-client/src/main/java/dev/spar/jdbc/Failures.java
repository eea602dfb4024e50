package dev.spar.jdbc;

import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;

/** The SQL states that Spar gives, and the exception that goes with each. */
public final class Failures {
  public static final String UNBOUND = "07001";
  public static final String NO_CONNECTION = "08001";
  public static final String CONNECTION_GONE = "08003";
  public static final String UNSUPPORTED = "0A000";
  public static final String BAD_VALUE = "22000";
  public static final String BAD_STATE = "24000";
  public static final String BAD_TOKEN = "28000";
  public static final String SYNTAX = "42000";
  public static final String DENIED = "42501";
  public static final String NO_SCRIPT = "42883";
  public static final String BUSY = "53000";
  public static final String LIMIT = "54000";
  public static final String CANCELLED = "57014";
  public static final String TIMED_OUT = "HYT00";
  public static final String GENERAL = "HY000";

  private Failures() {}

  public static SQLException of(String state, String message) {
    return switch (state) {
      case NO_CONNECTION, CONNECTION_GONE -> new SQLNonTransientConnectionException(message, state);
      case UNSUPPORTED -> new SQLFeatureNotSupportedException(message, state);
      case BAD_VALUE -> new SQLDataException(message, state);
      case BAD_TOKEN -> new SQLInvalidAuthorizationSpecException(message, state);
      case SYNTAX, DENIED, NO_SCRIPT -> new SQLSyntaxErrorException(message, state);
      case TIMED_OUT -> new SQLTimeoutException(message, state);
      default -> new SQLException(message, state);
    };
  }

  static SQLException unsupported(String what) {
    return of(UNSUPPORTED, what + " is not supported");
  }
}
