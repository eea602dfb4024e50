package dev.spar.core.step;

import dev.spar.core.data.Materializer;
import dev.spar.core.data.Seq;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.expr.Assignment;
import dev.spar.core.expr.Assignments;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Name;
import dev.spar.core.expr.Scope;
import dev.spar.core.expr.TaskScope;
import dev.spar.core.expr.Traits;
import dev.spar.core.expr.Variable;
import dev.spar.core.job.Settings;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Runs a step on every core although it assigns, as {@code conj((m=~.avg(x),~.select(x>m)))} does.
 * Each member must set the variables before it reads them. Each batch then works on copies, and the
 * script's own variables take the values that the batches leave, in order.
 */
final class MemberVariables implements Operator {
  /**
   * @param scope null if the batch is to be taken again, with the script's own variables
   */
  private record Done(Batch batch, @Nullable Seq result, @Nullable TaskScope scope) {}

  /**
   * A step's work on a batch, with each of its expressions replaced by what {@code bound} gives.
   */
  interface Work {
    @Nullable Seq on(Batch batch, UnaryOperator<MemberExpr> bound);
  }

  private final Work work;
  private final Scope scope;
  private final boolean captures;
  private final List<Variable> variables;
  private final Execution run;
  private final Pull<Batch> batches;
  private @Nullable Pull<Done> parallel;

  private MemberVariables(
      List<MemberExpr> values, Work work, List<Variable> variables, Operator input, Execution run) {
    this.work = work;
    this.variables = variables;
    this.run = run;
    scope = values.get(0).caller().scope();
    captures = Loops.traitsOf(values).has(Traits.Flag.CAPTURES);
    batches = run.read(input);
  }

  /** Null if the step is not such, or if a script could run between its batches. */
  static @Nullable Operator open(Step step, Work work, Operator input, Execution run) {
    List<MemberExpr> values = step.expressions();
    List<Variable> variables = run.isSparing() || step.isPure() ? List.of() : setFirstBy(values);
    return variables.isEmpty() ? null : new MemberVariables(values, work, variables, input, run);
  }

  /** The step's result for a whole sequence. */
  static @Nullable Seq apply(Step step, Work work, Seq members, Execution run) {
    Operator parallel =
        members.size() == Operators.endOfBatch(members, 0, members.size(), run.batchRows())
            ? null
            : open(step, work, Operators.scan(members, run.batchRows()), run);
    return parallel != null
        ? run.collect(parallel)
        : work.on(Batch.whole(members), UnaryOperator.identity());
  }

  /** All that they assign to, if they set those afresh before any other mention; else none. */
  private static List<Variable> setFirstBy(List<MemberExpr> values) {
    Set<String> unset = Assignments.of(values.stream().map(MemberExpr::expr).toList());
    Context caller = values.get(0).caller();
    if (unset == null
        || Loops.traitsOf(values).isPositional()
        || caller.isLoop()
        || caller.scope().isStrict()
        || caller.job().settings().planning() == Settings.Planning.NEVER) {
      return List.of();
    }
    List<Variable> variables = new ArrayList<>();
    for (MemberExpr value : values) {
      for (Expr part : Assignments.inTurn(value.expr())) {
        if (part instanceof Assignment assignment
            && assignment.target() instanceof Name name
            && !Assignments.mentions(assignment.value(), unset)) {
          unset.remove(Assignments.key(name));
          variables.add(name.variable());
        } else if (Assignments.mentions(part, unset)) {
          return List.of();
        }
      }
    }
    return variables;
  }

  @Override
  public @Nullable Task next() {
    // Until the names are local variables they may be fields, or shared with other threads.
    while (parallel == null && !areLocal()) {
      Batch batch = nextBatch();
      if (batch == null) {
        return null;
      }
      run.quiesce();
      Seq result = work.on(batch, UnaryOperator.identity());
      if (result != null) {
        return Batch.of(result);
      }
    }
    if (parallel == null) {
      parallel = run.read(Operators.of(this::nextBatch, batches::close), this::onCopies);
    }
    for (Done done = parallel.next(); done != null; done = parallel.next()) {
      Seq result = done.result;
      if (done.scope == null) {
        result = work.on(done.batch, UnaryOperator.identity());
      } else {
        variables.forEach(done.scope::handBack);
      }
      if (result != null) {
        return Batch.of(result);
      }
    }
    return null;
  }

  private boolean areLocal() {
    return variables.stream().allMatch(variable -> variable.isLocal(scope));
  }

  private @Nullable Batch nextBatch() {
    Batch batch = batches.next();
    if (batch != null && captures) {
      Materializer.handOver(batch.members().column(), run, null);
    }
    return batch;
  }

  /** A batch that is empty or fails may leave a copy unset, and so out of date. */
  private Done onCopies(Batch batch) {
    TaskScope copies = new TaskScope(scope);
    try {
      Seq result = work.on(batch, value -> value.in(copies));
      return new Done(batch, result, batch.size() == 0 ? null : copies);
    } catch (SplException failsAgain) {
      return new Done(batch, null, null);
    }
  }

  @Override
  public void close() {
    (parallel == null ? batches : parallel).close();
  }
}
