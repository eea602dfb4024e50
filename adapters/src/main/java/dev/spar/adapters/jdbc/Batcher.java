package dev.spar.adapters.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends commands in batches, preparing each text once. They run in the order given. */
final class Batcher implements AutoCloseable {
  private final Database database;
  private @Nullable PreparedStatement statement;
  private String sql = "";

  Batcher(Database database) {
    this.database = database;
  }

  /** How many rows each command changed; negative where the driver does not say. */
  int[] run(List<Command> commands) throws SQLException {
    int[] counts = new int[commands.size()];
    for (int from = 0, to = 0; from < commands.size(); from = to) {
      PreparedStatement prepared = prepared(commands.get(from));
      for (;
          to < commands.size()
              && to - from < database.batchSize()
              && commands.get(to).sql().equals(sql);
          to++) {
        prepared.clearParameters();
        commands.get(to).bind(prepared, database.product());
        prepared.addBatch();
      }
      System.arraycopy(prepared.executeBatch(), 0, counts, from, to - from);
    }
    return counts;
  }

  /** How many rows one command changed, which every driver says. */
  int runAlone(Command command) throws SQLException {
    PreparedStatement prepared = prepared(command);
    command.bind(prepared, database.product());
    return prepared.executeUpdate();
  }

  private PreparedStatement prepared(Command command) throws SQLException {
    PreparedStatement current = statement;
    if (current == null || !sql.equals(command.sql())) {
      close();
      current = database.prepare(command);
      statement = current;
      sql = command.sql();
    }
    database.watch(current);
    return current;
  }

  @Override
  public void close() throws SQLException {
    if (statement != null) {
      statement.close();
      statement = null;
    }
  }
}
