package dev.spar.core.kernel;

import dev.spar.core.data.Lists;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Assignments;
import dev.spar.core.expr.CompiledLoops;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.RunningState;
import dev.spar.core.expr.Traits;
import dev.spar.core.job.Settings.Planning;
import dev.spar.core.tuning.Thresholds;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The kernels of one expression: one for each mode and set of types that it has been hot for. */
public final class KernelSite implements CompiledLoops {

  private static final int MOST_KERNELS = 12;
  private static final int MOST_FAILURES = 16;

  /** A row counts once for each so many nodes of the expression. */
  private static final int USUAL_SIZE = 4;

  private static final long SEARCH_WAIT_MILLIS = 5000;

  private static final String HEAD =
      """
      import dev.spar.core.arithmetic.*;
      import dev.spar.core.data.*;
      import dev.spar.core.expr.*;
      import dev.spar.core.kernel.*;
      import dev.spar.core.value.*;
      public final class Generated extends Kernel {
      public Object run(Object[] k, Context loop, int from, int to, int limit, Lists lists) {
      """;

  private static final class Entry {
    final CompiledLoops.Mode mode;
    final @Nullable String recurring;
    final Kernel kernel;
    final Object[] constants;
    final boolean scalesDecimals;
    int failures;

    Entry(
        CompiledLoops.Request request, Kernel kernel, Object[] constants, boolean scalesDecimals) {
      this.scalesDecimals = scalesDecimals;
      this.mode = request.mode();
      this.recurring = request.recurring();
      this.kernel = kernel;
      this.constants = constants;
    }

    boolean serves(CompiledLoops.Request request) {
      return mode == request.mode() && Objects.equals(recurring, request.recurring());
    }
  }

  private final Expr expr;
  private final ReentrantLock compiling = new ReentrantLock();
  private volatile Entry[] entries = {};
  private volatile List<String> slowParts = List.of();
  private long heat;
  private int nodes;
  private @Nullable SharedHeat shared;
  private int attempts;

  /** Whether a decimal has outgrown a scaled long here, so that kernels must box them. */
  private volatile boolean overflowed;

  public KernelSite(Expr expr) {
    this.expr = expr;
  }

  @Override
  public @Nullable Object run(CompiledLoops.Request request) {
    Context loop = request.loop();
    int from = request.from();
    int to = request.to();
    Planning planning = loop.job().settings().planning();
    if (planning == Planning.NEVER || from >= to) {
      return null;
    }
    Store store = loop.members().column().store();
    if (store != null && store.prefersRowsFor(loop.members().size())) {
      return null;
    }
    loop.moveTo(from);
    Entry[] known = entries;
    for (Entry entry : known) {
      try {
        if (entry.serves(request) && !(overflowed && entry.scalesDecimals)) {
          return run(entry, request);
        }
      } catch (Guards.Mismatch otherTypes) {
        // Try the next.
      }
    }
    boolean wanted =
        attempts < MOST_KERNELS
            && (planning == Planning.ALWAYS || isHot(loop, to - from, request.lists()));
    Entry fresh = wanted ? compile(request, known) : null;
    try {
      return fresh == null ? null : run(fresh, request);
    } catch (Guards.Mismatch changedMeanwhile) {
      return null;
    }
  }

  @Override
  public List<String> slowParts() {
    if (!expr.traits().isPure() && entries.length == 0) {
      return List.of(expr + " has an effect");
    }
    return attempts == 0 && heat > 0
        ? List.of(expr + " saw too few rows to be compiled")
        : slowParts;
  }

  private @Nullable Object run(Entry entry, CompiledLoops.Request request) {
    Context loop = request.loop();
    if (entry.failures > MOST_FAILURES) {
      return null;
    }
    Map<Expr, RunningState> before =
        expr.traits().has(Traits.Flag.STATE) ? loop.copyStates() : null;
    try {
      Object result =
          entry.kernel.run(
              entry.constants,
              loop,
              request.from(),
              request.to(),
              request.limit(),
              request.lists());
      if (entry.failures > 0) {
        entry.failures = 0;
      }
      return result;
    } catch (Guards.Mismatch mismatch) {
      throw mismatch;
    } catch (RuntimeException failure) {
      entry.failures++;
      if (failure instanceof ArithmeticException) {
        overflowed = true;
      }

      if (before != null) {
        loop.restoreStates(before);
      }
      return null;
    }
  }

