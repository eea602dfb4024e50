package dev.spar.runtime.interpret;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.job.Job;
import dev.spar.core.value.Rope;
import dev.spar.parser.Address;
import dev.spar.parser.Cell.Kind;
import dev.spar.parser.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The cells and variables of a script that is edited, and run a piece at a time. */
public final class Workspace {
  private final Job job;
  private final List<EarlierRun> earlier = new ArrayList<>();
  private Consumer<Address> before = cell -> {};
  private ObjLongConsumer<Address> after = (cell, nanos) -> {};
  private volatile Activation top;

  /** The activation whose cell was last reported. */
  private volatile Activation current;

  private volatile int lastToRun = -1;
  private volatile boolean inspecting;
  private long observedNanos;

  /** Whether the parameters have been converted since they or their declarations last changed. */
  private boolean admitted;

  public Workspace(Job job, Program program) {
    this.job = job;
    top = new Activation(program, job, null);
    current = top;
  }

  public void observe(Consumer<Address> starting, ObjLongConsumer<Address> finished) {
    before = starting;
    after = finished;
  }

  /** Takes the values over to another program. A constant that was retyped has its new value. */
  public void edit(Program edited, Function<Address, @Nullable Address> moved) {
    Activation old = top;
    Activation next = new Activation(edited.wrapping(this::observed), job, null);
    int[] places = new int[old.program.size()];
    for (int index = 0; index < places.length; index++) {
      Address place = moved.apply(old.program.address(index));
      places[index] = place != null && edited.grid().contains(place) ? edited.index(place) : -1;
      if (places[index] >= 0 && keepsValue(old.program, index, edited, places[index])) {
        next.cells()[places[index]] = old.cells()[index];
      }
    }
    old.locals().forEach(next::set);
    for (Parameter parameter : edited.grid().parameters()) {
      if (!old.program.grid().parameters().contains(parameter)
          || !Objects.equals(
              old.program.signature().declarationOf(parameter.name()),
              edited.signature().declarationOf(parameter.name()))) {
        next.setDefault(parameter);
        admitted = false;
      }
    }
    admitted &= edited.signature().flaws().isEmpty();
    next.imported = old.imported;
    earlier.removeIf(EarlierRun::isForgotten);
    earlier.forEach(run -> run.follow(places));
    earlier.add(new EarlierRun(old, places));
    top = next;
    current = next;
  }

  private static boolean keepsValue(Program old, int from, Program edited, int to) {
    return edited.cell(to).kind().isCode() || edited.cell(to).text().equals(old.cell(from).text());
  }

  private Statement observed(Statement statement, Integer index) {
    return activation -> {
      if (inspecting || activation.program != top.program) {
        return statement.run(activation);
      }
      Address address = activation.program.address(index);
      long start;
      synchronized (this) {
        long called = System.nanoTime();
        current = activation;
        before.accept(address);
        observedNanos += System.nanoTime() - called;
        start = clock();
      }
      job.checkCancelled();
      int next = statement.run(activation);
      synchronized (this) {
        current = activation;
        after.accept(address, Math.max(0, clock() - start));
      }
      if (index == lastToRun) {
        throw new Arrived(value(address));
      }
      return next;
    };
  }

  /** A time that stands still while an observer has the run paused. */
  private long clock() {
    return System.nanoTime() - observedNanos;
  }

  /** Does work that is no part of the script's run: cells that it reaches are not reported. */
  public <T> T inspect(Supplier<T> work) {
    inspecting = true;
    try {
      return work.get();
    } finally {
      inspecting = false;
    }
  }

  public void set(String name, @Nullable Object value) {
    top.set(name, value);
  }

  public Map<String, @Nullable Object> variables() {
    return current.locals();
  }

  public @Nullable Object value(Address address) {
    Activation seeing = current;
    if (!seeing.program.grid().contains(address)) {
      return null;
    }
    int index = seeing.program.index(address);
    int inBlock = index - seeing.blockStart;
    return Rope.plain(
        inBlock >= 0 && inBlock < seeing.blockCells().length
            ? seeing.blockCells()[inBlock]
            : seeing.cells()[index]);
  }

  public @Nullable Object runFrom(Address address) {
    Program program = top.program;
    int start = program.grid().contains(address) ? startAt(address) : program.size();
    execute(start, program.size());
    List<@Nullable Object> returned = top.returned;
    int last = program.lastCalculation(start, program.size());
    return returned != null
        ? Activation.oneValue(returned)
        : last < 0 ? null : Rope.plain(top.cells()[last]);
  }

  public @Nullable Object runTo(Address address) {
    lastToRun = top.program.grid().contains(address) ? top.program.index(address) : -1;
    try {
      execute(0, top.program.size());
      return value(address);
    } catch (Arrived arrived) {
      return arrived.value;
    } finally {
      lastToRun = -1;
    }
  }

  public @Nullable Object runCell(Address address) {
    if (!top.program.grid().cell(address).kind().isCode()) {
      return value(address);
    }
    int index = startAt(address);
    execute(index, endOfStatement(index));
    List<@Nullable Object> returned = top.returned;
    return returned != null ? Activation.oneValue(returned) : value(address);
  }

  private int startAt(Address address) {
    int index = top.program.index(address);
    Subroutine around = top.program.subroutineAround(index);
    if (around != null && around.start() != index) {
      throw new SplException(ErrorCode.UNSUPPORTED, "a cell of a subroutine cannot run alone")
          .hint("Run a cell that calls the subroutine.")
          .at(top.program.location(index, top.program.cell(index).text()));
    }
    return index;
  }

  /** Other statements run their own blocks; a condition only steers into its branches. */
  private int endOfStatement(int index) {
    Program program = top.program;
    if (program.cell(index).kind() != Kind.IF) {
      return index + 1;
    }
    int last = index;
    for (int below; (below = Statements.blockBelow(program, last)) >= 0; last = below) {
      Kind kind = program.cell(below).kind();
      if (kind != Kind.ELSE && kind != Kind.ELSE_IF) {
        break;
      }
    }
    return program.endOfBlock(last);
  }

  private void execute(int start, int end) {
    if (!admitted) {
      top.admitArguments();
      admitted = true;
    }
    top.returned = null;
    earlier.forEach(run -> run.takeFrom(top));
    try {
      // A jump to a cell before the start is followed, if the run is to go to the end.
      for (int from = start;
          top.execute(from, end) == Statement.GOTO
              && end == top.program.size()
              && end - start > 1; ) {
        job.checkCancelled();
        from = top.target;
      }
    } finally {
      current = top;
      earlier.forEach(run -> run.giveTo(top));
    }
  }

  /** Ends a run at the cell that it was to reach. Like a cancellation, no try catches it. */
  private static final class Arrived extends SplException {
    private static final long serialVersionUID = 1L;
    private final transient @Nullable Object value;

    Arrived(@Nullable Object value) {
      super(ErrorCode.CANCELLED, "the run has reached its last cell");
      this.value = value;
    }
  }
}
