package dev.spar.rel.planner;

import dev.spar.core.data.Seq;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.plan.Plan;
import dev.spar.core.plan.Plans;
import dev.spar.core.source.Sink;
import dev.spar.core.step.OrElse;
import dev.spar.core.stream.Cursor;
import dev.spar.rel.algebra.Mistyped;
import dev.spar.rel.algebra.SqlTypes;
import dev.spar.rel.physical.Environment;
import dev.spar.rel.physical.Implementor;
import dev.spar.rel.schema.SourceTable;
import dev.spar.rel.schema.TableType;
import dev.spar.rel.sql.BoundSql;
import dev.spar.rel.sql.SqlErrors;
import dev.spar.rel.sql.SqlText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexBuilder;
import org.jspecify.annotations.Nullable;

/** One run of a query over tables that the caller has resolved. */
public final class SqlQuery {
  private final SqlText text;
  private final BoundSql bound;
  private final Map<String, Plan> tables = new LinkedHashMap<>();
  private final Context context;

  /**
   * @param plans the rows of each of the text's tables
   */
  public SqlQuery(
      SqlText text, List<Plan> plans, List<@Nullable Object> arguments, Context context) {
    this.text = text;
    this.context = context;
    bound = new BoundSql(text, arguments, context);
    for (int i = 0; i < plans.size(); i++) {
      tables.put(text.tables().get(i).name(), repeatable(plans.get(i), context));
    }
    bound.lists().forEach((name, members) -> tables.put(name, Plan.of(members)));
  }

  /** Types are found by reading, so what can be read only once is read into memory. */
  public static Plan repeatable(Plan plan, Context context) {
    if (plan.isPure() && Plans.isRepeatable(plan)) {
      return plan;
    }
    return Plan.of(Plans.run(plan, context) instanceof Seq rows ? rows : Seq.empty());
  }

  /** The result, which has its fields even if it has no rows. */
  public Seq table() {
    return attempt(plan -> (Seq) Objects.requireNonNull(Plans.run(plan, context)));
  }

  public Cursor cursor() {
    return attempt(
        plan -> {
          Cursor cursor = new Cursor(plan, context);
          cursor.peekBatch();
          return cursor;
        });
  }

  /** A cursor, or an empty table if there are no rows, so that the fields are known either way. */
  public Object rows() {
    return attempt(
        plan -> {
          Cursor cursor = new Cursor(plan, context);
          return cursor.peekBatch() != null
              ? cursor
              : ((OrElse) ((Plan.Apply) plan).step()).table();
        });
  }

  public void write(Sink sink) {
    attempt(
        plan -> {
          Plans.write(plan, sink, context);
          return plan;
        });
  }

  /** Types the columns from their first rows and, should that prove wrong, from all of them. */
  private <T> T attempt(Function<Plan, T> reader) {
    try {
      return reader.apply(plan(false));
    } catch (Mistyped late) {
      return reader.apply(plan(true));
    } catch (SplException e) {
      if (e.code() != ErrorCode.UNKNOWN_FIELD || !mayHaveLateFields()) {
        throw e;
      }
      return reader.apply(plan(true));
    }
  }

  /** Sources such as JSON Lines have no header, so a field may first appear in any row. */
  private boolean mayHaveLateFields() {
    return tables.values().stream()
        .anyMatch(plan -> !(plan instanceof Plan.Scan scan) || scan.source().fields().isEmpty());
  }

  /** Nulls tell nothing of a column's type, and a cursor that has given rows cannot start again. */
  private SourceTable typed(Plan plan, Predicate<String> mayRead, boolean thorough) {
    SourceTable table = SourceTable.of(plan, mayRead, thorough, context);
    return !thorough && table.namesWithOnlyNulls().stream().anyMatch(text::mentions)
        ? SourceTable.of(plan, mayRead, true, context)
        : table;
  }

  private Plan plan(boolean thorough) {
    Map<String, SourceTable> typed = new LinkedHashMap<>();
    tables.forEach(
        (name, plan) ->
            typed.put(
                name,
                typed(
                    plan,
                    bound.lists().containsKey(name) ? any -> true : text::mayRead,
                    thorough)));
    boolean estimating = tables.size() > 1 || text.mentions("join") || context.job().isExplaining();
    Map<String, TableType> types = new LinkedHashMap<>();
    typed.forEach((name, table) -> types.put(name, table.type(estimating)));
    try {
      PreparedQuery prepared = PreparedQuery.take(bound, types);
      // Calcite drops a try_cast to the type that a column seems to have.
      boolean exact = text.mentions("try_cast");
      Environment environment =
          new Environment(
              context, text.location(), bound.values(), new RexBuilder(SqlTypes.newFactory()));
      Implementor lowering = new Implementor(environment, typed, exact, prepared.joins());
      Plan plan = lowering.result(prepared.query(), prepared.names());
      prepared.giveBack();
      return plan;
    } catch (RuntimeException | AssertionError | StackOverflowError e) {
      throw SqlErrors.unsupported(e).at(text.location());
    }
  }
}
