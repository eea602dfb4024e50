package dev.spar.runtime.interpret;

import dev.spar.core.data.Seq;
import dev.spar.core.data.Sharing;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.CompiledLoops;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Dot;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Name;
import dev.spar.core.expr.Scope;
import dev.spar.core.expr.Traits;
import dev.spar.core.expr.Variable;
import dev.spar.core.job.ClaimableTask;
import dev.spar.core.job.FieldAdvice;
import dev.spar.core.job.Job;
import dev.spar.core.job.Notices;
import dev.spar.core.kernel.KernelSite;
import dev.spar.core.loop.LoopSite;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.value.Rope;
import dev.spar.parser.Address;
import dev.spar.parser.Parameter;
import dev.spar.runtime.catalog.Declaration;
import dev.spar.runtime.hot.CompiledLoop;
import dev.spar.runtime.hot.RegisterFrame;
import dev.spar.runtime.parameter.DeclaredParameter;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of a script, a subroutine or a fork's task: its cells, variables and place. */
public final class Activation extends Scope {
  private static final int DEEPEST = 20_000;

  /** From this depth on, calls run on a thread whose stack is large enough for the deepest. */
  private static final int DEEP = 64;

  private static final long DEEP_STACK_BYTES = 512L << 20;
  private static final Object[] NO_CELLS = {};

  final Program program;

  /** Where statements are evaluated: no loop, except inside {@code ??}. */
  Context context;

  /** The round of each running loop, by {@link Program#loopNumber}. */
  long[] rounds;

  /** The cell that a signal of {@link Statement} is meant for. */
  int target;

  @Nullable List<@Nullable Object> returned;
  int tryDepth;

  /** The value of the calculation cell that ran last inside a {@code ??} block. */
  @Nullable Object lastCalculated;

  boolean inCodeBlock;

  /** Whether its caller takes a plan in place of the result. */
  boolean givesPlan;

  /** The registers of the compiled loops that it has run. */
  @Nullable Map<CompiledLoop, RegisterFrame> frames;

  /** Takes each returned value while the run goes on, as for a program cursor. */
  @Nullable Consumer<@Nullable Object> yielded;

  /** Takes the values of each {@code result} statement while the run goes on, as for JDBC. */
  @Nullable List<@Nullable Object> results;

  /** Subroutines of other scripts that {@code call@f} made known. */
  Map<String, Subroutine.Imported> imported = Map.of();

  /** The number of the first of its {@link #blockCells}. */
  int blockStart;

  private final int depth;
  private List<@Nullable Object> arguments = List.of();
  private int nextArgument;

  /**
   * A script's run, with its parameters at their defaults. The caller is null at the top of a job.
   */
  public Activation(Program program, Job job, @Nullable Activation caller) {
    this(
        program,
        job,
        program.initialCells(),
        NO_CELLS,
        new Object[program.variables().size()],
        caller);
    rounds = new long[program.loopCount()];
    for (Parameter parameter : program.grid().parameters()) {
      if (program.signature().isRequired(parameter.name())) {
        set(parameter.name(), null);
      } else {
        setDefault(parameter);
      }
    }
  }

  private Activation(
      Program program,
      Job job,
      @Nullable Object[] cells,
      @Nullable Object[] blockCells,
      @Nullable Object[] variables,
      @Nullable Activation caller) {
    super(job, cells, blockCells, variables);
    this.program = program;
    context = new Context(this);
    depth = caller == null ? 0 : caller.depth + 1;
    tryDepth = caller == null ? 0 : caller.tryDepth;
    rounds = caller == null ? new long[0] : caller.rounds;
    if (depth > DEEPEST) {
      throw new SplException(
              ErrorCode.TOO_DEEP, "calls are nested too deep: more than " + DEEPEST + " levels")
          .hint("Does a recursion lack its end?");
    }
  }

  public static Activation of(Context context) {
    return (Activation) context.scope().origin();
  }

  /** An activation of the same script, with a copy of the variables. */
  Activation child(@Nullable Object[] cells, @Nullable Object[] blockCells, Activation caller) {
    Activation child =
        new Activation(program, job(), cells, blockCells, variables().clone(), caller);
    child.rounds = rounds.length == 0 ? rounds : rounds.clone();
    child.blockStart = blockStart;
    child.imported = imported;
    child.arguments = arguments;
    return child;
  }

