package dev.spar.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * TPC-H on Parquet. Trino's generator gives the rows and the queries, and DuckDB writes the files.
 */
public final class Tpch {
  private static final String TABLES =
      TpchTable.getTables().stream().map(TpchTable::getTableName).collect(Collectors.joining("|"));

  private Tpch() {}

  /**
   * Takes a folder for the data, its scale, the queries as scripts, and a file for the workloads.
   */
  public static void main(String[] arguments) throws IOException, SQLException {
    Path folder = Path.of(arguments[0]);
    if (!Files.exists(folder.resolve("out"))) {
      writeTables(Files.createDirectories(folder), Double.parseDouble(arguments[1]), "");
      Files.createDirectory(folder.resolve("out"));
    }
    try (Writer workloads = Files.newBufferedWriter(Path.of(arguments[3]))) {
      for (Workload script : Workload.readAll(Path.of(arguments[2]))) {
        int number = Integer.parseInt(script.name().substring(1));
        String form = "=== tpch-%s-%s\n--- spl\n%s\n--- sql\n%s\n";
        String forDuckDb = query(number, "./");
        workloads.write(form.formatted("sql", script.name(), "$" + query(number, ""), forDuckDb));
        workloads.write(form.formatted("spl", script.name(), script.texts().get("spl"), forDuckDb));
      }
    }
  }

  /**
   * @param options for DuckDB's {@code copy}
   */
  public static void writeTables(Path folder, double scale, String options)
      throws IOException, SQLException {
    for (TpchTable<?> table : TpchTable.getTables()) {
      ParquetTables.write(
          folder.resolve(table.getTableName() + ".parquet"),
          columnsOf(table),
          StreamSupport.stream(table.createGenerator(scale, 1, 1).spliterator(), false)
              .map(TpchEntity::toLine)
              .map(line -> line.substring(0, line.length() - 1)),
          options);
    }
  }

  private static Stream<String> columnsOf(TpchTable<?> table) {
    return table.getColumns().stream()
        .map(
            column ->
                "%s: '%s'"
                    .formatted(
                        column.getColumnName(),
                        switch (column.getType().getBase()) {
                          case IDENTIFIER -> "bigint";
                          case DOUBLE -> "decimal(15,2)";
                          default -> column.getType().getBase().name();
                        }));
  }

  /**
   * In standard SQL, where the generator has Trino's.
   *
   * @param folder goes before the name of each table's file
   */
  public static String query(int number, String folder) throws IOException {
    try (InputStream in = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      return new String(Objects.requireNonNull(in).readAllBytes(), UTF_8)
          .replaceAll("--.*", "")
          .replaceAll("\\s+", " ")
          .replaceAll("(?i)create or replace view (\\w+) as ([^;]*);", "with $1 as ($2)")
          .replaceAll("(?i)decimal '([^']*)'|;", "$1")
          .replaceAll("(?i)date\\(('[^']*')\\)", "date $1")
          .replaceAll(
              "(?i)(from|join|,) (" + TABLES + ")\\b",
              "$1 '" + Matcher.quoteReplacement(folder) + "$2.parquet'")
          .strip();
    }
  }
}
