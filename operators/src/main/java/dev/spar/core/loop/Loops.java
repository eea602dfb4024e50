package dev.spar.core.loop;

import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Materializer;
import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Collector;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.expr.Assignments;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Traits;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs work that evaluates loop expressions over a stream. The work runs on every core, or in order
 * on one if the expressions need that, and its batches come with the neighbours that they read.
 */
public final class Loops {
  private Loops() {}

  public static Traits traitsOf(List<MemberExpr> expressions) {
    Traits all = Traits.NONE;
    for (MemberExpr expression : expressions) {
      all = all.and(expression.traits());
    }
    return all;
  }

  /** For a step that turns each batch into another, or into null for nothing. */
  public static Operator map(
      Operator input, Execution run, Traits traits, Function<Batch, @Nullable Batch> work) {
    if (traits.isSequential()) {
      Pull<Batch> results = each(input, run, traits, work);
      return Operators.of(results::next, results::close);
    }
    return Operators.map(inContext(input, run, traits), work);
  }

  /** For a step that takes something from each batch, in order. Null results are passed over. */
  public static <T> Pull<T> each(
      Operator input, Execution run, Traits traits, Function<Batch, @Nullable T> work) {
    if (!traits.isSequential()) {
      return run.read(inContext(input, run, traits), work);
    }
    Pull<Batch> batches = run.read(inContext(input, run, traits));
    return new Pull<>() {
      @Override
      public @Nullable T next() {
        for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
          if (!traits.isPure()) {
            run.quiesce();
          }
          if (traits.has(Traits.Flag.CAPTURES)) {
            Materializer.handOver(batch.members().column(), run, null);
          }
          T result = work.apply(batch);
          if (result != null) {
            return result;
          }
        }
        return null;
      }

      @Override
      public void close() {
        batches.close();
      }
    };
  }

  private static Operator inContext(Operator input, Execution run, Traits traits) {
    boolean needed =
        traits.readsNeighbours()
            || traits.has(Traits.Flag.POSITION)
            || traits.has(Traits.Flag.OUTER_LOOP);
    return needed ? new Windows(input, run, traits) : input;
  }

  /** A column for each expression. All are evaluated member by member if that could be told. */
  public static Column[] values(Batch batch, List<MemberExpr> expressions) {
    Column[] columns = new Column[expressions.size()];
    if (columns.length > 1 && !areIndependent(expressions)) {
      return valuesByMember(batch, expressions);
    }
    for (int i = 0; i < columns.length; i++) {
      columns[i] = expressions.get(i).values(batch);
    }
    return columns;
  }

  /** Likewise for all of a sequence, on every core if they are pure. */
  public static Column[] values(Seq members, List<MemberExpr> expressions) {
    if (!arePure(expressions)) {
      return values(Batch.whole(members), expressions);
    }
    Column[] columns = new Column[expressions.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = values(members, expressions.get(i));
    }
    return columns;
  }

  public static boolean arePure(List<MemberExpr> expressions) {
    for (MemberExpr expression : expressions) {
      if (!expression.traits().isPure()) {
        return false;
      }
    }
    return true;
  }

  /** Whether their only effects are on variables and cells that just one of them mentions. */
  public static boolean areIndependent(List<MemberExpr> expressions) {
    for (MemberExpr writer : expressions) {
      if (writer.traits().isPure()) {
        continue;
      }
      Set<String> assigned = Assignments.of(writer.expr());
      if (assigned == null
          || writer.caller().scope().isStrict()
          || !Assignments.areOfVariables(writer.expr(), writer.caller())
          || expressions.stream()
              .anyMatch(other -> other != writer && Assignments.mentions(other.expr(), assigned))) {
        return false;
      }
    }
    return true;
  }

  static Column values(Seq members, MemberExpr expression) {
    if (expression.isMember()
        || expression.traits().isSequential()
        || isOneBatch(members, expression.caller())) {
      return expression.values(Batch.whole(members));
    }
    Execution run = new Execution(expression.caller().job());
    expression.start(run);
    Collector values = new Collector(run);
    try (Pull<Column> parts =
        run.read(Operators.scan(members, run.batchRows()), expression::values)) {
      for (Column part = parts.next(); part != null; part = parts.next()) {
        values.add(Batch.of(new Seq(part)));
      }
    }
    return Objects.requireNonNull(values.finish(expression.caller().owner())).column();
  }

  /** Whether a sequence is too small to be worth sharing out among threads. */
  public static boolean isOneBatch(Seq members, Context context) {
    return Operators.endOfBatch(members, 0, members.size(), context.job().settings().batchRows())
        == members.size();
  }

  private static Column[] valuesByMember(Batch batch, List<MemberExpr> expressions) {
    int count = expressions.size();
    Context[] loops = new Context[count];
    ColumnBuilder[] builders = new ColumnBuilder[count];
    for (int i = 0; i < count; i++) {
      loops[i] = expressions.get(i).enter(batch);
      builders[i] = new ColumnBuilder(batch.size());
    }
    for (int member = batch.from(); member < batch.to(); member++) {
      loops[0].job().checkCancelled();
      for (int i = 0; i < count; i++) {
        builders[i].add(expressions.get(i).valueAt(loops[i], member));
      }
    }
    Column[] columns = new Column[count];
    for (int i = 0; i < count; i++) {
      columns[i] = builders[i].build();
    }
    return columns;
  }
}
