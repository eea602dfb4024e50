package dev.spar.rel.jdbc;

import dev.spar.adapters.jdbc.BoundStatement;
import dev.spar.adapters.jdbc.Product;
import dev.spar.adapters.jdbc.Query;
import dev.spar.adapters.jdbc.QuerySource;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Task;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Traits;
import dev.spar.core.expr.Traits.Flag;
import dev.spar.core.group.Groups;
import dev.spar.core.job.Settings;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.sort.Top;
import dev.spar.core.sort.TopN;
import dev.spar.core.source.Source;
import dev.spar.core.step.Project;
import dev.spar.core.step.Select;
import dev.spar.core.step.Step;
import dev.spar.core.step.Take;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A database query that takes over the steps after it. The database leaves out what it can, and the
 * steps, or smaller ones in their place, then run on what it gives: so it is enough that it leaves
 * out no row that they need.
 */
public final class DatabaseSource implements Source {
  private static final int USES_OF_A_LOOKUP = 16;

  private final Query query;
  private final boolean anyOrder;

  /** The query's own SQL, and the steps that were taken over, as the script wrote them. */
  private final QuerySource plain;

  private final List<Step> steps;

  /** Null until a step is taken over. */
  private final @Nullable Pushed pushed;

  /**
   * @param rows what the steps give; null if no further step can join them
   * @param finishing the steps to run on the database's answer
   */
  private record Pushed(
      PushdownDialect dialect,
      @Nullable PushedRows rows,
      PushedQuery request,
      QuerySource answer,
      List<Step> finishing) {}

  private DatabaseSource(
      boolean anyOrder, QuerySource plain, List<Step> steps, @Nullable Pushed pushed) {
    this.query = plain.query();
    this.anyOrder = anyOrder;
    this.plain = plain;
    this.steps = steps;
    this.pushed = pushed;
  }

  /** The rows of a query, as the setting {@code spl.pushdown} allows. */
  public static Source of(QuerySource rows, Settings settings) {
    String mode = Objects.requireNonNullElse(settings.get("spl.pushdown"), "on");
    if (!List.of("on", "off", "unordered").contains(mode)) {
      throw SplException.badArgument("spl.pushdown must be on, off or unordered, not " + mode);
    }
    Query query = rows.query();
    boolean possible =
        !rows.unwraps()
            && !query.wasSent()
            && PushdownDialect.PRODUCTS.contains(query.database().product());
    return possible && !mode.equals("off") && !isLookup(query)
        ? new DatabaseSource(mode.equals("unordered"), rows, List.of(), null)
        : rows;
  }

  /** SQL that runs again and again with values gives few rows, and planning would cost more. */
  private static boolean isLookup(Query query) {
    BoundStatement command = query.command();
    return !command.values().isEmpty()
        && query.database().countUse(command.sql()) > USES_OF_A_LOOKUP;
  }

  @Override
  public @Nullable Source absorbing(Step step, Context context, boolean variablesAreFixed) {
    if (query.wasSent()
        || plain.only() != null
        || step.traits().isPositional()
        || query.columns().isEmpty()) {
      return null;
    }
    PushedRows rows = pushed == null ? PushedRows.of(query) : pushed.rows();
    if (rows == null) {
      return null;
    }
    List<Step> all = new ArrayList<>(steps);
    all.add(step);
    if (step instanceof Select || step instanceof Project) {
      PushedRows next =
          step instanceof Project project
              ? rows.projected(project, variablesAreFixed)
              : rows.filtered(((Select) step).condition(), variablesAreFixed);
      return next == null
          ? null
          : asking(next.dialect(), next, rowsOf(next, all, List.of(), -1), all, all);
    } else if (!rows.isExact()) {
      return null;
    }
    PushedTopN best = PushedTopN.of(step, rows, variablesAreFixed);
    if (best != null) {
      return asking(rows.dialect(), null, rowsOf(rows, all, best.order(), best.count()), all, all);
    }
    Aggregation aggregation = new Aggregation(rows, context, variablesAreFixed);
    List<Step> finishing = aggregation.split(step);
    return finishing == null
        ? null
        : asking(rows.dialect(), null, aggregation.request(), all, finishing);
  }

  /**
   * Its rows, if they are the query's own records, SQL can tell just which, and it is not too late
   * to ask.
   */
  @Nullable PushedRows records() {
    if (query.wasSent()
        || plain.only() != null
        || query.columns().isEmpty()
        || !steps.stream().allMatch(Select.class::isInstance)) {
      return null;
    }
    PushedRows rows = pushed == null ? PushedRows.of(query) : pushed.rows();
    return rows != null && rows.isExact() ? rows : null;
  }

  Query query() {
    return query;
  }

  boolean allowsAnyOrder() {
    return anyOrder;
  }

  private PushedQuery rowsOf(
      PushedRows rows, List<Step> all, List<PushedQuery.Key> order, int limit) {
    Set<String> read = fieldsRead(all, null);
    return new PushedQuery(
        rows.condition(), outputs(rows.dialect(), read), null, order, true, limit);
  }

  private List<PushedQuery.Output> outputs(PushdownDialect dialect, @Nullable Set<String> wanted) {
    List<PushedQuery.Output> outputs = new ArrayList<>();
    List<Query.Described> columns = query.columns();
    for (int i = 0; i < columns.size(); i++) {
      String field = columns.get(i).field();
      if (wanted == null || wanted.contains(field)) {
        outputs.add(new PushedQuery.Output(field, Term.column(dialect.names().get(i), Type.OTHER)));
      }
    }
    return outputs;
  }

