package dev.spar.core.expr;

import dev.spar.core.job.Job;
import java.lang.ref.SoftReference;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The cells and local variables of one activation: a script, a subroutine call or a fork's task.
 */
public abstract class Scope {
  private final Job job;
  final @Nullable Object[] cells;

  /** The private copy of a subroutine's own cells. */
  final @Nullable Object[] blockCells;

  /** By {@link Variable} slot; null where there is no such variable. */
  @Nullable Object[] variables;

  private static final boolean[] NONE = {};

  private @Nullable Map<Expr, Object> reused;
  private boolean[] functions = NONE;
  private @Nullable Map<Expr, SoftReference<Object>> kept;

  protected Scope(
      Job job,
      @Nullable Object[] cells,
      @Nullable Object[] blockCells,
      @Nullable Object[] variables) {
    this.job = job;
    this.cells = cells;
    this.blockCells = blockCells;
    this.variables = variables;
  }

  public final Job job() {
    return job;
  }

  public final @Nullable Object[] cells() {
    return cells;
  }

  public final @Nullable Object[] blockCells() {
    return blockCells;
  }

  protected final @Nullable Object[] variables() {
    return variables;
  }

  /**
   * Says that its cells are about to run many times, so that what they prepare is worth keeping.
   */
  public final void expectRepeats() {
    if (reused == null) {
      reused = new HashMap<>();
    }
  }

  /** What calls outside loop functions have prepared for next time; null while nothing repeats. */
  public final @Nullable Map<Expr, Object> reused() {
    return reused;
  }

  /**
   * What was {@linkplain #keep kept} for an expression, unless memory has run short. Any thread may
   * ask.
   */
  public final @Nullable Object kept(Expr expr) {
    Scope keeper = origin();
    synchronized (keeper) {
      SoftReference<Object> held = keeper.kept == null ? null : keeper.kept.get(expr);
      return held == null ? null : held.get();
    }
  }

  public final void keep(Expr expr, Object value) {
    Scope keeper = origin();
    synchronized (keeper) {
      keeper.kept = keeper.kept == null ? new HashMap<>() : keeper.kept;
      keeper.kept.put(expr, new SoftReference<>(value));
    }
  }

  /** The activation itself, which this may be a {@link TaskScope} of. */
  public Scope origin() {
    return this;
  }

  /**
   * Notes that a name means its built-in function in one cell, where no variable that appears later
   * will hide it: {@code year=year(d)} can run twice.
   *
   * @param use numbers the pair of name and cell
   */
  public final void keepFunction(int use) {
    if (!keepsFunction(use)) {
      Scope keeper = origin();
      boolean[] more = Arrays.copyOf(keeper.functions, Math.max(use + 1, keeper.functions.length));
      more[use] = true;
      keeper.functions = more;
    }
  }

  public final boolean keepsFunction(int use) {
    boolean[] known = origin().functions;
    return use < known.length && known[use];
  }

  /** Whether every computation must happen as written, as in a {@code try} block. */
  public boolean isStrict() {
    return false;
  }

  /** The methods that declare the functions of a name, in the order in which they are tried. */
  public List<Method> functionsNamed(String name) {
    return List.of();
  }

  /** The compiled forms of a loop expression, which its call site keeps. */
  public abstract CompiledLoops compiledLoopsOf(Expr expr);

  /** For suggestions. */
  public Collection<String> variableNames() {
    return List.of();
  }

  /** Told whenever a variable is read where a field of its name was in reach. */
  protected void variableHidesField(Name name) {}

  final void setVariable(int slot, @Nullable Object stored) {
    if (slot >= variables.length) {
      variables = Arrays.copyOf(variables, slot + 4);
    }
    variables[slot] = stored;
  }
}
