package dev.spar.ide.run;

import dev.spar.api.Members;
import dev.spar.api.Rows;
import dev.spar.api.Session;
import dev.spar.api.Spar;
import dev.spar.api.SparException;
import dev.spar.ide.edit.Background;
import dev.spar.ide.edit.Sheet;
import dev.spar.ide.edit.Sheet.CellId;
import dev.spar.parser.Address;
import dev.spar.parser.Cell;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs one script's cells in the background, and pauses between them. Commands come from one
 * thread, the owner's, on which its listener is called too. Values may be read unless it is
 * running.
 */
public final class Debugger implements AutoCloseable {
  public enum State {
    IDLE,
    RUNNING,
    PAUSED
  }

  /** How long a cell took, over all the times that it ran. */
  public record Timing(long nanos, long runs) {}

  public interface Listener {
    /** It has begun to run, or has paused. */
    void stateChanged();

    /** A preview or an export has begun. */
    void inspecting();

    /** The run is over. The failure is null if it succeeded or was stopped. */
    void ended(@Nullable SparException failure, boolean stopped);
  }

  private static final String STOPPED = "stopped";

  private final Supplier<Spar> engines;
  private final Set<CellId> breakpoints;
  private final Executor owner;
  private final Listener listener;
  private final ExecutorService runner = Background.thread("spar-console-run");

  /** Does inspections, and lets the script go on only after those that were asked for earlier. */
  private final ExecutorService inspector = Background.thread("spar-console-inspect");

  private final Map<CellId, Timing> timings = new ConcurrentHashMap<>();
  private State state = State.IDLE;
  private int inspections;
  private @Nullable Runnable afterStop;

  private volatile @Nullable Session session;
  private volatile @Nullable Spar engine;

  /** The state of the script that the session holds. */
  private volatile Sheet loaded = Sheet.empty();

  private volatile Semaphore gate = new Semaphore(0);
  private volatile @Nullable CellId current;
  private volatile @Nullable CellId finished;
  private volatile @Nullable CellId returnedAt;
  private volatile @Nullable CellId target;
  private volatile @Nullable Object result;
  private volatile boolean pauseAtNext;
  private volatile boolean stepping;
  private volatile boolean heedsBreakpoints;
  private volatile boolean stopping;

  /** The engine is asked for in the background, whenever a run starts afresh. */
  public Debugger(
      Supplier<Spar> engines, Set<CellId> breakpoints, Executor owner, Listener listener) {
    this.engines = engines;
    this.breakpoints = breakpoints;
    this.owner = owner;
    this.listener = listener;
  }

  public State state() {
    return state;
  }

  /** Whether a script, a preview or an export is at work. */
  public boolean isBusy() {
    return state == State.RUNNING || inspections > 0;
  }

  /** The cell that is running, or that a pause stands before. */
  public @Nullable CellId current() {
    return state == State.IDLE ? null : current;
  }

  /** The cell that began to run last, even if the run is over. */
  public @Nullable CellId lastStarted() {
    return current;
  }

  /**
   * The cell to look at once a run is over: its own, a return, or the last calculation that ran.
   */
  public @Nullable CellId resultCell() {
    if (!heedsBreakpoints || returnedAt != null) {
      return heedsBreakpoints ? returnedAt : finished;
    }
    return timing(target) != null
        ? target
        : loaded.filled().stream()
            .filter(
                cell ->
                    loaded.kind(cell) == Cell.Kind.CALCULATION
                        || loaded.kind(cell) == Cell.Kind.SQL)
            .map(loaded::id)
            .filter(cell -> timing(cell) != null)
            .reduce((earlier, later) -> later)
            .orElse(null);
  }

  /** The cell that ran to its end last. */
  public @Nullable CellId finished() {
    return finished;
  }

  public @Nullable Timing timing(@Nullable CellId cell) {
    return cell == null ? null : timings.get(cell);
  }

  /** The state of the script whose addresses a failure gives. */
  public Sheet loaded() {
    return loaded;
  }

  /** Runs from the start, or on from a pause, up to a breakpoint or the end. */
  public void run(Sheet sheet) {
    proceed(sheet, null, false);
  }

  /** Likewise, but pauses once this cell has run. */
  public void runTo(Sheet sheet, Address cell) {
    proceed(sheet, sheet.id(cell), false);
  }

  /** Runs the next cell; of a loop or a call, only as far as the first cell inside. */
  public void step(Sheet sheet) {
    proceed(sheet, null, true);
  }

  private void proceed(Sheet sheet, @Nullable CellId until, boolean oneStep) {
    if (state == State.RUNNING) {
      return;
    }
    target = until;
    stepping = oneStep;
    pauseAtNext = oneStep && state == State.PAUSED;
    if (state == State.PAUSED) {
      enter(State.RUNNING);
      inspector.execute(gate::release);
    } else {
      heedsBreakpoints = true;
      start(
          () -> {
            forget();
            return load(sheet).run();
          });
    }
  }

  /** Runs one cell with the values that the others have now. A paused run ends first. */
  public void runCell(Sheet sheet, Address cell) {
    if (state == State.PAUSED) {
      stop();
      afterStop = () -> runCell(sheet, cell);
    } else if (state == State.IDLE) {
      target = null;
      stepping = false;
      pauseAtNext = false;
      heedsBreakpoints = false;
      start(
          () -> {
            Optional.ofNullable(sheet.id(cell)).ifPresent(timings::remove);
            Object value = load(sheet).runCell(cell);
            finished = sheet.id(cell);
            return value;
          });
    }
  }

