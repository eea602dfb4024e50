package dev.spar.server.session;

import dev.spar.api.SparException;
import dev.spar.jdbc.Failures;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Why a statement or request failed, in words that are fit to send to a client. */
public final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String code;
  private final String cell;

  public Failure(String code, String message) {
    this(code, message, "", null);
  }

  private Failure(String code, String message, String cell, @Nullable Throwable cause) {
    super(message, cause, false, false);
    this.code = code;
    this.cell = cell;
  }

  /** Of a fault in Spar itself, the details stay behind as the cause. */
  public static Failure of(Throwable thrown) {
    if (thrown instanceof Failure known) {
      return known;
    } else if (thrown instanceof SparException script && !script.code().equals("INTERNAL")) {
      return new Failure(script.code(), String.valueOf(script.getMessage()), script.cell(), null);
    } else if (thrown instanceof OutOfMemoryError) {
      return new Failure("MEMORY_LIMIT", "out of memory");
    } else if (thrown instanceof StackOverflowError) {
      return new Failure("TOO_DEEP", "a value is nested too deep");
    } else if (thrown instanceof SQLException sql) {
      return sql.getCause() instanceof Failure known
          ? known
          : new Failure("BAD_DATA", String.valueOf(sql.getMessage()));
    } else if (thrown.getCause() instanceof SQLException wrapped) {
      return of(wrapped);
    }
    String cell = thrown instanceof SparException script ? script.cell() : "";
    return new Failure(
        "INTERNAL",
        (cell.isEmpty() ? "" : "cell " + cell + ": ") + "a fault in Spar itself [INTERNAL]",
        cell,
        thrown);
  }

  /** The engine knows only that it was cancelled; the code says what for. */
  Failure withCode(String reason) {
    return new Failure(reason, text().replace("[" + code + "]", "[" + reason + "]"), cell, null);
  }

  public String code() {
    return code;
  }

  public String text() {
    return String.valueOf(getMessage());
  }

  /** The cell's address, or empty. */
  public String cell() {
    return cell;
  }

  public String sqlState() {
    return switch (code) {
      case "SYNTAX", "UNKNOWN_NAME", "UNKNOWN_FIELD", "UNKNOWN_FUNCTION", "UNKNOWN_OPTION" ->
          Failures.SYNTAX;
      case "BAD_ARGUMENT", "TYPE_MISMATCH", "OUT_OF_RANGE", "OVERFLOW", "BAD_DATA" ->
          Failures.BAD_VALUE;
      case "LIMIT", "MEMORY_LIMIT", "TOO_DEEP", "TOO_LARGE" -> Failures.LIMIT;
      case "BUSY", "SHUTTING_DOWN" -> Failures.BUSY;
      case "ACCESS_DENIED" -> Failures.DENIED;
      case "NOT_FOUND" -> Failures.NO_SCRIPT;
      case "UNBOUND" -> Failures.UNBOUND;
      case "RESULT_GONE" -> Failures.BAD_STATE;
      case "CONNECTION_GONE" -> Failures.CONNECTION_GONE;
      case "UNSUPPORTED" -> Failures.UNSUPPORTED;
      case "CANCELLED" -> Failures.CANCELLED;
      case "TIMEOUT" -> Failures.TIMED_OUT;
      default -> Failures.GENERAL;
    };
  }

  public SQLException toSql() {
    SQLException exception = Failures.of(sqlState(), text());
    exception.initCause(this);
    return exception;
  }
}
