package dev.spar.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * TPC-DS on Parquet. Trino's generator gives the rows, and the jar of Spark's tests the queries.
 */
public final class Tpcds {
  private static final int QUERIES = 99;
  private static final Pattern TABLE_NAME =
      Table.getBaseTables().stream()
          .map(Table::getName)
          .collect(
              Collectors.collectingAndThen(
                  Collectors.joining("|", "(?i)(from |join |, ?)(", ")\\b(?!\\.)"),
                  Pattern::compile));

  private Tpcds() {}

  /** Takes a folder for the data, its scale, and a file for the workloads. */
  public static void main(String[] arguments) throws IOException, SQLException {
    Path folder = Path.of(arguments[0]);
    if (!Files.exists(folder.resolve("out"))) {
      writeTables(Files.createDirectories(folder), Double.parseDouble(arguments[1]));
      Files.createDirectory(folder.resolve("out"));
    }
    try (Writer workloads = Files.newBufferedWriter(Path.of(arguments[2]))) {
      for (int number = 1; number <= QUERIES; number++) {
        for (String part : List.of("", "a", "b")) {
          String query = query(number + part);
          if (query != null) {
            workloads.write(
                "=== tpcds-q%02d%s\n--- spl\n$%s\n--- sql\nset default_null_order = nulls_first_on_asc_last_on_desc;\n%s\n"
                    .formatted(number, part, onFiles(query, ""), onFiles(query, "./")));
          }
        }
      }
    }
  }

  private static void writeTables(Path folder, double scale) throws IOException, SQLException {
    for (Table table : Table.getBaseTables()) {
      Session session = Session.getDefaultSession().withScale(scale).withTable(table);
      ParquetTables.write(
          folder.resolve(table.getName() + ".parquet"),
          Stream.of(table.getColumns())
              .map(column -> column.getName() + ": '" + typeOf(column) + "'"),
          StreamSupport.stream(Results.constructResults(table, session).spliterator(), false)
              .map(
                  withChildren ->
                      withChildren.get(0).stream()
                          .map(value -> Objects.toString(value, ""))
                          .collect(Collectors.joining("|"))),
          "");
    }
  }

  private static String typeOf(Column column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> "bigint";
      case DECIMAL -> "decimal(" + column.getType().getPrecision().orElseThrow() + ",2)";
      default -> column.getType().getBase().name();
    };
  }

  /** On one line and in standard SQL; null if there is none of this name. */
  private static @Nullable String query(String name) throws IOException {
    try (InputStream in = Tpcds.class.getResourceAsStream("/tpcds/q" + name + ".sql")) {
      return in == null
          ? null
          : new String(in.readAllBytes(), UTF_8)
              .replaceAll("--.*|\\s+", " ")
              .replaceAll(" +", " ")
              .replace('`', '"')
              .replaceAll("\\bat\\b", "\"at\"")
              .replaceAll("(?i)(?<=interval )(\\d+) days?", "'$1' day")
              .replace("c_last_review_date", "c_last_review_date_sk")
              .strip();
    }
  }

  /** Some columns have a table's name too, but they stand in no {@code from}. */
  private static String onFiles(String query, String folder) {
    return TABLE_NAME
        .matcher(query)
        .replaceAll(
            name ->
                endsInFrom(query.substring(0, name.end(1)))
                    ? "$1'" + folder + name.group(2).toLowerCase(Locale.ROOT) + ".parquet'"
                    : "$0");
  }

  private static boolean endsInFrom(String text) {
    String outer = text.replaceAll("\\([^()]*\\)", "");
    return outer.length() < text.length()
        ? endsInFrom(outer)
        : text.matches("(?i).*\\bfrom ((?!\\b(select|where|by)\\b).)*+");
  }
}