  /** Pauses before the next cell. */
  public void pause() {
    pauseAtNext = true;
  }

  /** Ends the run, and any preview or export. The values stay. */
  public void stop() {
    stopping = state != State.IDLE;
    cancel();
    if (state != State.IDLE) {
      enter(State.RUNNING);
      gate.release();
    }
  }

  private void cancel() {
    Session running = session;
    if (running != null) {
      running.cancel(STOPPED);
    }
  }

  private void start(Supplier<@Nullable Object> work) {
    stopping = false;
    current = null;
    finished = null;
    gate = new Semaphore(0);
    enter(State.RUNNING);
    inspector.execute(
        () ->
            runner.execute(
                () -> {
                  try {
                    result = null;
                    result = work.get();
                    owner.execute(() -> end(null));
                  } catch (SparException e) {
                    owner.execute(() -> end(e));
                  }
                }));
  }

  private void end(@Nullable SparException failure) {
    if (inspector.isShutdown()) {
      return;
    }
    state = State.IDLE;
    Runnable next = afterStop;
    afterStop = null;
    boolean stopped = stopping && failure != null && failure.code().equals("CANCELLED");
    listener.ended(stopped ? null : failure, stopped);
    if (next != null) {
      next.run();
    }
  }

  private void enter(State next) {
    state = next;
    listener.stateChanged();
  }

  private void forget() {
    Session old = session;
    session = null;
    timings.clear();
    if (old != null) {
      old.close();
    }
  }

  private Session load(Sheet sheet) {
    Session open = session;
    Spar used = engine;
    if (open == null || used == null) {
      used = engines.get();
      open = used.session().observe(new Watch());
      engine = used;
      session = open;
    }
    Sheet old = loaded;
    open.edit(used.compileGrid("", sheet.grid()), cell -> sheet.locate(old, cell));
    loaded = sheet;
    return open;
  }

  /** Whether the cell has a value to show: it has run, or was given one. */
  public boolean hasValue(@Nullable CellId cell) {
    return state != State.RUNNING && (timing(cell) != null || value(cell) != null);
  }

  /** A {@code return} that ended the run has the script's result. */
  public @Nullable Object value(@Nullable CellId cell) {
    Session open = session;
    Address address = loaded.address(cell);
    if (open == null || address == null || state == State.RUNNING) {
      return null;
    }
    return Objects.equals(cell, returnedAt) && state == State.IDLE ? result : open.value(address);
  }

  public Map<String, @Nullable Object> variables() {
    Session open = session;
    return open == null || state == State.RUNNING ? Map.of() : open.variables();
  }

  /** The first members that a cursor has left, which it keeps. */
  public void preview(
      Rows cursor, int count, Consumer<Members> done, Consumer<SparException> failed) {
    inspect(open -> open.preview(cursor, count), done, failed);
  }

  public void export(
      @Nullable Object value, Path file, Consumer<Path> done, Consumer<SparException> failed) {
    inspect(
        open -> {
          open.export(value, file);
          return file;
        },
        done,
        failed);
  }

  private <T> void inspect(
      Function<Session, T> work, Consumer<T> done, Consumer<SparException> failed) {
    if (state == State.RUNNING || inspector.isShutdown()) {
      return;
    }
    inspections++;
    listener.inspecting();
    inspector.execute(
        () -> {
          Runnable report;
          try {
            Session open = session;
            T found = work.apply(open != null ? open : load(loaded));
            report = () -> done.accept(found);
          } catch (SparException e) {
            report = () -> failed.accept(e);
          }
          owner.execute(() -> inspections--);
          owner.execute(report);
        });
  }

  /** Stops, and then releases the script's cursors, connections and temporary files. */
  @Override
  public void close() {
    stop();
    inspector.execute(
        () -> {
          runner.execute(this::forget);
          runner.shutdown();
        });
    inspector.shutdown();
  }

  /** Gives a closed debugger some time to release what it holds, before the process ends. */
  public void awaitClosed(Duration patience) throws InterruptedException {
    runner.awaitTermination(patience.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Runs on the script's threads. */
  private final class Watch implements Session.Observer {
    @Override
    public void before(Address address) {
      CellId cell = loaded.id(address);
      current = cell;
      returnedAt = null;
      if (!stopping && (pauseAtNext || (heedsBreakpoints && breakpoints.contains(cell)))) {
        owner.execute(() -> enter(stopping ? state : State.PAUSED));
        gate.acquireUninterruptibly();
      }
      if (stepping) {
        pauseAtNext = true;
      }
      if (stopping) {
        cancel(); // Again, for a stop that came before the session had begun its run.
      }
    }

    @Override
    public void after(Address address, long nanos) {
      CellId cell = Objects.requireNonNull(loaded.id(address));
      timings.merge(
          cell,
          new Timing(nanos, 1),
          (sum, one) -> new Timing(sum.nanos + one.nanos, sum.runs + 1));
      finished = cell;
      // Only the loops around it finish after the return that ends a script.
      Cell.Kind kind = loaded.kind(address);
      if (kind == Cell.Kind.RETURN || kind == Cell.Kind.RESULT) {
        returnedAt = cell;
      } else if (kind.isFormula() || kind == Cell.Kind.FORK) {
        returnedAt = null;
      }
      if (cell.equals(target)) {
        pauseAtNext = true;
      }
    }
  }
}
