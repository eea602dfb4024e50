package dev.spar.bench;

import dev.spar.api.Spar;
import dev.spar.server.Server;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;

/**
 * Rates of one JDBC driver: Spar's embedded or remote one, or esProc's, whose class path is given.
 * Each is the median of five rounds after a warm-up, by the clock and by the CPU time of the whole
 * process, server included. A process has one driver, so that none pays for another's code or heap.
 */
public final class JdbcRates {
  private static final int ROWS = 1_000_000;
  private static final int ROUNDS = 5;
  private static final long ROUND_NANOS = 700_000_000L;
  private static final String TABLE =
      ">big=to("
          + ROWS
          + ").new(~:id,long(~)*1000:code,~*0.5:amount,concat(\"c\",~%1000):name,"
          + "elapse(date(2020,1,1),~%1000):day)";

  private interface Work {
    /** Does a little, checks the answer, and says how many calls or rows that was. */
    int run() throws SQLException;
  }

  public static void main(String[] arguments) throws Exception {
    Path home = Files.createTempDirectory("spar-rates");
    Path script = Files.writeString(home.resolve("add.spl"), "#a=0\n#b=0\nreturn a+b");
    String url = Trial.esprocUrl(home);
    try {
      switch (arguments.length == 0 ? "embedded" : arguments[0]) {
        case "embedded" -> measure("Spar embedded", DriverManager.getConnection(url));
        case "remote" -> {
          try (Server server = Server.builder(Spar.open()).root(home).port(0).start()) {
            measure(
                "Spar remote",
                DriverManager.getConnection("jdbc:spl:" + server.url(), "", server.token()));
          }
        }
        default -> measure("esProc", peer(arguments[0]).connect(url, new Properties()));
      }
    } finally {
      for (Path made : List.of(script, home.resolve("raqsoftConfig.xml"), home)) {
        Files.delete(made);
      }
    }
    System.exit(0); // esProc leaves threads running.
  }

  /** In a class loader of its own, since both drivers have the same class name. */
  private static Driver peer(String classPath) throws Exception {
    List<URL> jars = new ArrayList<>();
    for (String jar : classPath.split(File.pathSeparator)) {
      jars.add(Path.of(jar).toUri().toURL());
    }
    ClassLoader loader =
        new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    return (Driver)
        loader.loadClass("com.esproc.jdbc.InternalDriver").getConstructor().newInstance();
  }

  private static void measure(String engine, Connection connection) throws SQLException {
    try (connection) {
      for (String text : List.of("call add(?,?)", "=?+?")) {
        PreparedStatement sum = connection.prepareStatement(text);
        report(engine, text, () -> calls(sum));
      }
      Statement statement = connection.createStatement();
      statement.execute(TABLE);
      report(engine, "rows of a table", () -> read(statement.executeQuery("=big")));
      report(engine, "rows of a cursor", () -> read(statement.executeQuery("=big.cursor()")));
    }
  }

  private static int calls(PreparedStatement sum) throws SQLException {
    int count = 20;
    for (int i = 0; i < count; i++) {
      sum.setInt(1, i);
      sum.setInt(2, 7);
      try (ResultSet result = sum.executeQuery()) {
        check(result.next() && result.getLong(1) == i + 7);
      }
    }
    return count;
  }

  private static int read(ResultSet rows) throws SQLException {
    int count = 0;
    try (rows) {
      while (rows.next()) {
        count++;
        check(
            rows.getInt(1) == count
                && rows.getLong(2) == count * 1000L
                && rows.getDouble(3) == count * 0.5);
        check(rows.getString(4).length() > 1 && rows.getDate(5).getTime() > 0);
      }
    }
    check(count == ROWS);
    return count;
  }

  private static void check(boolean right) {
    if (!right) {
      throw new AssertionError("a wrong answer");
    }
  }

  private static void report(String engine, String what, Work work) throws SQLException {
    double[] byClock = new double[ROUNDS];
    double[] byCpu = new double[ROUNDS];
    for (int round = -3; round < ROUNDS; round++) {
      long start = System.nanoTime();
      long cpu = cpuNanos();
      long done = 0;
      while (System.nanoTime() - start < ROUND_NANOS) {
        done += work.run();
      }
      byClock[Math.max(0, round)] = done * 1e9 / (System.nanoTime() - start);
      byCpu[Math.max(0, round)] = done * 1e9 / (cpuNanos() - cpu);
    }
    Arrays.sort(byClock);
    Arrays.sort(byCpu);
    System.out.printf(
        "%-14s %-17s %,12.0f a second %,12.0f a CPU second%n",
        engine, what, byClock[ROUNDS / 2], byCpu[ROUNDS / 2]);
  }

  private static long cpuNanos() {
    return ProcessHandle.current().info().totalCpuDuration().map(Duration::toNanos).orElseThrow();
  }
}