  /** Where a run stands, without the values of its cells and variables. */
  public record Blank(
      Program program,
      int blockStart,
      int blockSize,
      List<Long> rounds,
      List<@Nullable Object> arguments,
      int tryDepth,
      List<Integer> keptFunctions) {
    public Activation start(Job job) {
      @Nullable Object[] cells = program.initialCells();
      Activation copy =
          new Activation(
              program,
              job,
              cells,
              Arrays.copyOfRange(cells, blockStart, blockStart + blockSize),
              new Object[program.variables().size()],
              null);
      copy.blockStart = blockStart;
      copy.rounds = rounds.stream().mapToLong(Long::longValue).toArray();
      copy.arguments = arguments;
      copy.tryDepth = tryDepth;
      keptFunctions.forEach(copy::keepFunction);
      return copy;
    }
  }

  public Blank blank() {
    return new Blank(
        program,
        blockStart,
        blockCells().length,
        Arrays.stream(rounds).boxed().toList(),
        arguments,
        tryDepth,
        program.unbound().uses().values().stream().filter(this::keepsFunction).toList());
  }

  /** Makes all that it can reach safe to share with other threads. */
  void guardValues() {
    Stream.of(cells(), blockCells(), variables(), arguments.toArray())
        .flatMap(Arrays::stream)
        .forEach(Sharing::guard);
  }

  /** Takes the variables that a child has at its end. */
  void adoptVariables(Activation child) {
    for (Variable variable : program.variables()) {
      if (variable.slot() < child.variables().length
          && child.variables()[variable.slot()] != null) {
        variable.setLocal(this, variable.findRope(child));
      }
    }
  }

  public Program program() {
    return program;
  }

  public Context context() {
    return context;
  }

  /** Sets a local variable. */
  public void set(String name, @Nullable Object value) {
    program.variable(name).setLocal(this, value);
  }

  public void setDefault(Parameter parameter) {
    set(parameter.name(), program.signature().defaultOf(parameter));
  }

  /** Converts the parameters to their declared types, and fails if one is unfit or missing. */
  public void admitArguments() {
    for (DeclaredParameter declared : program.signature().declarations()) {
      Variable variable = program.variable(declared.name());
      variable.setLocal(
          this, declared.admit(variable.isLocal(this) ? variable.find(this) : null, job().zone()));
    }
  }

  /** The local variables that exist. */
  public Map<String, @Nullable Object> locals() {
    Map<String, @Nullable Object> locals = new HashMap<>();
    for (Variable variable : program.variables()) {
      if (variable.slot() < variables().length && variables()[variable.slot()] != null) {
        locals.put(variable.name(), variable.find(this));
      }
    }
    return locals;
  }

  /** Sets what {@code ?} stands for. */
  public void setArguments(List<@Nullable Object> values) {
    arguments = values;
    nextArgument = 0;
  }

  /** Makes a {@code result} statement add its values to the run's and go on. */
  public void collectResults() {
    results = new ArrayList<>();
  }

  /** Makes each {@code return} hand its values over and go on. */
  public void yieldTo(Consumer<@Nullable Object> reader) {
    yielded = reader;
  }

  /** Runs the script, and gives each value that it returns, or else its last calculation cell's. */
  public List<@Nullable Object> run() {
    admitArguments();
    executeBody(0, program.size());
    List<@Nullable Object> values = returned;
    if (results != null && !results.isEmpty()) {
      results.addAll(values == null ? List.of() : values);
      return results;
    }
    return values != null
        ? values
        : Collections.singletonList(
            program.resultCell() < 0 ? null : Rope.plain(cells()[program.resultCell()]));
  }

  /**
   * Runs the script up to its result. If that ends a chain, gives the chain's plan, not yet run.
   */
  public @Nullable Object runToPlan() {
    givesPlan = true;
    return oneValue(run());
  }

  /** Returned values as one: null for none, a sequence for several. */
  public static @Nullable Object oneValue(List<@Nullable Object> values) {
    return values.isEmpty() ? null : values.size() == 1 ? values.get(0) : Seq.copyOf(values);
  }

