package dev.spar.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;

/**
 * Times one script in a process of its own. It is given the engine, the data's folder, the set-up
 * and the script, and its last line has the seconds, the live heap and the values, between tabs.
 */
public final class Trial {
  private static final double WARM_UP_SECONDS = 2;
  private static final double SAMPLE_SECONDS = 0.2;

  private final Statement statement;
  private final boolean sql;
  private final Path data;
  private final List<String> values = new ArrayList<>();

  private Trial(Statement statement, boolean sql, Path data) {
    this.statement = statement;
    this.sql = sql;
    this.data = data;
  }

  public static void main(String[] arguments) throws Exception {
    String engine = arguments[0];
    Path data = Path.of(arguments[1]);
    try (Connection connection = connect(engine, data)) {
      Trial trial = new Trial(connection.createStatement(), engine.equals("duckdb"), data);
      if (!arguments[2].isEmpty()) {
        // A set-up may end in a value that JDBC cannot carry.
        trial.run(trial.sql ? arguments[2] : arguments[2] + "\nreturn 0");
      }
      trial.repeat(arguments[3], WARM_UP_SECONDS);
      System.gc();
      long heap = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
      double[] seconds = new double[3];
      for (int i = 0; i < seconds.length; i++) {
        seconds[i] = trial.repeat(arguments[3], SAMPLE_SECONDS);
      }
      Arrays.sort(seconds);
      StringJoiner line = new StringJoiner("\t").add("" + seconds[1]).add("" + (heap >> 20));
      trial.values.forEach(line::add);
      System.out.println(line);
    }
    System.exit(0); // esProc leaves threads running.
  }

  private static Connection connect(String engine, Path data) throws Exception {
    if (engine.equals("duckdb")) {
      return DriverManager.getConnection("jdbc:duckdb:");
    }
    Class.forName("com.esproc.jdbc.InternalDriver"); // Spar's or esProc's, by the class path.
    return DriverManager.getConnection(esprocUrl(data));
  }

  /** Writes a configuration that gives esProc every core and silences it, and returns its URL. */
  static String esprocUrl(Path home) throws IOException {
    String text =
        """
        <Config Version="3"><Runtime>
          <Esproc><mainPath>%s</mainPath><charSet>UTF-8</charSet>
            <parallelNum>%2$d</parallelNum><cursorParallelNum>%2$d</cursorParallelNum></Esproc>
          <Logger><Level>OFF</Level></Logger>
        </Runtime></Config>
        """
            .formatted(home, Runtime.getRuntime().availableProcessors());
    return "jdbc:esproc:local://?config="
        + Files.writeString(home.resolve("raqsoftConfig.xml"), text);
  }

  /** Runs it for at least so long, and gives the seconds that a run took. */
  private double repeat(String script, double leastSeconds) throws SQLException {
    long start = System.nanoTime();
    int runs = 0;
    double seconds;
    do {
      run(script);
      runs++;
      seconds = (System.nanoTime() - start) / 1e9;
    } while (seconds < leastSeconds);
    return seconds / runs;
  }

  private void run(String script) throws SQLException {
    List<String> texts =
        sql
            ? List.of(script.replace("'./", "'" + data + "/").split(";\n"))
            : List.of("=" + script + "\n");
    for (String text : texts) {
      values.clear();
      try (ResultSet rows = statement.execute(text) ? statement.getResultSet() : null) {
        int width = rows == null ? 0 : rows.getMetaData().getColumnCount();
        while (rows != null && rows.next()) {
          for (int column = 1; column <= width; column++) {
            values.add(String.valueOf(rows.getObject(column)));
          }
        }
      }
    }
  }
}
