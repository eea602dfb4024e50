package dev.spar.ide.run;

import dev.spar.ide.edit.Background;
import dev.spar.parser.Address;
import dev.spar.parser.Grid;
import dev.spar.parser.SplText;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One run of a script on a Spar server, through the remote driver. Any thread may cancel it. */
public final class RemoteRun {
  /** More than this is not fetched of a result. */
  public static final int MOST_ROWS = 1_000_000;

  private static final Pattern FAILED_CELL = Pattern.compile("^cell ([A-Z]+[0-9]+):");

  private final NamedConnection server;
  private final Grid script;
  private volatile @Nullable Statement running;
  private volatile boolean cancelled;

  /**
   * The tables that the script returned, and whether any of them has more rows than were fetched.
   */
  public record Outcome(List<List<Map<String, @Nullable Object>>> tables, boolean cut) {}

  public RemoteRun(NamedConnection server, Grid script) {
    this.server = server;
    this.script = script;
  }

  /**
   * Waits for the results.
   *
   * @throws dev.spar.parser.ScriptFormatException if the script cannot be sent as text
   */
  public Outcome run() throws SQLException {
    // The comment row keeps the driver from trimming the last cell, or taking the only one for an
    // expression.
    String text = "=" + SplText.write(script) + "/";
    String variable = server.get("passwordEnv");
    String token = variable.isEmpty() ? server.get("password") : System.getenv(variable);
    List<List<Map<String, @Nullable Object>>> tables = new ArrayList<>();
    boolean cut = false;
    try (Connection connection = DriverManager.getConnection(server.get("url"), "spl", token);
        Statement statement = connection.createStatement()) {
      running = statement;
      checkCancelled();
      for (boolean more = statement.execute(text); more; more = statement.getMoreResults()) {
        ResultSet result = statement.getResultSet();
        List<Map<String, @Nullable Object>> rows = read(result);
        tables.add(rows);
        cut |= rows.size() == MOST_ROWS && result.next();
      }
    }
    return new Outcome(tables, cut);
  }

  private List<Map<String, @Nullable Object>> read(ResultSet result) throws SQLException {
    ResultSetMetaData about = result.getMetaData();
    Set<String> names = new LinkedHashSet<>();
    for (int column = 1; column <= about.getColumnCount(); column++) {
      String name = about.getColumnLabel(column);
      while (!names.add(name)) {
        name += "_" + column;
      }
    }
    List<Map<String, @Nullable Object>> rows = new ArrayList<>();
    while (rows.size() < MOST_ROWS && result.next()) {
      checkCancelled();
      Map<String, @Nullable Object> row = new LinkedHashMap<>();
      for (String name : names) {
        row.put(name, value(result, row.size() + 1));
      }
      rows.add(row);
    }
    return rows;
  }

  /**
   * JDBC's own classes would cut a time to milliseconds, and move one that the clocks skip here.
   */
  private static @Nullable Object value(ResultSet result, int column) throws SQLException {
    Object value = result.getObject(column);
    if (value instanceof Timestamp) {
      return result.getObject(column, LocalDateTime.class);
    } else if (value instanceof Time) {
      return result.getObject(column, LocalTime.class);
    }
    return value instanceof Date ? result.getObject(column, LocalDate.class) : value;
  }

  private void checkCancelled() throws SQLException {
    if (cancelled) {
      throw new SQLException("stopped");
    }
  }

  /** Returns at once. */
  public void cancel() {
    cancelled = true;
    Statement statement = running;
    if (statement != null) {
      Background.once(
          () -> {
            try {
              statement.cancel();
            } catch (SQLException e) {
              // The run has ended by itself, or fails for the same reason and says so.
            }
          });
    }
  }

  public boolean isCancelled() {
    return cancelled;
  }

  /** The cell of the script that a failure's message names, if it does. */
  public static @Nullable Address cellOf(String message) {
    Matcher cell = FAILED_CELL.matcher(message);
    return cell.find() ? Address.parse(cell.group(1)) : null;
  }
}
