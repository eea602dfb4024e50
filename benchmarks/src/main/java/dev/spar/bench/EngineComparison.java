package dev.spar.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs workloads on each engine, checks that the answers agree, and prints a table of the times.
 */
public final class EngineComparison {
  private static final String ROW = "%-26s %10s %10s %10s %10s %10s  %s%n";

  /** esProc lacks the SQL and Parquet, and takes quadratic time on the drafts. */
  private static final String WITHOUT_ESPROC = "(sql|tpch|tpcds|draft|shape)-.*";

  private record Timing(double seconds, String heap, List<String> values) {}

  private final String data;
  private final String heap;
  private final String engines;
  private final String peersClassPath;
  private final Map<String, DoubleSummaryStatistics> logRatios = new TreeMap<>();
  private int faults;

  private EngineComparison(String data, String heap, String engines, String peersClassPath) {
    this.data = data;
    this.heap = heap;
    this.engines = engines;
    this.peersClassPath = peersClassPath;
  }

  /**
   * Takes the workloads' folder, a pattern of names, the data, the heap, the engines and the peers'
   * class path.
   */
  public static void main(String[] arguments) throws IOException {
    EngineComparison comparison =
        new EngineComparison(arguments[2], arguments[3], arguments[4], arguments[5]);
    Pattern wanted = Pattern.compile(arguments[1]);
    System.out.printf(
        ROW, "workload", "Spar s", "esProc s", "DuckDB s", "vs esProc", "vs DuckDB", "heap MB");
    try (Stream<Path> files = Files.list(Path.of(arguments[0]))) {
      for (Path file : files.sorted().toList()) {
        Workload.readAll(file).stream()
            .filter(workload -> wanted.matcher(workload.name()).find())
            .forEach(comparison::compare);
      }
    }
    comparison.logRatios.forEach(
        (peer, logs) ->
            System.out.printf(
                "against %s: geometric mean %.2fx, worst %.2fx%n",
                peer, Math.exp(logs.getAverage()), Math.exp(logs.getMin())));
    System.exit(comparison.faults == 0 ? 0 : 1);
  }

  private void compare(Workload workload) {
    Optional<Timing> spar = time("spar", workload, "spl");
    Optional<Timing> duckdb = time("duckdb", workload, "sql");
    Optional<Timing> esproc =
        Stream.of(workload.texts().containsKey("esproc") ? "esproc" : "spl", "esproc-tuned")
            .filter(heading -> !workload.name().matches(WITHOUT_ESPROC))
            .flatMap(heading -> time("esproc", workload, heading).stream())
            .min(Comparator.comparingDouble(Timing::seconds));
    System.out.printf(
        ROW,
        workload.name(),
        seconds(spar),
        seconds(esproc),
        seconds(duckdb),
        ratio(workload, "esProc", spar, esproc),
        ratio(workload, "DuckDB", spar, duckdb),
        spar.map(Timing::heap).orElse("-") + "/" + esproc.map(Timing::heap).orElse("-"));
  }

  private Optional<Timing> time(String engine, Workload workload, String heading) {
    String script = workload.texts().get(heading);
    if (script == null || !engines.contains(engine)) {
      return Optional.empty();
    }
    String classPath =
        engine.equals("spar") ? System.getProperty("java.class.path") : peersClassPath;
    String setup =
        workload.texts().getOrDefault(engine.equals("duckdb") ? "sql-setup" : "setup", "");
    try {
      clearOutput();
      Process trial =
          new ProcessBuilder(
                  "java",
                  "-Xmx" + heap,
                  "-cp",
                  classPath,
                  Trial.class.getName(),
                  engine,
                  data,
                  setup,
                  script)
              .redirectErrorStream(true)
              .start();
      List<String> lines =
          new String(trial.getInputStream().readAllBytes(), UTF_8).lines().toList();
      if (trial.waitFor() == 0) {
        List<String> cells = List.of(lines.get(lines.size() - 1).split("\t", -1));
        return Optional.of(
            new Timing(
                Double.parseDouble(cells.get(0)), cells.get(1), cells.subList(2, cells.size())));
      }
      fault(workload, engine + " failed: " + lines.subList(0, Math.min(3, lines.size())));
      return Optional.empty();
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private void clearOutput() throws IOException {
    try (Stream<Path> written = Files.walk(Path.of(data, "out"))) {
      for (Path file : written.skip(1).sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }

  private String ratio(
      Workload workload, String peer, Optional<Timing> spar, Optional<Timing> other) {
    if (spar.isEmpty() || other.isEmpty()) {
      return "-";
    }
    List<String> ours = spar.get().values;
    List<String> theirs = other.get().values;
    if (ours.size() != theirs.size()
        || !IntStream.range(0, ours.size()).allMatch(i -> agree(ours.get(i), theirs.get(i)))) {
      fault(workload, peer + " disagrees");
    }
    double ratio = other.get().seconds / spar.get().seconds;
    logRatios.computeIfAbsent(peer, first -> new DoubleSummaryStatistics()).accept(Math.log(ratio));
    return "%.2fx".formatted(ratio);
  }

  /** Floats may have been added in another order. */
  private static boolean agree(String ours, String theirs) {
    try {
      return Math.abs(Double.parseDouble(ours) - Double.parseDouble(theirs))
          <= 1e-9 * Math.abs(Double.parseDouble(ours));
    } catch (NumberFormatException notNumbers) {
      return ours.equals(theirs);
    }
  }

  private void fault(Workload workload, String what) {
    faults++;
    System.out.println("FAULT in " + workload.name() + ": " + what);
  }

  private static String seconds(Optional<Timing> timing) {
    return timing.map(known -> "%.3g".formatted(known.seconds)).orElse("-");
  }
}
