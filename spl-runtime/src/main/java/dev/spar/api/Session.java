package dev.spar.api;

import dev.spar.core.data.Seq;
import dev.spar.core.job.Job;
import dev.spar.core.stream.Cursor;
import dev.spar.parser.Address;
import dev.spar.runtime.interpret.Activation;
import dev.spar.runtime.interpret.Workspace;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A job that outlasts its runs, for a debugger or a prompt: cells, variables, open cursors and
 * connections stay while the script is edited. Each cell is computed whole, so that it has a value
 * to show. One thread at a time runs it; any may cancel it, or read values while it stands still.
 *
 * <pre>{@code
 * try (Session session = engine.session()) {
 *   session.edit(engine.compile("=to(5)")).run();
 *   session.edit(engine.compile("=to(5)\n=A1.sum()")).runCell(new Address(2, 1)); // 15
 * }
 * }</pre>
 */
public final class Session implements AutoCloseable {
  /** Called on the threads that run the script, one at a time. They wait for it. */
  public interface Observer {
    void before(Address cell);

    /** The cell has run without failing. The time includes its block's, but no observer's. */
    void after(Address cell, long nanos);
  }

  private final Spar engine;
  private final Job job;
  private final Workspace workspace;
  private volatile Viewer viewer;

  Session(Spar engine) {
    this.engine = engine;
    job = engine.newJob();
    viewer = new Viewer(null, job::zone, false);
    workspace = new Workspace(job, engine.compile("").program);
  }

  /** Makes it give instants as {@link Call#withInstants} does. */
  public Session withInstants() {
    viewer = new Viewer(null, job::zone, true);
    return this;
  }

  public Session observe(Observer observer) {
    workspace.observe(observer::before, observer::after);
    return this;
  }

  /** Goes on with another script, whose cells keep the values that stood at their addresses. */
  public Session edit(Script script) {
    return edit(script, address -> address);
  }

  /** Likewise, where cells have moved: the function gives a cell's new place, null if deleted. */
  public Session edit(Script script, Function<Address, @Nullable Address> moved) {
    return SparException.guard(
        () -> {
          workspace.edit(script.program, moved);
          return this;
        });
  }

  /** Sets a parameter, or any other variable. */
  public Session set(String name, @Nullable Object value) {
    workspace.set(name, JavaValues.toSpl(value, job::zone));
    return this;
  }

  /** Runs the whole script, and gives its result. */
  public @Nullable Object run() {
    return runFrom(new Address(1, 1));
  }

  /** Runs from a cell on. Gives what is returned, or else the last calculation cell's value. */
  public @Nullable Object runFrom(Address cell) {
    return perform(() -> workspace.runFrom(cell));
  }

  /** Runs from the start until a cell has run once, and gives that cell's value. */
  public @Nullable Object runTo(Address cell) {
    return perform(() -> workspace.runTo(cell));
  }

  /** Runs one cell, a statement with its code block, and gives its value. */
  public @Nullable Object runCell(Address cell) {
    return perform(() -> workspace.runCell(cell));
  }

  /** A cell's value; while an observer is called inside a subroutine or fork, as that sees it. */
  public @Nullable Object value(Address cell) {
    return viewer.view(workspace.value(cell));
  }

  /** The local variables, by name. */
  public Map<String, @Nullable Object> variables() {
    Map<String, @Nullable Object> variables = new TreeMap<>();
    workspace.variables().forEach((name, value) -> variables.put(name, viewer.view(value)));
    return variables;
  }

  /** The first members that a cursor of this session has left. It still has them afterwards. */
  public Members preview(Rows rows, int count) {
    return inspect(() -> new Members(rows.cursor.preview(count), viewer));
  }

  /**
   * Writes a value with its field names: as Excel if the file's name ends in {@code .xlsx} or
   * {@code .xls}, else as CSV. A cursor keeps its members, unless they can be read only once.
   */
  public void export(@Nullable Object value, Path file) {
    boolean excel = file.toString().toLowerCase(Locale.ROOT).matches(".*\\.xlsx?");
    Script writer = engine.compile(">file(?1)." + (excel ? "xlsexport@t" : "export@tc") + "(?2)");
    inspect(
        () -> {
          Activation run = new Activation(writer.program, job, null);
          run.setArguments(List.of(file.toString(), rowsOf(JavaValues.toSpl(value, job::zone))));
          return run.run();
        });
  }

  private <T> T inspect(Supplier<T> work) {
    job.resume();
    return SparException.guard(() -> workspace.inspect(work));
  }

  private static Object rowsOf(@Nullable Object value) {
    if (value instanceof Cursor cursor) {
      return Objects.requireNonNullElse(cursor.copy(), cursor);
    }
    return value instanceof Seq ? value : Seq.copyOf(Collections.singletonList(value));
  }

  /** Makes what is running fail soon with this reason. The session can be used again afterwards. */
  public void cancel(String reason) {
    job.cancel(reason);
  }

  private @Nullable Object perform(Supplier<@Nullable Object> work) {
    job.resume();
    try {
      return viewer.view(work.get());
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
      throw SparException.of(e);
    }
  }

  /** Closes its cursors and connections, and deletes its temporary files. */
  @Override
  public void close() {
    try {
      job.finish();
    } catch (RuntimeException e) {
      throw SparException.of(e);
    }
  }
}