  /** Runs a range of cells. Returns its end, or a signal that is meant for something outside it. */
  int execute(int start, int end) {
    int index = program.nextCode(start);
    while (index < end) {
      int next;
      try {
        next = program.statement(index).run(this);
      } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
        throw FieldAdvice.addTo(SplException.from(e), job())
            .at(program.location(index, program.cell(index).text()));
      }
      if (next == Statement.GOTO && target >= start && target < end) {
        job().checkCancelled();
        next = program.nextCode(target);
      } else if (next < 0) {
        return next;
      }
      index = next;
    }
    return end;
  }

  /** Runs the {@code else} or {@code else if} in a cell, after a condition has failed. */
  int enter(int index) {
    try {
      return program.alternative(index).run(this);
    } catch (SplException e) {
      throw e.at(program.location(index, program.cell(index).text()));
    }
  }

  /** Runs a range of cells as the whole of this activation. */
  void executeBody(int start, int end) {
    job().checkCancelled();
    if ((depth == DEEP ? executeOnDeepStack(start, end) : execute(start, end)) == Statement.GOTO) {
      throw new SplException(ErrorCode.SYNTAX, "goto cannot leave a subroutine or a fork");
    }
  }

  private int executeOnDeepStack(int start, int end) {
    ClaimableTask<Integer> task = new ClaimableTask<>(() -> execute(start, end));
    Thread thread =
        new Thread(null, job().helping(task::tryRun), "spar-deep-calls", DEEP_STACK_BYTES);
    thread.setDaemon(true);
    thread.start();
    try {
      thread.join();
    } catch (InterruptedException e) {
      job().cancel("the thread was interrupted");
      Thread.currentThread().interrupt();
    }
    return Objects.requireNonNull(task.result());
  }

  /** Evaluates text as an expression, where a call stands, with values for its {@code ?}. */
  public static @Nullable Object eval(
      Context context, Location call, String text, List<@Nullable Object> values) {
    Activation activation = of(context);
    List<@Nullable Object> enclosing = activation.arguments;
    int enclosingNext = activation.nextArgument;
    activation.setArguments(values);
    try {
      return activation.program.expression(activation.cellOf(call), text).eval(context);
    } finally {
      activation.arguments = enclosing;
      activation.nextArgument = enclosingNext;
    }
  }

  /**
   * A text with {@code ?} as an expression for a loop over the values of {@code ?}; null unless it
   * means just what {@link #eval} would give for each.
   */
  public static @Nullable MemberExpr ofArgument(Context context, Location call, String text) {
    Activation activation = of(context);
    int cell = activation.cellOf(call);
    Expr written = activation.program.expression(cell, text);
    Expr ofMember = activation.program.expressionOfMember(cell, text);
    return ofMember.traits().isPure()
            && !written.traits().has(Traits.Flag.MEMBER)
            && !written.traits().isPositional()
            && readsNoLoop(written, context)
        ? new LoopSite(ofMember).in(context)
        : null;
  }

  /** Text as a loop expression of a call. */
  public static MemberExpr loopExpression(Context context, Location call, String text) {
    Activation activation = of(context);
    return new LoopSite(activation.program.expression(activation.cellOf(call), text)).in(context);
  }

  private static boolean readsNoLoop(Expr expr, Context context) {
    return expr.loopOperands().isEmpty()
        && !(expr instanceof Dot)
        && !(expr instanceof Name name && !name.variable().exists(context.scope()))
        && expr.operands().stream().allMatch(operand -> readsNoLoop(operand, context));
  }

  public int cellOf(Location location) {
    Address address = Address.parse(location.cell());
    return address == null ? 0 : program.index(address);
  }

  /** {@code ?n}: all the arguments for 0, and the next one for -1. */
  @Nullable Object argument(int number) {
    if (number == 0) {
      return Seq.copyOf(arguments);
    }
    if (arguments.isEmpty() || number > arguments.size()) {
      throw SplException.badArgument("there is no value for ?" + (number < 0 ? "" : number));
    }
    if (number > 0) {
      return arguments.get(number - 1);
    }
    Object value = arguments.get(nextArgument);
    nextArgument = (nextArgument + 1) % arguments.size();
    return value;
  }

  /** Makes the named subroutines of a script that has run callable from this one. */
  public void importSubroutines(Activation library) {
    imported = new HashMap<>(imported);
    for (Subroutine subroutine : library.program.subroutines()) {
      String name = subroutine.name();
      if (name != null) {
        imported.put(name, new Subroutine.Imported(subroutine, library));
      }
    }
  }

  @Override
  public CompiledLoops compiledLoopsOf(Expr expr) {
    return new KernelSite(expr);
  }

  @Override
  public List<Method> functionsNamed(String name) {
    return program.catalog().find(name).stream().map(Declaration::method).distinct().toList();
  }

  @Override
  public boolean isStrict() {
    return tryDepth > 0;
  }

  @Override
  public Collection<String> variableNames() {
    return locals().keySet();
  }

  @Override
  protected void variableHidesField(Name name) {
    Notices notices = job().service(Notices.class);
    if (notices != null) {
      notices.hiddenField(name.variable().name(), name.location());
    }
  }
}
