package dev.spar.jdbc;

import java.sql.BatchUpdateException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** A statement that may give several results, and that another thread may cancel. */
class SparStatement extends AvaticaStatement {
  final ConnectionTarget session;
  private final List<String> batch = new ArrayList<>();
  private List<Outcome> outcomes = List.of();
  private int current;
  private @Nullable SparResultSet results;

  /** The outcomes for which the session still holds rows. */
  private final BitSet unfinished = new BitSet();

  /** The session's number for its latest execution, so that no cancel can hit the next. */
  private volatile int execution;

  private volatile boolean waiting;
  private boolean poolable;

  SparStatement(SparConnection connection, Meta.@Nullable StatementHandle handle)
      throws SQLException {
    super(
        connection,
        handle,
        ResultSet.TYPE_FORWARD_ONLY,
        ResultSet.CONCUR_READ_ONLY,
        ResultSet.HOLD_CURSORS_OVER_COMMIT);
    session = connection.session;
    updateCount = -1;
    setFetchSize(connection.fetchSize);
  }

  /** Runs the text and makes its first outcome current; true if that is a result set. */
  final boolean run(
      String text, Map<Integer, @Nullable Object> values, Map<String, @Nullable Object> named)
      throws SQLException {
    Request request =
        new Request(text, values, named, maxRowCount, getFetchSize(), getQueryTimeout());
    releaseQuietly();
    updateCount = -1;
    execution = ((SparConnection) connection).executions.incrementAndGet();
    cancelFlag.set(false);
    waiting = true;
    try {
      outcomes = session.execute(execution, request);
    } finally {
      waiting = false;
    }
    for (int i = 0; i < outcomes.size(); i++) {
      Block first = outcomes.get(i).first();
      unfinished.set(i, first != null && !first.last());
    }
    // As with esProc's driver, a lone null is no result.
    return moveTo(0) && (results != null || outcomes.size() > 1);
  }

  private boolean moveTo(int position) throws SQLException {
    current = Math.min(position, outcomes.size());
    Outcome outcome = position < outcomes.size() ? outcomes.get(position) : Outcome.count(-1);
    Block first = outcome.first();
    updateCount = outcome.updateCount();
    results = first == null ? null : new SparResultSet(this, position, outcome.headings(), first);
    return position < outcomes.size() && updateCount < 0;
  }

  /** For a caller who wants only the count, and so will never read or close a result. */
  final long countOnly() throws SQLException {
    release();
    return Math.max(0, updateCount);
  }

  private void release() throws SQLException {
    results = null;
    outcomes = List.of();
    if (!unfinished.isEmpty()) {
      unfinished.clear();
      session.release(execution);
    }
  }

  final Block fetch(int outcome, int rows) throws SQLException {
    waiting = true;
    try {
      Block block = session.fetch(execution, outcome, rows);
      unfinished.set(outcome, !block.last());
      return block;
    } finally {
      waiting = false;
    }
  }

  final @Nullable SparResultSet currentResultSet() {
    return results;
  }

  /** Its result set is closing. */
  final void finished(int outcome) {
    results = null;
    if (outcome == outcomes.size() - 1) {
      releaseQuietly();
    }
  }

  private void releaseQuietly() {
    try {
      release();
    } catch (SQLException unreachable) {
      // A server drops what is not asked for; and the caller wants nothing more from it.
    }
  }

  final void checkNotCancelled() throws SQLException {
    if (cancelFlag.get()) {
      throw Failures.of(Failures.CANCELLED, "the statement was cancelled");
    }
  }

  @Override
  public boolean execute(String text) throws SQLException {
    checkPlain();
    return run(text, Map.of(), Map.of());
  }

  @Override
  public ResultSet executeQuery(String text) throws SQLException {
    execute(text);
    return queryResult();
  }

  /** JDBC promises a query a result set, so null, or no result at all, is one row of NULL. */
  final ResultSet queryResult() throws SQLException {
    if (results == null) {
      Outcome none = Outcome.NULL_ROW;
      results =
          new SparResultSet(this, current, none.headings(), Objects.requireNonNull(none.first()));
      updateCount = -1;
    }
    return results;
  }

  @Override
  public long executeLargeUpdate(String text) throws SQLException {
    execute(text);
    return countOnly();
  }

  @Override
  public boolean execute(String text, int generatedKeys) throws SQLException {
    return generatedKeys == NO_GENERATED_KEYS ? execute(text) : super.execute(text, generatedKeys);
  }

  @Override
  public int executeUpdate(String text, int generatedKeys) throws SQLException {
    return generatedKeys == NO_GENERATED_KEYS
        ? executeUpdate(text)
        : super.executeUpdate(text, generatedKeys);
  }

  private void checkPlain() throws SQLException {
    if (this instanceof PreparedStatement) {
      throw Failures.of(Failures.GENERAL, "a prepared statement takes no other text");
    }
  }

  @Override
  public void addBatch(String text) throws SQLException {
    checkPlain();
    batch.add(text);
  }

  @Override
  public void clearBatch() throws SQLException {
    batch.clear();
  }

  @Override
  protected long[] executeBatchInternal() throws SQLException {
    return runEach(batch.size(), entry -> execute(batch.get(entry)));
  }

  interface BatchEntry {
    void run(int position) throws SQLException;
  }

  final long[] runEach(int count, BatchEntry entry) throws SQLException {
    long[] counts = new long[count];
    for (int i = 0; i < count; i++) {
      try {
        entry.run(i);
        counts[i] = countOnly();
      } catch (SQLException e) {
        throw new BatchUpdateException(
            e.getMessage(), e.getSQLState(), 0, Arrays.copyOf(counts, i), e);
      }
    }
    return counts;
  }

  @Override
  public @Nullable ResultSet getResultSet() throws SQLException {
    checkOpen();
    return results;
  }

  @Override
  public boolean getMoreResults(int what) throws SQLException {
    checkOpen();
    if (what == KEEP_CURRENT_RESULT) {
      throw Failures.unsupported("keeping several results open");
    }
    if (current + 1 >= outcomes.size()) {
      release();
    }
    return moveTo(current + 1);
  }

  @Override
  @SuppressWarnings("UnsynchronizedOverridesSynchronized") // It must not wait for a closing thread.
  public void cancel() throws SQLException {
    checkOpen();
    cancelFlag.set(true);
    session.cancel(execution);
  }

  @Override
  protected void close_() {
    if (waiting) {
      try {
        session.cancel(execution);
      } catch (SQLException unreachable) {
        // The thread that waits for the session reports that.
      }
    }
    releaseQuietly();
    super.close_();
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    if (rows < 0) {
      throw Failures.of(Failures.BAD_VALUE, "a fetch size cannot be negative");
    }
    super.setFetchSize(rows);
  }

  @Override
  public void setEscapeProcessing(boolean enable) throws SQLException {
    checkOpen();
  }

  @Override
  public void setPoolable(boolean hint) {
    poolable = hint;
  }

  @Override
  public boolean isPoolable() {
    return poolable;
  }
}
