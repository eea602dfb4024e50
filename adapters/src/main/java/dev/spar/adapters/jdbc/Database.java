package dev.spar.adapters.jdbc;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.job.InputLog;
import dev.spar.core.job.Job;
import dev.spar.core.tuning.Thresholds;
import dev.spar.core.value.Opaque;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.DateTimeException;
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
 * A script's connection, with its transaction. One thread uses it at a time.
 *
 * <p>A transaction lasts while a result is open or work is kept uncommitted; after any other call
 * it is committed. The connection closes with its job, and kept work is then undone.
 */
public final class Database implements Opaque, Job.Interruptible {
  /** Calls on the driver. */
  interface Work<T> {
    @Nullable T run() throws SQLException;
  }

  /** What becomes of the transaction after a change. */
  private enum Ending {
    COMMIT,
    KEEP,
    /** The change belongs to the work that is under way, and is committed if there is none. */
    JOIN
  }

  private static final int MOST_COUNTED = 1000;
  private static final int MOST_SCANNED = 64;

  final ConnectionLock turn = new ConnectionLock();
  final SessionSettings session = new SessionSettings(this);
  final QueryCache lookups = new QueryCache(this);

  private final DataSource source;
  private final Job job;
  private final boolean lowerCase;
  private final boolean recordsErrors;
  private final Set<OpenResult> results = new LinkedHashSet<>();
  private final Map<String, Savepoint> savepoints = new HashMap<>();
  private final Map<Integer, Integer> usesBySqlHash = new ConcurrentHashMap<>();
  private final Map<String, NativeSql> scanned = new HashMap<>();
  private final Routines routines = new Routines(this);
  private volatile @Nullable Connection connection;
  private volatile @Nullable Statement running;
  private Product product = Product.OTHER;
  private Confinement confinement = Confinement.NONE;
  private boolean hasMysqlDriver;
  private boolean closed;

  /** How many calls are under way. A script's code that feeds one call may make another. */
  private int calls;

  /** Whether a statement has run since the transaction last ended. */
  private boolean inTransaction;

  /** Whether the script has asked for an isolation level at which its reads belong together. */
  private boolean keepsReads;