  private boolean isHot(Context loop, int rows, @Nullable Lists lists) {
    Lists groups = lists != null ? lists : Lists.behind(loop.members().column());
    long items = groups == null ? 1 : 1 + groups.items().size() / Math.max(1, groups.size());
    nodes = nodes > 0 ? nodes : sizeOf(expr);
    long weight = items * Math.max(1, nodes / USUAL_SIZE);
    heat += rows * weight;
    long seen = Math.max(heat, loop.members().size() * weight);
    if (heat >= Thresholds.KNOWN_KERNEL_HEAT) {
      SharedHeat all = shared != null ? shared : SharedHeat.of(expr);
      shared = all;
      all.rows += rows * weight;
      seen = Math.max(seen, all.rows);
    }
    if (rows >= Thresholds.BULK_SEARCHES) { // Indexing a large table loads the compiler anyway.
      seen = Math.max(seen, CorrelatedCall.searchedRows(expr, loop));
    }
    return seen >= (JavaCompiler.isWarm() ? Thresholds.KERNEL_HEAT : Thresholds.FIRST_KERNEL_HEAT);
  }

  private static int sizeOf(Expr expr) {
    int size = 1;
    for (Expr operand : expr.operands()) {
      size += sizeOf(operand);
    }
    return size;
  }

  /** Null also while another thread compiles, for this one has rows to get on with. */
  private @Nullable Entry compile(CompiledLoops.Request request, Entry[] known) {
    Context loop = request.loop();
    Set<String> assigned = Assignments.of(expr);
    if (assigned == null) {
      attempts = MOST_KERNELS;
      return null;
    }
    if (loop.members().column().mayHold(Type.OTHER) || !tryToLock(loop)) {
      return null;
    }
    try {
      if (entries != known) {
        return entries[entries.length - 1].serves(request) ? entries[entries.length - 1] : null;
      }
      attempts++;
      Entry entry = generate(request, assigned, new HashMap<>());
      if (entry == null) {
        return null;
      }
      Entry[] more = Arrays.copyOf(known, known.length + 1);
      more[known.length] = entry;
      entries = more;
      return entry;
    } catch (SplException fault) {
      if (loop.job().settings().planning() == Planning.ALWAYS) {
        throw fault; // So that tests see it.
      }
      slowParts = List.of(expr + " could not be compiled");
      return null;
    } finally {
      compiling.unlock();
    }
  }

  /**
   * Code that was compiled before is found at once, which is worth a short wait. Searches are worth
   * a long one, since one by one they scan the table until they have paid for an index.
   */
  private boolean tryToLock(Context loop) {
    try {
      boolean searches = CorrelatedCall.searchedRows(expr, loop) >= Thresholds.KERNEL_HEAT;
      long millis = searches ? SEARCH_WAIT_MILLIS : JavaCompiler.isWarm() ? 1 : 0;
      return compiling.tryLock(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private @Nullable Entry generate(
      CompiledLoops.Request request, Set<String> assigned, Map<Object, Carried.Form> forms) {
    // Each scale takes a kernel of its own, so the last attempts are kept for one that takes all.
    boolean scalesDecimals = !overflowed && attempts <= MOST_KERNELS / 2;
    Generator generator = new Generator(request, assigned, forms, scalesDecimals);
    try {
      String body = generator.kernel(expr);
      slowParts = generator.slowParts();
      return body == null
          ? null
          : new Entry(
              request,
              JavaCompiler.compile(HEAD + body + "}}", Kernel.class),
              generator.code.constants(),
              scalesDecimals);
    } catch (Carried.Misfit misfit) {
      forms.put(misfit.key, misfit.wider);
      return generate(request, assigned, forms);
    }
  }
}
