package dev.spar.adapters.jdbc;

import dev.spar.adapters.jdbc.ResultReader.Chunk;
import dev.spar.core.data.Column;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Execution;
import dev.spar.core.spill.SpillFile;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query that has been sent, and the rows that are still to come. Guarded by its database. */
final class OpenResult {
  private final Database database;
  private final PreparedStatement statement;
  private final ResultReader reader;
  private final List<Integer> spilledSizes = new ArrayList<>();
  private @Nullable SpillFile spilled;
  private int nextSpilled;

  OpenResult(Database database, PreparedStatement statement, ResultReader reader) {
    this.database = database;
    this.statement = statement;
    this.reader = reader;
  }

  Shape shape() {
    return reader.shape();
  }

  /** Null at the end. The last rows may be none. */
  @Nullable Chunk next() {
    try (Turn held = database.turn.take()) {
      if (spilled != null && nextSpilled < spilledSizes.size()) {
        Chunk chunk = new Chunk(spilled.read(nextSpilled), spilledSizes.get(nextSpilled));
        nextSpilled++;
        return chunk;
      }
      return reader.hasEnded() ? null : fetch();
    }
  }

  private Chunk fetch() {
    return database.obtain(
        () -> {
          database.watch(statement);
          Chunk chunk = reader.next(database.job().settings().batchRows());
          if (reader.hasEnded()) {
            database.forget(this);
            statement.close();
          }
          return chunk;
        });
  }

  /**
   * Moves the remaining rows to a temporary file. PostgreSQL would drop them at a commit, and
   * SQLite would mix later changes into them.
   */
  void detach() {
    SpillFile file = new SpillFile(new Execution(database.job()));
    spilled = file;
    while (!reader.hasEnded()) {
      Chunk chunk = fetch();
      file.write(chunk.columns().toArray(new Column[0]));
      spilledSizes.add(chunk.size());
    }
  }

  void close() {
    try (Turn held = database.turn.take()) {
      database.forget(this);
      if (spilled != null) {
        spilled.close();
      }
      try {
        statement.close();
      } catch (SQLException e) {
        // Its rows are not wanted, and the connection's end frees whatever it still holds.
      }
    }
  }
}
