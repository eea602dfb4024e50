package dev.spar.rel.jdbc;

import dev.spar.adapters.jdbc.BoundStatement;
import dev.spar.adapters.jdbc.Database;
import dev.spar.adapters.jdbc.Product;
import dev.spar.adapters.jdbc.QuerySource;
import dev.spar.core.data.Type;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.expr.Context;
import dev.spar.core.join.HashJoin;
import dev.spar.core.join.MergeJoin;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.plan.Plans;
import dev.spar.core.source.Source;
import dev.spar.core.step.Prefilter;
import dev.spar.core.step.Project;
import dev.spar.core.step.Select;
import dev.spar.core.step.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * {@code join()} of two queries on one connection, with the steps after it, as one statement. The
 * last step must make new values, for the joined records themselves have identity.
 *
 * @param written the same work in Spar, for when a change to a database has made the job send a
 *     query as it was written
 * @param second the query that the statement makes needless
 * @param finishing the steps to run on the database's answer
 */
public record DatabaseJoin(
    Plan written,
    List<String> fields,
    QuerySource answer,
    DatabaseSource second,
    List<Step> finishing)
    implements Source {
  /**
   * Null unless the database gives just what the plan would, and likely in fewer rows than the two
   * queries have.
   */
  public static @Nullable DatabaseJoin of(
      Plan plan, List<String> fields, Context context, boolean variablesAreFixed) {
    Deque<Step> steps = new ArrayDeque<>();
    Plan below = plan;
    while (!(below instanceof Plan.Combine)) {
      if (below instanceof Plan.Apply apply
          && apply.step().isPure()
          && !apply.step().traits().isPositional()) {
        steps.addFirst(apply.step());
        below = apply.input();
      } else if (below instanceof Plan.Scan scan && scan.source() instanceof DatabaseJoin earlier) {
        below = earlier.written;
      } else {
        return null;
      }
    }
    if (!(((Plan.Combine) below).combination() instanceof HashJoin join)
        || below.inputs().size() != 2
        || !below.isPure()
        || steps.isEmpty()) {
      return null;
    }
    DatabaseSource first = sourceOf(below.inputs().get(0));
    DatabaseSource second = sourceOf(below.inputs().get(1));
    JoinDialect dialect =
        first == null || second == null ? null : joined(join, first, second, variablesAreFixed);
    if (first == null || second == null || dialect == null) {
      return null;
    }
    Step last = steps.removeLast();
    PushedRows rows = dialect.rows(join.names());
    for (Step step : steps) {
      rows =
          rows == null || step instanceof Prefilter
              ? rows
              : step instanceof Select select
                  ? rows.filtered(select.condition(), variablesAreFixed)
                  : step instanceof Project project
                      ? rows.projected(project, variablesAreFixed)
                      : null;
    }
    if (rows == null || !rows.isExact()) {
      return null;
    }
    Aggregation aggregation = new Aggregation(rows, context, variablesAreFixed);
    List<Step> finishing = aggregation.split(last);
    PushedQuery request =
        finishing != null
            ? aggregation.request()
            : last instanceof Project project && !rows.condition().equals(Term.TRUE)
                ? newRecords(rows.projected(project, variablesAreFixed))
                : null;
    // Numbering and sorting the rows would cost the database more than sending both queries whole.
    if (request == null
        || (request.keepsOrder() && (!first.allowsAnyOrder() || dialect.queryHasOrder()))) {
      return null;
    }
    BoundStatement command =
        SqlPrinter.print(request, dialect, dialect.values(), first.allowsAnyOrder());
    QuerySource answer = new QuerySource(first.query(), command, null, request.columns(), false);
    return first.query().describe(command).isEmpty()
        ? null
        : new DatabaseJoin(plan, fields, answer, second, finishing == null ? List.of() : finishing);
  }

  /** An early filter only spares work for the real one, which comes later. */
  private static @Nullable DatabaseSource sourceOf(Plan side) {
    if (side instanceof Plan.Apply apply && apply.step() instanceof Prefilter) {
      return sourceOf(apply.input());
    }
    return side instanceof Plan.Scan scan && scan.source() instanceof DatabaseSource source
        ? source
        : null;
  }

  /** SQLite and H2 have no hash join, and no network to spare, so Spar is faster than they are. */
  private static @Nullable JoinDialect joined(
      HashJoin join, DatabaseSource first, DatabaseSource second, boolean variablesAreFixed) {
    Database database = first.query().database();
    List<MemberExpr> keys = join.keys().get(0);
    boolean possible =
        database.equals(second.query().database())
            && database.product() == Product.POSTGRESQL
            && first.isRepeatable()
            && (join.kind() == MergeJoin.Kind.INNER || join.kind() == MergeJoin.Kind.LEFT)
            && !keys.isEmpty()
            && keys.size() == join.keys().get(1).size();
    PushedRows left = possible ? first.records() : null;
    PushedRows right = possible ? second.records() : null;
    if (left == null || right == null) {
      return null;
    }
    JoinDialect dialect =
        new JoinDialect(
            first.query(), left, second.query(), right, join.kind() == MergeJoin.Kind.LEFT);
    return IntStream.range(0, keys.size())
            .allMatch(i -> dialect.match(keys.get(i), join.keys().get(1).get(i), variablesAreFixed))
        ? dialect
        : null;
  }

  private static @Nullable PushedQuery newRecords(@Nullable PushedRows rows) {
    if (rows == null
        || rows.mayVanish()
        || Set.copyOf(rows.shape().names()).size() < rows.shape().size()) {
      return null;
    }
    List<PushedQuery.Output> outputs = new ArrayList<>();
    for (String field : rows.shape().names()) {
      Term term = rows.field(outputs.size());
      if (term == null || term.op() != Term.Op.COLUMN) {
        return null;
      }
      outputs.add(
          new PushedQuery.Output(field, Term.column(String.valueOf(term.detail()), Type.OTHER)));
    }
    return new PushedQuery(rows.condition(), outputs, null, List.of(), true, -1);
  }

  @Override
  public Operator scan(Execution run) {
    Operator rows =
        Operators.deferred(
            Operators.scan(null, 1),
            () ->
                answer.query().wasSent() || second.query().wasSent()
                    ? Plans.open(written, run)
                    : DatabaseSource.open(answer, finishing, run));
    return Operators.of(
        rows::next,
        () -> {
          rows.close();
          discard();
        });
  }

  @Override
  public String describe() {
    return answer.describe();
  }

  @Override
  public long estimatedRows() {
    return answer.estimatedRows();
  }

  @Override
  public boolean maySample() {
    return false;
  }

  @Override
  public boolean isRepeatable() {
    return second.isRepeatable();
  }

  @Override
  public void discard() {
    answer.discard();
    second.discard();
  }
}
