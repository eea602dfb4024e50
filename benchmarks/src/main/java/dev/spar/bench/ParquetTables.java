package dev.spar.bench;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Iterator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Has DuckDB write generated rows as Parquet, so that Spar reads files that are not its own. */
final class ParquetTables {
  private ParquetTables() {}

  /**
   * @param columns each as {@code name: 'type'}
   * @param rows values that are separated by bars
   * @param options for DuckDB's {@code copy}
   */
  static void write(Path file, Stream<String> columns, Stream<String> rows, String options)
      throws IOException, SQLException {
    Path text = Path.of(file + ".tbl");
    try (Writer lines = Files.newBufferedWriter(text)) {
      for (Iterator<String> each = rows.iterator(); each.hasNext(); ) {
        lines.append(each.next()).append('\n');
      }
    }
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      statement.execute(
          "copy (from read_csv('%s', delim = '|', quote = '', header = false, columns = {%s})) to '%s' %s"
              .formatted(text, columns.collect(Collectors.joining(", ")), file, options));
    }
    Files.delete(text);
  }
}
