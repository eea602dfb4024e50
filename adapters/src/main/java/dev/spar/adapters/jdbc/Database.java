package dev.spar.adapters.jdbc;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.job.Job;
import dev.spar.core.value.Opaque;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A script's connection, with its transaction. It closes with its job, and work that was not
 * committed is then undone. One thread uses it at a time.
 */
public final class Database implements Opaque, Job.Interruptible {
  /** Calls on the driver. */
  interface Work<T> {
    @Nullable T run() throws SQLException;
  }

  /** Enough to hide the round trips, and few enough for wide rows. */
  private static final int FETCH_ROWS = 4096;

  private static final int MOST_COUNTED = 1000;

  final Turn turn = new Turn();

  private final DataSource source;
  private final Job job;
  private final boolean lowerCase;
  private final boolean recordsErrors;
  private final Set<OpenResult> results = new LinkedHashSet<>();
  private final Map<String, Savepoint> savepoints = new HashMap<>();
  private final Map<Integer, Integer> usesBySqlHash = new ConcurrentHashMap<>();
  private volatile @Nullable Connection connection;
  private volatile @Nullable Statement running;
  private Product product = Product.OTHER;
  private boolean closed;
  private volatile boolean uncommitted;
  private boolean lostWork;
  private @Nullable Failure lastFailure;

  /**
   * Connects when it is first used.
   *
   * @param recordsErrors whether a failure of SQL is left for {@link #takeError} to report
   */
  public Database(DataSource source, Job job, boolean lowerCase, boolean recordsErrors) {
    this.source = source;
    this.job = job;
    this.lowerCase = lowerCase;
    this.recordsErrors = recordsErrors;
  }

  /** Connects now, unless it already has. */
  public Product product() {
    try (Turn held = turn.take()) {
      connection();
      return product;
    }
  }

  Connection connection() {
    try (Turn held = turn.take()) {
      if (closed) {
        throw new SplException(ErrorCode.DATABASE, "the connection to " + source + " is closed");
      }
      Connection open = connection;
      if (open == null) {
        try {
          open = source.open();
          connection = open;
          job.own(this);
          open.setAutoCommit(false);
          product = Product.of(open);
        } catch (SQLException e) {
          throw source.failure("cannot connect to " + source, e);
        }
      }
      return open;
    }
  }

  /** Counts a use of some SQL, and gives roughly how many there have been lately. */
  public int countUse(String sql) {
    if (usesBySqlHash.size() > MOST_COUNTED) {
      usesBySqlHash.clear();
    }
    return usesBySqlHash.merge(sql.hashCode(), 1, Integer::sum);
  }

  Job job() {
    return job;
  }

  int batchSize() {
    return source.batchSize();
  }

  List<String> fieldsOf(ResultSetMetaData about) throws SQLException {
    List<String> names = new ArrayList<>();
    for (int column = 1; column <= about.getColumnCount(); column++) {
      String label = about.getColumnLabel(column);
      names.add(lowerCase ? label.toLowerCase(Locale.ROOT) : label);
    }
    return names;
  }

  /** The caller closes it. */
  PreparedStatement prepare(Command command) throws SQLException {
    PreparedStatement statement = connection().prepareStatement(command.sql());
    try {
      watch(statement);
      statement.setFetchSize(FETCH_ROWS);
      command.bind(statement, product);
      return statement;
    } catch (SQLException | RuntimeException e) {
      statement.close();
      throw e;
    }
  }

  /** Makes it the statement that cancelling the job cancels. */
  void watch(Statement statement) {
    running = statement;
    job.checkCancelled();
  }

  /** Sends a query; see {@link ResultReader} for the other parameters. */
  OpenResult open(Command command, @Nullable Set<String> only, List<QuerySource.Named> named)
      throws SQLException {
    PreparedStatement statement = prepare(command);
    try {
      ResultReader reader = new ResultReader(statement.executeQuery(), this, only, named);
      OpenResult result = new OpenResult(this, statement, reader);
      results.add(result);
      return result;
    } catch (SQLException | RuntimeException e) {
      statement.close();
      throw e;
    }
  }

  void forget(OpenResult result) {
    results.remove(result);
  }

  /** Whether the script would go on after a failure here. */
  boolean survivesFailure(Context context) {
    return recordsErrors || context.scope().isStrict();
  }

  /**
   * Does work that leaves nothing behind if it fails.
   *
   * @param keepsEarlierWork whether to undo only this work, rather than the whole transaction
   */
  <T> @Nullable T attempt(boolean keepsEarlierWork, Work<T> work) {
    try (Turn held = turn.take()) {
      Connection open = connection();
      Savepoint before = null;
      try {
        if (keepsEarlierWork
            && (uncommitted || !results.isEmpty() || !savepoints.isEmpty())
            && open.getMetaData().supportsSavepoints()) {
          before = open.setSavepoint();
        }
        T value = work.run();
        if (before != null && product == Product.POSTGRESQL) {
          open.releaseSavepoint(before); // Each one that is left would hold a lock.
        }
        return value;
      } catch (SQLException e) {
        undo(open, before);
        job.checkCancelled();
        throw new Failure(source, e);
      } catch (RuntimeException e) {
        undo(open, before);
        throw e;
      } finally {
        running = null;
      }
    }
  }

  <T> T obtain(Work<T> work) {
    return Objects.requireNonNull(attempt(false, work));
  }

