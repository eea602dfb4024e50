package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.api.Spar;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * TPC-H at a tiny scale, against DuckDB. Trino's generator gives the rows and the text of the
 * queries.
 */
class TpchTest {
  private static final double SCALE = 0.01;
  private static final String TABLES =
      TpchTable.getTables().stream().map(TpchTable::getTableName).collect(Collectors.joining("|"));

  /** The second plans and filters everything, in small batches, and spills what it can. */
  private static final List<Map<String, String>> MODES =
      List.of(
          Map.of(), Map.of("spl.planner", "always", "spl.batchRows", "500", "spl.memory", "200k"));

  @TempDir static Path folder;
  private static Connection duck;

  @BeforeAll
  static void generate() throws IOException, SQLException {
    duck = SqlRows.openDuckDb();
    for (TpchTable<?> table : TpchTable.getTables()) {
      load(table);
    }
  }

  private static <E extends TpchEntity> void load(TpchTable<E> table)
      throws IOException, SQLException {
    Path text = folder.resolve(table.getTableName() + ".tbl");
    Files.write(
        text,
        StreamSupport.stream(table.createGenerator(SCALE, 1, 1).spliterator(), false)
            .map(row -> row.toLine().replaceAll("\\|$", ""))
            .toList());
    String columns =
        table.getColumns().stream()
            .map(
                column ->
                    column.getColumnName()
                        + " "
                        + switch (column.getType().getBase()) {
                          case IDENTIFIER -> "bigint";
                          case DOUBLE -> "decimal(15,2)";
                          default -> column.getType().getBase().name();
                        })
            .collect(Collectors.joining(", "));
    try (Statement statement = duck.createStatement()) {
      statement.execute("create table %s (%s)".formatted(table.getTableName(), columns));
      statement.execute(
          "copy %s from '%s' (delimiter '|', header false)".formatted(table.getTableName(), text));
      statement.execute(
          "copy %s to '%s' (row_group_size 10000)"
              .formatted(table.getTableName(), folder.resolve(table.getTableName() + ".parquet")));
    }
  }

  @AfterAll
  static void disconnect() throws SQLException {
    duck.close();
  }

  static IntStream numbers() {
    return IntStream.rangeClosed(1, 22);
  }

  @ParameterizedTest
  @MethodSource("numbers")
  void givesDuckDbsRows(int number) throws IOException, SQLException {
    String query = query(number);
    List<String> expected = rounded(SqlRows.of(duck, query));
    for (Map<String, String> mode : MODES) {
      Spar engine = Spar.builder().set("spl.home", folder).open().with(mode);
      String onFiles = query.replaceAll("(?i)(from|join|,) (" + TABLES + ")\\b", "$1 $2.parquet");
      assertThat(rounded(SqlRows.of(engine, onFiles))).as("%s", mode).isEqualTo(expected);
    }
  }

  /** In standard SQL, where the artifact has Trino's. */
  private static String query(int number) throws IOException {
    try (InputStream in = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .replaceAll("--.*", "")
          .replaceAll("\\s+", " ")
          .replaceAll("(?i)create or replace view (\\w+) as ([^;]*);", "with $1 as ($2)")
          .replaceAll("(?i)decimal '([^']*)'|;", "$1")
          .replaceAll("(?i)date\\(('[^']*')\\)", "date $1");
    }
  }

  /** DuckDB's quotients are floats, and Spar's are decimals. */
  private static List<String> rounded(List<String> rows) {
    return rows.stream()
        .map(
            row ->
                Pattern.compile("\\d+\\.\\d{5,}")
                    .matcher(row)
                    .replaceAll(
                        number ->
                            new BigDecimal(number.group())
                                .setScale(4, RoundingMode.HALF_UP)
                                .stripTrailingZeros()
                                .toPlainString()))
        .toList();
  }
}