  private volatile boolean uncommitted;
  private volatile boolean interrupted;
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
    try (ConnectionLock held = turn.take()) {
      connection();
      return product;
    }
  }

  Connection connection() {
    try (ConnectionLock held = turn.take()) {
      if (closed) {
        throw new SplException(ErrorCode.DATABASE, "the connection to " + source + " is closed");
      }
      Connection open = connection;
      if (open == null) {
        try {
          InputLog.addRemote(job);
          open = source.open();
          connection = open;
          job.own(this);
          setUp(open);
        } catch (SQLException e) {
          throw source.failure("cannot connect to " + source, e);
        }
      }
      return open;
    }
  }

  private void setUp(Connection open) throws SQLException {
    closed = true; // A connection that could not be confined must never be used.
    if (job.access().confinesDatabases()) {
      confinement = Confinement.of(open, job.access().readsOnly());
    }
    product = Product.of(open);
    hasMysqlDriver =
        product == Product.MYSQL && open.getMetaData().getDriverName().startsWith("MySQL");
    SessionSettings.shareZone(open, product, job.zone());
    if (job.access().readsOnly()) {
      ReadOnlySession.begin(open, product);
    }
    open.setAutoCommit(false);
    closed = false;
  }

  NativeSql scan(String sql) {
    try (ConnectionLock held = turn.take()) {
      NativeSql known = scanned.get(sql);
      if (known == null) {
        known = new NativeSql(sql, session.syntaxOf(sql));
        if (scanned.size() == MOST_SCANNED) {
          scanned.clear();
        }
        scanned.put(sql, known);
      }
      return known;
    }
  }

  /** Whether a query may change something, by its own words or in a routine that it calls. */
  boolean mayHaveEffects(NativeSql query) {
    try (ConnectionLock held = turn.take()) {
      return query.mayChangeData() || routines.mayHaveEffects(query);
    }
  }

  /** Counts a use of some SQL, and gives roughly how many there have been lately. */
  public int countUse(String sql) {
    if (usesBySqlHash.size() > MOST_COUNTED) {
      usesBySqlHash.clear();
    }
    return usesBySqlHash.merge(sql.hashCode(), 1, Integer::sum);
  }

  /** Whether the driver is MySQL's Connector/J, rather than MariaDB's or another. */
  boolean hasMysqlDriver() {
    return hasMysqlDriver;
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
  PreparedStatement prepare(BoundStatement command) throws SQLException {
    if (product() == Product.SQLITE
        && command.sql().indexOf(';') >= 0
        && scan(command.sql()).hasSeveralStatements()) {
      throw new SQLException("only execute without arguments takes several statements");
    }
    PreparedStatement statement = admitting(command.sql()).prepareStatement(command.sql());
    try {
      watch(statement);
      statement.setFetchSize(Thresholds.FETCH_ROWS);
      if (!command.values().isEmpty()) {
        new Parameters(statement, command.sql(), this).bind(command.values());
      }
      return statement;
    } catch (SQLException | RuntimeException e) {
      statement.close();
      throw e;
    }
  }

  /** The caller closes it. */
  CallableStatement prepareCall(String sql) throws SQLException {
    return admitting(sql).prepareCall(sql);
  }

  /** SQLite would prepare the first statement and drop the others. */
  int runSqliteScript(String sql) throws SQLException {
    try (Statement statement = admitting(sql).createStatement()) {
      watch(statement);
      // The driver takes a text that starts with "backup" or "restore" for a command on any file.
      return statement.executeUpdate("/**/" + sql);
    }
  }

  private Connection admitting(String sql) throws SQLException {
    Connection open = connection();
    confinement.admit(sql);
    if (job.access().readsOnly()) {
      ReadOnlySession.admit(sql, scan(sql));
    }
    freeTheWire();
    return open;
  }

  /** MySQL sends all the rows of a query before it takes another statement. */
  void freeTheWire() {
    if (product == Product.MYSQL) {
      detachResults();
    }
  }

  private void abandonResults() {
    List.copyOf(results).forEach(OpenResult::abandon);
  }

  private void detachResults() {
    List.copyOf(results).forEach(OpenResult::detach);
  }

  /** Runs a query. MySQL's driver goes by the first word, and so would refuse "insert". */
  ResultSet rowsOf(PreparedStatement statement, NativeSql sql) throws SQLException {
    return product == Product.MYSQL
            && sql.countsRows()
            && sql.hasPhrase("returning")
            && statement.execute()
        ? statement.getResultSet()
        : statement.executeQuery();
  }

  /** Makes it the statement that cancelling the job cancels. */
  void watch(Statement statement) {
    running = statement;
    inTransaction = true;
    job.checkCancelled();
  }

  /**
   * Sends a query; see {@link ResultReader} for the other parameters.
   *
   * @param mostRows 0 for all
   */
  OpenResult open(
      BoundStatement command,
      int mostRows,
      @Nullable Set<String> only,
      List<QuerySource.Named> named)
      throws SQLException {
    PreparedStatement statement = prepare(command);
    try {
      statement.setMaxRows(mostRows);
      if (hasMysqlDriver) {
        statement.setFetchSize(Integer.MIN_VALUE); // With any other, it reads all rows at once.
      }
      ResultReader reader =
          new ResultReader(rowsOf(statement, scan(command.sql())), this, only, named);
      OpenResult result = new OpenResult(this, command.sql(), statement, reader);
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
    try (ConnectionLock held = turn.take()) {
      Connection open = connection();
      Savepoint before = null;
      calls++;
      try {
        if (keepsEarlierWork) {
          freeTheWire();
          if ((uncommitted || calls > 1 || !results.isEmpty() || (keepsReads && inTransaction))
              && open.getMetaData().supportsSavepoints()) {
            before = open.setSavepoint();
          }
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
      } catch (DateTimeException e) { // Drivers let it through for a date that they cannot decode.
        undo(open, before);
        throw new Failure(source, new SQLException(e.getMessage()));
      } catch (RuntimeException | Error e) {
        undo(open, before);
        throw e;
      } finally {
        calls--;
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
    lostWork |= uncommitted || (before != null && calls > 1);
    endTransaction();
    if (product == Product.MYSQL) {
      abandonResults(); // The rollback would wait for them.
    }
    try {
      open.rollback();
    } catch (SQLException e) {
      // The connection is broken, which the failure that led here reports.
    }
  }

  /** Asks something that the script did not ask, so that a failure must not disturb it. */
  boolean probe(Work<Boolean> question) {
    try (ConnectionLock held = turn.take()) {
      return !closed && Objects.requireNonNull(attempt(true, question));
    } catch (Failure refused) {
      return false;
    }
  }

  boolean isClosed() {
    try (ConnectionLock held = turn.take()) {
      return closed;
    }
  }

  private void endTransaction() {
    uncommitted = false;
    inTransaction = false;
    savepoints.clear();
  }

  /** Whether a job that is being explained must leave the database as it is. */
  private boolean isDryRun() {
    return job.isExplaining() && !source.isPrivate();
  }

  /** Ends a transaction that nothing needs, so that it holds no lock and no old snapshot. */
  void endReads() {
    try (ConnectionLock held = turn.take()) {
      if (!closed
          && inTransaction
          && calls == 0
          && !uncommitted
          && !keepsReads
          && results.isEmpty()) {
        attempt(false, this::commitReads);
      }
    }
  }

  /** A routine that a cursor calls may have changed something. */
  private @Nullable Object commitReads() throws SQLException {
    commitIfAllowed();
    return null;
  }

  private void commitIfAllowed() throws SQLException {
    if (isDryRun() || job.access().readsOnly()) {
      connection().rollback();
    } else {
      connection().commit();
    }
    endTransaction();
  }

  /**
   * Does what a script asked for. Null if it fails and the failure is only to be recorded.
   *
   * @param keeps whether the transaction stays open after it
   */
  <T> @Nullable T read(Context context, boolean keeps, Work<T> work) {
    try (ConnectionLock held = turn.take()) {
      T value = attempt(survivesFailure(context), work);
      uncommitted |= keeps;
      endReads();
      return value;
    } catch (Failure failure) {
      record(failure);
      return null;
    }
  }

  /** Likewise for a query. One with effects runs to its end, and commits unless work is kept. */
  <T> @Nullable T query(Context context, NativeSql sql, boolean keeps, Work<T> work) {
    boolean staysOpen = keeps || (sql.locksRows() && !sql.mayChangeData());
    return mayHaveEffects(sql) && !isDryRun()
        ? change(context, sql, staysOpen ? Ending.KEEP : Ending.JOIN, work)
        : read(context, staysOpen, work);
  }

  /**
   * Likewise for a change. A job that is being explained skips it.
   *
   * @param sql the script's own SQL for it, if there is any
   */
  <T> @Nullable T write(Context context, @Nullable NativeSql sql, boolean commits, Work<T> work) {
    return change(context, sql, commits ? Ending.COMMIT : Ending.KEEP, work);
  }

  private <T> @Nullable T change(
      Context context, @Nullable NativeSql sql, Ending ending, Work<T> work) {
    if (isDryRun()) {
      connection();
      return null;
    }
    Query.sendWaiting(job);
    try (ConnectionLock held = turn.take()) {
      detachResults();
      if (sql != null && (sql.hasSeveralStatements() || sql.isMaintenance())) {
        routines.forget();
      }
      Work<T> whole =
          () -> {
            T value = work.run();
            detachResults();
            return value;
          };
      boolean commits =
          ending == Ending.COMMIT || (ending == Ending.JOIN && !uncommitted && calls == 0);
      try {
        if (sql != null && runsAlone(sql, commits)) {
          return attempt(false, () -> outsideTransaction(whole));
        }
        T value = attempt(survivesFailure(context), whole);
        uncommitted |= ending == Ending.KEEP;
        return commits ? attempt(false, () -> committed(value)) : value;
      } catch (Failure failure) {
        record(failure);
        return null;
      }
    }
  }

  private boolean runsAlone(NativeSql sql, boolean commits) {
    boolean isIdle = !uncommitted && !lostWork && calls == 0;
    if (product == Product.SQLITE && sql.setsForeignKeys()) {
      if (!isIdle) {
        throw SplException.badArgument("SQLite ignores pragma foreign_keys in a transaction")
            .hint("Commit or roll back first.");
      }
      return true;
    }
    // PostgreSQL's driver enforces a read-only connection only in transactions.
    return commits
        && isIdle
        && sql.isMaintenance()
        && !job.access().readsOnly()
        && !obtain(() -> connection().isReadOnly());
  }

  /** Whether a plain query that is being sent would be quicker {@link #outsideTransaction}. */
  boolean commitCostsATrip() {
    return product == Product.POSTGRESQL
        && calls == 1
        && !inTransaction
        && !uncommitted
        && !keepsReads;
  }

  <T> @Nullable T outsideTransaction(Work<T> work) throws SQLException {
    Connection open = connection();
    open.setAutoCommit(true);
    try (Restoring restoring = () -> open.setAutoCommit(false)) {
      return work.run();
    } finally {
      endTransaction();
    }
  }

  /** As a resource, its own failure does not hide that of the work. */
  private interface Restoring extends AutoCloseable {
    @Override
    void close() throws SQLException;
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
    commitIfAllowed();
    return value;
  }

  public void commit(Context context) {
    write(context, null, true, () -> null);
  }

  /** Undoes the transaction, or its part after a savepoint. False if there is no such savepoint. */
  public boolean rollback(@Nullable String name) {
    Query.sendWaiting(job);
    try (ConnectionLock held = turn.take()) {
      detachResults();
      return obtain(() -> rollbackTo(name));
    }
  }

  private boolean rollbackTo(@Nullable String name) throws SQLException {
    if (name == null) {
      connection().rollback();
      endTransaction();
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
    attempt(
        false,
        () -> {
          freeTheWire();
          uncommitted = true;
          return savepoints.put(name, connection().setSavepoint());
        });
  }

  /** Gives the JDBC isolation level, and sets another unless that is null. */
  public int isolate(@Nullable Integer level) {
    int previous =
        obtain(
            () -> {
              freeTheWire();
              inTransaction = true;
              return connection().getTransactionIsolation();
            });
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
    if (level != null) {
      keepsReads = level >= Connection.TRANSACTION_REPEATABLE_READ;
    }
    endReads();
    return previous;
  }

  /** The last recorded failure's message, or its code, which is 0 for none. Clears it. */
  public @Nullable Object takeError(boolean asMessage) {
    try (ConnectionLock held = turn.take()) {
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
      interrupted = true;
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
    try (ConnectionLock held = turn.take()) {
      Connection open = connection;
      try {
        abandonResults();
        keepsReads = false;
        if (!interrupted) {
          endReads();
        }
      } finally {
        closed = true;
        connection = null;
        job.disown(this);
        if (open != null) {
          disconnect(open);
        }
      }
    }
  }

  private void disconnect(Connection open) {
    undo(open, null); // Some drivers would commit.
    try {
      open.close();
    } catch (SQLException e) {
      throw source.failure("cannot close the connection to " + source, e);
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
