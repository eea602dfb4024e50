package dev.spar.core.plan;

import dev.spar.core.data.Column;
import dev.spar.core.data.Materializer;
import dev.spar.core.data.Seq;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Task;
import dev.spar.core.expr.Context;
import dev.spar.core.job.Settings.Planning;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.source.Retyped;
import dev.spar.core.source.Sink;
import dev.spar.core.step.Step;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs plans: through the planner if they are large, directly if they are small. */
public final class Plans {

  /** Each restart settles the type of one more column. */
  private static final int MOST_RESTARTS = 64;

  private Plans() {}

  /** The result of one step on a sequence, as the script sees it. */
  public static @Nullable Object apply(Seq members, Step step, Context context) {
    return apply(members, step, Location.NOWHERE, context);
  }

  /** Likewise, with the place of the call for a plan to show. */
  public static @Nullable Object apply(Seq receiver, Step step, Location call, Context context) {
    Seq members =
        receiver.isGuarded() && step.isPure() ? receiver.snapshot() : receiver.forEffects();
    boolean direct = step.stopsEarly() || Loops.isOneBatch(members, context);
    if (step.isPure() && (!direct || plansEverything(context))) {
      return run(Plan.of(members).then(step, call), context);
    }
    return new Ready(step).apply(members, context);
  }

  /** Whether any step would be applied to it directly, just as it is. */
  public static boolean isSmall(Seq members, Context context) {
    return !members.isGuarded()
        && members.size() < Thresholds.PLANNED_ROWS
        && Loops.isOneBatch(members, context)
        && !plansEverything(context);
  }

  /** A step that is applied without a plan, perhaps many times. */
  public record Ready(Step step, List<MemberExpr> expressions) {
    public Ready(Step step) {
      this(step, step.expressions());
    }

    public @Nullable Object apply(Seq members, Context context) {
      Execution run = new Execution(context.job());
      start(expressions, run);
      Seq output = step.applyWhole(members, run);
      return result(step, output == null ? null : settled(output, run, context));
    }
  }

  /** The plan's result, as the script sees it: a sequence, one value, or null. */
  public static @Nullable Object run(Plan plan, Context context) {
    Seq output =
        restarting(
            plan,
            context,
            (rows, run) -> {
              Seq all = run.collect(rows);
              return all == null ? null : settled(all, run, context);
            });
    return plan instanceof Plan.Apply last ? result(last.step(), output) : output;
  }

  /** Runs the plan into a sink. */
  public static void write(Plan plan, Sink sink, Context context) {
    Planner planner = context.job().service(Planner.class);
    if (planner != null && planner.write(plan, sink, context)) {
      return;
    }
    restarting(
        plan,
        context,
        (rows, run) -> {
          Supplier<@Nullable Task> verifiedBeforeCommit =
              () -> {
                Task task = rows.next();
                if (task == null) {
                  run.verifyGuesses();
                }
                return task;
              };
          sink.write(
              Operators.withWhole(Operators.of(verifiedBeforeCommit, rows::close), rows::whole),
              run);
          return null;
        });
  }

  /** Gives the plan's stream to a reader, and again if a source finds that it mistyped a column. */
  public static <T> @Nullable T restarting(
      Plan plan, Context context, BiFunction<Operator, Execution, @Nullable T> reader) {
    for (int restarts = 0; ; restarts++) {
      Execution run = new Execution(context.job());
      if (mayRestart(plan, restarts)) {
        run.allowGuesses();
      }
      try (Operator rows = open(optimised(plan, context, true), run)) {
        return run.verified(() -> reader.apply(rows, run));
      } catch (Retyped retyped) {
        if (!mayRestart(plan, restarts)) {
          throw retyped;
        }
      }
    }
  }

  /** Whether a plan that has failed with {@link Retyped} may be run once more. */
  public static boolean mayRestart(Plan plan, int restartsSoFar) {
    return restartsSoFar < MOST_RESTARTS && plan.isPure() && isRepeatable(plan);
  }

  /** Whether it can be run again: not if it reads on from the middle of a cursor. */
  public static boolean isRepeatable(Plan plan) {
    return plan instanceof Plan.Scan scan
        ? scan.source().isRepeatable()
        : plan.inputs().stream().allMatch(Plans::isRepeatable);
  }

  /** Whether to keep a plan open for further steps rather than run it now. */
  public static boolean isWorthPlanning(Plan plan, Context context) {
    if (context.job().settings().planning() == Planning.NEVER || context.scope().isStrict()) {
      return false;
    }
    return plansEverything(context) || plan.sourceRows() >= Thresholds.PLANNED_ROWS;
  }

  private static boolean plansEverything(Context context) {
    Planning planning = context.job().settings().planning();
    return planning == Planning.ALWAYS || (context.job().showsPlans() && !context.isLoop());
  }

  /** See {@link ChainAnalysis#withReaders}. */
  public static Plan withReaders(Plan plan, Location origin, Context context) {
    ChainAnalysis analysis = context.job().service(ChainAnalysis.class);
    return analysis == null ? plan : analysis.withReaders(plan, origin, context);
  }

  /** See {@link Planner#optimise}. */
  public static Plan optimised(Plan plan, Context context, boolean atOnce) {
    Planner planner = isWorthPlanning(plan, context) ? context.job().service(Planner.class) : null;
    return planner == null ? plan : planner.optimise(plan, context, atOnce);
  }

  /** The operators of a plan, just as it stands. */
  public static Operator open(Plan plan, Execution run) {
    List<Operator> inputs = new ArrayList<>();
    for (Plan input : plan.inputs()) {
      inputs.add(open(input, run));
    }
    start(plan.expressions(), run);
    Operator operator;
    if (plan instanceof Plan.Apply apply) {
      operator = apply.step().open(inputs.get(0), run);
    } else if (plan instanceof Plan.Combine combine) {
      operator = combine.combination().open(inputs, run);
    } else {
      operator = ((Plan.Scan) plan).source().scan(run);
    }
    Planner planner = run.job().isExplaining() ? run.job().service(Planner.class) : null;
    operator = located(operator, plan.location());
    return planner == null ? operator : planner.observe(plan, operator);
  }

  private static void start(List<MemberExpr> expressions, Execution run) {
    for (MemberExpr expression : expressions) {
      expression.start(run);
    }
  }

  private static Seq settled(Seq output, Execution run, Context context) {
    Column members = Materializer.materialize(List.of(output.column()), run, context.owner());
    if (members == output.column()) {
      return output.live();
    }
    return Seq.table(
        output.isTable() && members.store() != null ? members.store() : output.home(), members);
  }

  private static @Nullable Object result(Step step, @Nullable Seq output) {
    if (!step.givesOneValue()) {
      return output;
    }
    return output == null || output.isEmpty() ? null : output.get(0);
  }

  /** Makes the operator's failures name its cell, whichever cell happens to be running. */
  private static Operator located(Operator operator, Location location) {
    if (location.cell().isEmpty()) {
      return operator;
    }
    Operator batches =
        Operators.of(
            () -> {
              try {
                Task task = operator.next();
                return task == null || task instanceof Batch ? task : located(task, location);
              } catch (SplException e) {
                throw e.at(location);
              }
            },
            operator::close);
    return Operators.withWhole(
        batches,
        () -> {
          try {
            return operator.whole();
          } catch (SplException e) {
            throw e.at(location);
          }
        });
  }

  private static Task located(Task task, Location location) {
    return () -> {
      try {
        return task.compute();
      } catch (SplException e) {
        throw e.at(location);
      }
    };
  }
}
