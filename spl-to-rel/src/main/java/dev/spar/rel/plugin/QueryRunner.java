package dev.spar.rel.plugin;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.expr.Context;
import dev.spar.core.job.Job;
import dev.spar.core.plan.Plan;
import dev.spar.core.plan.Plans;
import dev.spar.rel.algebra.Mistyped;
import dev.spar.rel.algebra.SqlTypes;
import dev.spar.rel.metadata.Metadata;
import dev.spar.rel.physical.CalciteRows;
import dev.spar.rel.physical.Environment;
import dev.spar.rel.physical.Implementor;
import dev.spar.rel.planner.ScriptPlanner;
import dev.spar.rel.schema.SourceTable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.RexToLixTranslator;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.DelegatingEnumerator;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.TableExpressionFactory;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.prepare.RelOptTableImpl;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/** Runs a {@link SparQuery} for the host's generated code, afresh for each reading. */
public final class QueryRunner {
  private static final String TABLE = "table";

  private final SparTable table;
  private final SourceTable promised;
  private final RelDataType tableType;
  private final RelDataType resultType;
  private final RexBuilder rex;
  private final List<RexNode> arguments;

  /** Each makes one of the query's nodes over an input. The host's own are not thread-safe. */
  private final Deque<UnaryOperator<RelNode>> nodes = new ArrayDeque<>();

  private final Set<RexDynamicParam> parameters = new HashSet<>();

  QueryRunner(SparQuery query) {
    table = query.table;
    promised = query.description.columns();
    resultType = query.getRowType();
    rex = query.getCluster().getRexBuilder();
    arguments = query.arguments;
    SparQuery rest = query;
    for (; rest.last != null; rest = (SparQuery) rest.last.getInput(0)) {
      nodes.addFirst(maker(rest.last));
      rest.last.accept(
          new RexShuttle() {
            @Override
            public RexNode visitDynamicParam(RexDynamicParam parameter) {
              parameters.add(parameter);
              return parameter;
            }
          });
    }
    tableType = rest.getRowType();
  }

  private static UnaryOperator<RelNode> maker(RelNode node) {
    if (node instanceof Filter filter) {
      return input -> LogicalFilter.create(input, filter.getCondition());
    } else if (node instanceof Project project) {
      return input ->
          LogicalProject.create(
              input, List.of(), project.getProjects(), project.getRowType(), Set.of());
    } else if (node instanceof Aggregate groups) {
      return input ->
          LogicalAggregate.create(
              input, List.of(), groups.getGroupSet(), null, groups.getAggCallList());
    }
    Sort sort = (Sort) node;
    return input -> LogicalSort.create(input, sort.getCollation(), sort.offset, sort.fetch);
  }

  /** The code that calls {@link #rows}. */
  static Expression call(
      Expression runner, RexToLixTranslator translator, List<RexNode> arguments) {
    List<Expression> values = new ArrayList<>();
    for (RexNode argument : arguments) {
      values.add(
          SparTableFunction.isConstant(argument)
              ? Expressions.constant(null)
              : Expressions.box(translator.translateList(List.of(argument)).get(0)));
    }
    return Expressions.call(
        runner, "rows", translator.getRoot(), Expressions.newArrayInit(Object.class, values));
  }

  /**
   * @param computed the values of the arguments that are not constants, as the host holds them
   */
  public Enumerable<@Nullable Object[]> rows(DataContext host, @Nullable Object[] computed) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < computed.length; i++) {
      RexNode argument = arguments.get(i);
      values.add(
          SparTableFunction.isConstant(argument)
              ? SparTableFunction.constant(argument)
              : SqlTypes.fromCalcite(computed[i], argument.getType()));
    }
    return new AbstractEnumerable<>() {
      @Override
      public Enumerator<@Nullable Object[]> enumerator() {
        Context context = table.rows().startJob();
        try {
          return open(plan(table.rows().read(values, context), host, context), context);
        } catch (RuntimeException | Error e) {
          context.job().close();
          throw noted(e);
        }
      }
    };
  }

  private Plan plan(Plan rows, DataContext host, Context context) {
    SourceTable source = promised.over(ScriptPlanner.rewritten(rows, context), context);
    RelOptCluster cluster = RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), rex);
    cluster.setMetadataQuerySupplier(Metadata::forSql);
    RelNode query =
        new LogicalTableScan(
            cluster,
            cluster.traitSet(),
            List.of(),
            RelOptTableImpl.create(
                null,
                tableType,
                List.of(TABLE),
                source.type(false),
                (TableExpressionFactory) null));
    for (UnaryOperator<RelNode> node : nodes) {
      query = node.apply(query);
    }
    Environment environment = new Environment(context, rows.location(), parameterValues(host), rex);
    return new Implementor(environment, Map.of(TABLE, source), true, false)
        .result(query, resultNames());
  }

  @SuppressWarnings("NullAway") // The host's parameters, unlike those of Spar's SQL, may be null.
  private List<Object> parameterValues(DataContext host) {
    Object[] values =
        new Object
            [parameters.stream().mapToInt(parameter -> parameter.getIndex() + 1).max().orElse(0)];
    for (RexDynamicParam parameter : parameters) {
      values[parameter.getIndex()] =
          SqlTypes.fromCalcite(host.get(parameter.getName()), parameter.getType());
    }
    return Arrays.asList(values);
  }

  private List<String> resultNames() {
    return SqlValidatorUtil.uniquify(resultType.getFieldNames(), true);
  }

  private Enumerator<@Nullable Object[]> open(Plan plan, Context context) {
    Execution run = new Execution(context.job());
    Operator records = Plans.open(Plans.optimised(plan, context, false), run);
    Operator ending =
        Operators.of(
            records::next,
            () -> {
              try (Job job = context.job()) {
                records.close();
              }
            });
    CalciteRows rows = new CalciteRows(ending, resultNames(), resultType, run);
    return new DelegatingEnumerator<>(rows) {
      @Override
      public boolean moveNext() {
        try {
          return rows.moveNext();
        } catch (RuntimeException | Error e) {
          rows.close();
          throw noted(e);
        }
      }
    };
  }

  private RuntimeException noted(Throwable failure) {
    if (failure instanceof Mistyped) {
      table.forgetTypes();
      return new SplException(
              ErrorCode.BAD_DATA,
              "the columns of " + table + " are not as they were when the query was prepared",
              failure)
          .hint("Prepare it again.");
    }
    return SplException.from(failure);
  }
}
