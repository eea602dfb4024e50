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
import dev.spar.core.expr.Comma;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Name;
import dev.spar.core.expr.TaskScope;
import dev.spar.core.expr.Traits;
import dev.spar.core.expr.Variable;
import dev.spar.core.job.Settings;
import dev.spar.core.loop.MemberExpr;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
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

  private final ExpressionStep step;
  private final MemberExpr value;
  private final List<Variable> variables;
  private final Execution run;
  private final Pull<Batch> batches;
  private @Nullable Pull<Done> parallel;

  private MemberVariables(
      ExpressionStep step, List<Variable> variables, Operator input, Execution run) {
    this.step = step;
    this.variables = variables;
    this.run = run;
    value = step.expressions().get(0);
    batches = run.read(input);
  }

  /** Null if the step is not such, or if a script could run between its batches. */
  static @Nullable Operator open(ExpressionStep step, Operator input, Execution run) {
    List<Variable> variables = run.isSparing() ? List.of() : setFirstBy(step.expressions().get(0));
    return variables.isEmpty() ? null : new MemberVariables(step, variables, input, run);
  }

  /** All that it assigns to, if it begins by setting those afresh; else none. */
  private static List<Variable> setFirstBy(MemberExpr value) {
    Set<String> unset = value.expr() instanceof Comma ? Assignments.of(value.expr()) : null;
    if (unset == null
        || value.traits().isPositional()
        || value.caller().isLoop()
        || value.caller().scope().isStrict()
        || value.caller().job().settings().planning() == Settings.Planning.NEVER) {
      return List.of();
    }
    List<Variable> variables = new ArrayList<>();
    for (Expr part : value.expr().operands()) {
      if (part instanceof Assignment assignment
          && assignment.target() instanceof Name name
          && !Assignments.mentions(assignment.value(), unset)) {
        unset.remove(Assignments.key(name));
        variables.add(name.variable());
      } else if (Assignments.mentions(part, unset)) {
        return List.of();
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
      Seq result = step.apply(batch, run);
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
        result = step.apply(done.batch, run);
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
    return variables.stream().allMatch(variable -> variable.isLocal(value.caller().scope()));
  }

  private @Nullable Batch nextBatch() {
    Batch batch = batches.next();
    if (batch != null && value.traits().has(Traits.Flag.CAPTURES)) {
      Materializer.handOver(batch.members().column(), run, null);
    }
    return batch;
  }

  /** A batch that is empty or fails may leave a copy unset, and so out of date. */
  private Done onCopies(Batch batch) {
    TaskScope scope = new TaskScope(value.caller().scope());
    try {
      Seq result = step.with(value.in(scope)).apply(batch, run);
      return new Done(batch, result, batch.size() == 0 ? null : scope);
    } catch (SplException failsAgain) {
      return new Done(batch, null, null);
    }
  }

  @Override
  public void close() {
    (parallel == null ? batches : parallel).close();
  }
}