  private void undo(Connection open, @Nullable Savepoint before) {
    try {
      if (before != null) {
        open.rollback(before);
        return;
      }
    } catch (SQLException e) {
      // The work has ended the transaction, and its savepoints with it.
    }
    lostWork |= uncommitted;
    uncommitted = false;
    savepoints.clear();
    try {
      open.rollback();
    } catch (SQLException e) {
      // The connection is broken, which the failure that led here reports.
    }
  }

  /** Asks something that the script did not ask, so that a failure must not disturb it. */
  boolean probe(Work<Boolean> question) {
    try (Turn held = turn.take()) {
      return !closed && Objects.requireNonNull(attempt(true, question));
    } catch (Failure refused) {
      return false;
    }
  }

  boolean isClosed() {
    try (Turn held = turn.take()) {
      return closed;
    }
  }

  /** Does what a script asked for. Null if it fails and the failure is only to be recorded. */
  <T> @Nullable T read(Context context, Work<T> work) {
    try (Turn held = turn.take()) {
      return attempt(survivesFailure(context), work);
    } catch (Failure failure) {
      record(failure);
      return null;
    }
  }

  /** Likewise for a change. A job that is being explained skips it. */
  <T> @Nullable T write(Context context, boolean commits, Work<T> work) {
    if (job.isExplaining() && !source.isPrivate()) {
      connection();
      return null;
    }
    Query.sendWaiting(job);
    try (Turn held = turn.take()) {
      List.copyOf(results).forEach(OpenResult::detach);
      try {
        T value = attempt(survivesFailure(context), work);
        uncommitted = true;
        return commits ? attempt(false, () -> committed(value)) : value;
      } catch (Failure failure) {
        record(failure);
        return null;
      }
    }
  }

  private void record(Failure failure) {
    if (!recordsErrors) {
      throw failure;
    }
    lastFailure = failure;
  }

  private <T> @Nullable T committed(@Nullable T value) throws SQLException {
    uncommitted = false;
    if (lostWork) {
      lostWork = false;
      throw new SQLException("cannot commit: an earlier failure has undone the transaction");
    }
    connection().commit();
    savepoints.clear();
    return value;
  }

  public void commit(Context context) {
    write(context, true, () -> null);
  }

  /** Undoes the transaction, or its part after a savepoint. False if there is no such savepoint. */
  public boolean rollback(@Nullable String name) {
    Query.sendWaiting(job);
    try (Turn held = turn.take()) {
      List.copyOf(results).forEach(OpenResult::detach);
      return obtain(() -> rollbackTo(name));
    }
  }

  private boolean rollbackTo(@Nullable String name) throws SQLException {
    if (name == null) {
      connection().rollback();
      savepoints.clear();
      uncommitted = false;
      lostWork = false;
    } else if (savepoints.containsKey(name)) {
      connection().rollback(savepoints.get(name));
    } else {
      return false;
    }
    return true;
  }

  /** The database never sees the name. */
  public void savepoint(String name) {
    attempt(false, () -> savepoints.put(name, connection().setSavepoint()));
  }

  /** Gives the JDBC isolation level, and sets another unless that is null. */
  public int isolate(@Nullable Integer level) {
    int previous = obtain(() -> connection().getTransactionIsolation());
    if (level != null && level != previous) {
      if (uncommitted) { // Some databases would refuse, and others commit.
        throw SplException.badArgument("commit or roll back before changing the isolation level");
      }
      rollback(null);
      obtain(
          () -> {
            connection().setTransactionIsolation(level);
            return level;
          });
    }
    return previous;
  }

  /** The last recorded failure's message, or its code, which is 0 for none. Clears it. */
  public @Nullable Object takeError(boolean asMessage) {
    try (Turn held = turn.take()) {
      connection();
      Failure failure = lastFailure;
      lastFailure = null;
      if (asMessage) {
        return failure == null ? null : failure.reason();
      }
      return failure == null ? 0 : failure.number;
    }
  }

  @Override
  public void interrupt() {
    Statement statement = running;
    Connection open = connection;
    if (statement != null && open != null) {
      try {
        statement.cancel();
        open.abort(Runnable::run); // Cancelling does not reach a fetch of further rows.
      } catch (SQLException e) {
        // The statement has ended meanwhile.
      }
    }
  }

  @Override
  public void close() {
    try (Turn held = turn.take()) {
      Connection open = connection;
      closed = true;
      connection = null;
      job.disown(this);
      if (open != null) {
        undo(open, null); // Some drivers would commit.
        try {
          open.close();
        } catch (SQLException e) {
          throw source.failure("cannot close the connection to " + source, e);
        }
      }
    }
  }

  @Override
  public String kind() {
    return "a database connection";
  }

  @Override
  public String toString() {
    return source.name();
  }

  /** The database refused some SQL. It has no cause, for that might quote the URL. */
  private static final class Failure extends SplException {
    private static final long serialVersionUID = 1L;

    /** Never 0, though PostgreSQL gives that for everything. */
    private final int number;

    Failure(DataSource source, SQLException cause) {
      super(ErrorCode.DATABASE, source + " reports: " + source.messageOf(cause));
      String state = String.valueOf(cause.getSQLState());
      int ofState = state.matches("[1-9][0-9]{4}") ? Integer.parseInt(state) : -1;
      number = cause.getErrorCode() != 0 ? cause.getErrorCode() : ofState;
    }
  }
}
