package dev.spar.it;

import dev.spar.api.Spar;
import dev.spar.core.value.Opaque;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A folder of files that both Spar and DuckDB work on. */
record DataFolder(Path home, Spar spar) {
  DataFolder(Path home) {
    this(home, Spar.builder().set("spl.home", home).open());
  }

  DataFolder with(String setting, String value) {
    return new DataFolder(home, spar.with(Map.of(setting, value)));
  }

  /** The script's result in the notation of the conformance cases. */
  String run(String... lines) {
    Object result = spar.compile(String.join("\n", lines)).call().value();
    return result instanceof Opaque object ? object.kind() : Notation.write(result);
  }

  /** Runs SQL in which {@code ./} stands for the folder; gives the first value, if there is one. */
  String sql(String statement) throws SQLException {
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement query = duck.createStatement()) {
      if (!query.execute(statement.replace("'./", "'" + home + "/"))) {
        return "";
      }
      try (ResultSet rows = query.getResultSet()) {
        return rows.next() ? rows.getString(1) : "";
      }
    }
  }

  List<String> files() throws IOException {
    try (Stream<Path> files = Files.list(home)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }
}