  /** The names that some steps read, given those wanted of their output; null stands for all. */
  private static @Nullable Set<String> fieldsRead(List<Step> all, @Nullable Set<String> wanted) {
    Set<String> read = new HashSet<>();
    for (Step step : all) {
      Traits traits = step.traits();
      if (traits.has(Flag.MEMBER) || traits.has(Flag.NUMBERED_FIELD)) {
        return null;
      }
      read.addAll(traits.names());
      if (step instanceof Project project && !project.derives()) {
        return read;
      } else if (!keepsRecords(step)) {
        return null;
      }
    }
    if (wanted == null) {
      return null;
    }
    read.addAll(wanted);
    return read;
  }

  /** Whether the step's output is its input's records, with more fields or not. */
  private static boolean keepsRecords(Step step) {
    return step instanceof Select
        || step instanceof Project
        || step instanceof Take
        || step instanceof TopN
        || (step instanceof Top top && top.gives() == Top.Gives.MEMBERS);
  }

  /** Null if the database refuses the SQL, as it may for a query that cannot be a subquery. */
  private @Nullable DatabaseSource asking(
      PushdownDialect dialect,
      @Nullable PushedRows rows,
      PushedQuery request,
      List<Step> all,
      List<Step> finishing) {
    boolean savesNothing =
        request.condition().equals(Term.TRUE) && request.measures() == null && request.limit() < 0;
    QuerySource answer;
    if (savesNothing
        && (dialect.product() != Product.POSTGRESQL
            || request.outputs().size() == dialect.names().size())) {
      // An embedded database sends nothing, so the unread columns cost little.
      answer = plain.withFields(request.outputs().stream().map(PushedQuery.Output::field).toList());
    } else {
      BoundStatement command = SqlPrinter.print(request, dialect, query.command(), anyOrder);
      if (query.describe(command).isEmpty()) {
        return null;
      }
      List<QuerySource.Named> columns = request.columns();
      answer = new QuerySource(query, command, columns.isEmpty() ? Set.of() : null, columns, false);
    }
    return new DatabaseSource(
        anyOrder, plain, all, new Pushed(dialect, rows, request, answer, finishing));
  }

  @Override
  public Source withFields(List<String> names) {
    Set<String> read = fieldsRead(steps, Set.copyOf(names));
    boolean aggregates = pushed != null && pushed.request().measures() != null;
    if (read == null || aggregates || query.columns().isEmpty()) {
      return this;
    }
    QuerySource fewer = plain.withFields(List.copyOf(read));
    DatabaseSource narrowed = new DatabaseSource(anyOrder, fewer, steps, null);
    if (query.wasSent()) {
      return narrowed;
    }
    PushdownDialect dialect = pushed == null ? new PushdownDialect(query) : pushed.dialect();
    PushedQuery old =
        pushed == null
            ? new PushedQuery(Term.TRUE, List.of(), null, List.of(), true, -1)
            : pushed.request();
    PushedQuery request =
        new PushedQuery(
            old.condition(), outputs(dialect, read), null, old.order(), true, old.limit());
    return Objects.requireNonNullElse(
        narrowed.asking(dialect, null, request, steps, steps), narrowed);
  }

  @Override
  public List<String> fields() {
    List<String> fields = plain.fields();
    for (Step step : steps) {
      if (step instanceof Project project) {
        Shape source = Shape.of(fields);
        List<String> names = new ArrayList<>(project.derives() ? fields : List.of());
        project.fields().forEach(field -> names.add(field.nameIn(source, names.size())));
        fields = names;
      } else if (step instanceof Groups groups) {
        List<NamedExpr> keys = groups.layout().omitsKeys() ? List.of() : groups.by().fields();
        List<String> names = NamedExpr.names(keys, Shape.of(fields));
        groups.values().forEach(value -> names.add(value.fieldName()));
        fields = names;
      } else if (!keepsRecords(step)) {
        return List.of();
      }
    }
    return fields;
  }

  /** A change to a database may have made the job send the query's own SQL after all. */
  @Override
  public Operator scan(Execution run) {
    return new Operator() {
      private @Nullable Operator output;

      @Override
      public @Nullable Task next() {
        if (output == null) {
          output =
              pushed == null || query.wasSent()
                  ? open(plain, steps, run)
                  : open(pushed.answer(), pushed.finishing(), run);
        }
        return output.next();
      }

      @Override
      public void close() {
        if (output == null) {
          output = plain.scan(run);
        }
        output.close();
      }
    };
  }

  static Operator open(Source rows, List<Step> after, Execution run) {
    Operator operator = rows.scan(run);
    for (Step step : after) {
      step.expressions().forEach(expression -> expression.start(run));
      operator = step.open(operator, run);
    }
    return operator;
  }

  @Override
  public String describe() {
    String rows = (pushed == null ? plain : pushed.answer()).describe();
    return steps.isEmpty()
        ? rows
        : rows + steps.stream().map(String::valueOf).collect(Collectors.joining(", ", " for ", ""));
  }

  @Override
  public long estimatedRows() {
    return plain.estimatedRows();
  }

  @Override
  public boolean maySample() {
    return false;
  }

  @Override
  public boolean isRepeatable() {
    return plain.isRepeatable();
  }

  @Override
  public void discard() {
    plain.discard();
  }
}
