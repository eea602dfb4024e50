package dev.spar.server.session;

import dev.spar.api.Call;
import dev.spar.api.Result;
import dev.spar.api.SparException;
import dev.spar.api.Variables;
import dev.spar.jdbc.Block;
import dev.spar.jdbc.ConnectionTarget;
import dev.spar.jdbc.Outcome;
import dev.spar.jdbc.Placeholder;
import dev.spar.jdbc.Request;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One JDBC connection's side of the engine: its variables, and its statements that have rows left.
 */
public final class EngineSession implements ConnectionTarget {
  private static final int MOST_COMMANDS = 128;
  private static final int MOST_EARLY_CANCELS = 64;
  private static final String CANCELLED = "the statement was cancelled";

  private record Open(ServerJob job, int timeoutSeconds, Map<Integer, RowReader> readers) {}

  private final Caller caller;
  private final Jobs jobs;
  private final Variables variables = new Variables();
  private final Map<String, Command> commands = new ConcurrentHashMap<>();
  private final Map<Integer, Open> statements = new ConcurrentHashMap<>();
  private final Recent<Integer> cancelled = new Recent<>(MOST_EARLY_CANCELS);
  private volatile boolean closed;

  public EngineSession(Caller caller, Jobs jobs) {
    this.caller = caller;
    this.jobs = jobs;
  }

  @Override
  public List<Outcome> execute(int statement, Request request) throws SQLException {
    return guard(
        () -> {
          drop(statement);
          jobs.openStatement();
          Open open = new Open(new ServerJob(jobs), request.timeoutSeconds(), new HashMap<>(2));
          if (statements.putIfAbsent(statement, open) != null) {
            jobs.closeStatement();
            throw new Failure("BUSY", "the statement is already running");
          } else if (cancelled.contains(statement)) {
            open.job.cancel("CANCELLED", CANCELLED);
          }
          return advance(statement, open, () -> start(request, open));
        });
  }

  @Override
  public Block fetch(int statement, int outcome, int rows) throws SQLException {
    return guard(
        () -> {
          Open open = statements.get(statement);
          if (open == null) {
            throw new Failure(
                "RESULT_GONE",
                "the result is no longer open: it failed, was cancelled, or lay unread for too long");
          }
          return advance(statement, open, () -> next(open, outcome, rows));
        });
  }

  /** Does some of a statement's work, and forgets the statement if that fails or leaves no rows. */
  private <T> T advance(int statement, Open open, ServerJob.Spell<T, RuntimeException> work) {
    boolean keep = false;
    try {
      T done = open.job.perform(open.timeoutSeconds, work);
      keep = !open.readers.isEmpty() && !closed;
      return done;
    } catch (Failure e) {
      keep = e.code().equals("BUSY") && !open.readers.isEmpty();
      throw e;
    } finally {
      if (!keep) {
        drop(statement, open);
      }
    }
  }

  private static Block next(Open open, int outcome, int rows) {
    RowReader reader = open.readers.get(outcome);
    if (reader == null) {
      throw new Failure("RESULT_GONE", "the result has been read to its end");
    }
    Block block = reader.next(rows);
    if (block.last()) {
      open.readers.remove(outcome);
    }
    return block;
  }

  private List<Outcome> start(Request request, Open open) {
    Command command = command(request.text());
    Call call = ArgumentBinding.of(command, request, caller.scripts(), variables, open.job);
    Result result = open.job.run(call.collectResults());
    List<@Nullable Object> values = result.values();
    if (result.value() == null
        && (command instanceof Command.Sql || !call.script().givesResult())) {
      return List.of();
    } else if (command instanceof Command.Sql && result.value() instanceof Number count) {
      return List.of(Outcome.count(count.longValue()));
    }
    List<Outcome> outcomes = new ArrayList<>(values.size());
    for (int i = 0; i < values.size(); i++) {
      if (values.get(i) == null) {
        outcomes.add(Outcome.count(-1));
      } else {
        RowReader reader = new RowReader(result.tabulate(i), request.maxRows());
        open.readers.put(i, reader);
        outcomes.add(new Outcome(reader.headings(), next(open, i, request.fetchSize()), -1));
      }
    }
    return outcomes;
  }

  private Command command(String text) {
    Command command = commands.get(text);
    if (command == null) {
      command = Command.parse(text, caller.engine());
      if (!(command instanceof Command.Procedure procedure && procedure.isPlain())) {
        caller.requireSendsCode();
      }
      if (commands.size() >= MOST_COMMANDS) {
        commands.clear();
      }
      commands.put(text, command);
    }
    return command;
  }

  @Override
  public void cancel(int statement) throws SQLException {
    cancelled.add(statement);
    Open open = statements.get(statement);
    if (open != null) {
      open.job.cancel("CANCELLED", CANCELLED);
      release(statement);
    }
  }

  @Override
  public void release(int statement) throws SQLException {
    guard(() -> drop(statement));
  }

  private boolean drop(int statement) {
    Open open = statements.get(statement);
    return open != null && drop(statement, open);
  }

  private boolean drop(int statement, Open open) {
    boolean held = statements.remove(statement, open);
    if (held) {
      jobs.closeStatement();
      open.job.close();
    }
    return held;
  }

  /** Drops the results that have not been read for this long. */
  public void dropIdle(Duration time) {
    statements.forEach(
        (statement, open) -> {
          if (open.job.isIdleFor(time)) {
            drop(statement, open);
          }
        });
  }

  @Override
  public List<Placeholder> placeholders(String text) throws SQLException {
    return guard(() -> ArgumentBinding.placeholders(command(text), caller.scripts()));
  }

  @Override
  public List<List<@Nullable Object>> list(Listing listing, @Nullable String pattern)
      throws SQLException {
    return guard(
        () -> {
          try (ServerJob job = new ServerJob(jobs)) {
            return job.perform(0, () -> new Listings(caller, job).list(listing, pattern));
          }
        });
  }

  @Override
  public boolean isAlive(int seconds) {
    return !closed;
  }

  @Override
  public void close() throws SQLException {
    closed = true;
    try (variables) {
      statements.keySet().forEach(this::drop);
    } catch (SparException e) {
      throw Failure.of(e).toSql();
    }
  }

  private static <T> T guard(Supplier<T> work) throws SQLException {
    try {
      return work.get();
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
      throw Failure.of(e).toSql();
    }
  }
}
