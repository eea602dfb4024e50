package dev.spar.rel.physical;

import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Task;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.step.Combination;
import dev.spar.rel.algebra.SqlTypes;
import dev.spar.rel.rules.Optimizer;
import dev.spar.rel.schema.ColumnUse;
import dev.spar.rel.sql.SqlErrors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableInterpretable;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRules;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.runtime.Bindable;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.tools.Programs;
import org.jspecify.annotations.Nullable;

/** A part of a query that Calcite's Enumerable operators run, as one node of a plan. */
final class CalciteOperator implements Combination {
  private static final long BYTES_A_VALUE = 24;

  private final Environment environment;
  private final String description;
  private final RelDataType type;
  private final Shape shape;
  private final List<RelNode> inputs = new ArrayList<>();
  private final List<Relation> relations = new ArrayList<>();
  private final Bindable<?> code;

  private CalciteOperator(RelNode rel, Implementor implementor) {
    environment = implementor.environment;
    description = rel.getRelTypeName().replace("Logical", "");
    type = rel.getRowType();
    shape = Shape.of(Implementor.namesOf(rel));
    code = compile(overStreams(rel));
    for (RelNode input : inputs) {
      relations.add(implementor.lower(input, ColumnUse.all(input, ColumnUse.INSPECTED)));
    }
  }

  static Relation lower(RelNode rel, Implementor implementor) {
    CalciteOperator operator = new CalciteOperator(rel, implementor);
    List<Plan> plans = operator.relations.stream().map(Relation::plan).toList();
    return new Relation(
        new Plan.Combine(plans, operator, implementor.environment.location),
        operator.shape.names());
  }

  /** The node, with a stream in place of each input that can run by itself. */
  private RelNode overStreams(RelNode rel) {
    List<RelNode> replaced = new ArrayList<>();
    for (RelNode input : rel.getInputs()) {
      if (!RelOptUtil.getVariablesUsed(input).isEmpty()) {
        replaced.add(overStreams(input));
      } else {
        replaced.add(new StreamScan(rel.getCluster(), input.getRowType(), inputs.size()));
        inputs.add(input);
      }
    }
    return (replaced.isEmpty() ? rel : rel.copy(rel.getTraitSet(), replaced))
        .accept(new FloatDivision());
  }

  private static Bindable<?> compile(RelNode logical) {
    RelNode simpler =
        Optimizer.run(
            logical,
            List.of(
                CoreRules.PROJECT_TO_LOGICAL_PROJECT_AND_WINDOW,
                CoreRules.AGGREGATE_REDUCE_FUNCTIONS));
    List<RelOptRule> rules = new ArrayList<>(EnumerableRules.ENUMERABLE_RULES);
    rules.remove(EnumerableRules.ENUMERABLE_MERGE_JOIN_RULE);

    rules.add(CoreRules.AGGREGATE_EXPAND_DISTINCT_AGGREGATES);
    RelNode physical =
        Programs.ofRules(rules)
            .run(
                logical.getCluster().getPlanner(),
                simpler,
                simpler.getTraitSet().replace(EnumerableConvention.INSTANCE).simplify(),
                List.of(),
                List.of());
    return EnumerableInterpretable.toBindable(
        new HashMap<>(),
        null,
        (EnumerableRel) Optimizer.run(physical, RelOptRules.CALC_RULES),
        EnumerableRel.Prefer.ARRAY);
  }

  @Override
  public Operator open(List<Operator> streams, Execution run) {
    List<Enumerable<@Nullable Object[]>> tables = new ArrayList<>();
    for (int i = 0; i < streams.size(); i++) {
      tables.add(held(streams.get(i), relations.get(i).fields(), inputs.get(i).getRowType(), run));
    }
    return new Operator() {
      private @Nullable Enumerator<?> rows;
      private boolean ended;

      @Override
      public @Nullable Task next() {
        if (ended) {
          return null;
        }
        try {
          if (rows == null) {
            rows = code.bind(environment.dataContext(StreamScan.STREAMS, tables)).enumerator();
          }
          Seq table = nextRows(rows, run);
          ended = table.size() < run.batchRows();
          return Batch.of(table);
        } catch (RuntimeException | AssertionError | ExceptionInInitializerError e) {
          throw SqlErrors.failed("the query", e);
        }
      }

      @Override
      public void close() {
        ended = true;
        streams.forEach(Operator::close);
      }
    };
  }

  /** Calcite may go through an input many times, so its rows are kept from the first. */
  private static Enumerable<@Nullable Object[]> held(
      Operator stream, List<String> fields, RelDataType type, Execution run) {
    return new AbstractEnumerable<>() {
      private @Nullable List<@Nullable Object[]> rows;

      @Override
      public Enumerator<@Nullable Object[]> enumerator() {
        run.job().checkCancelled();
        if (rows == null) {
          rows = new ArrayList<>();
          try (CalciteRows input = new CalciteRows(stream, fields, type, run)) {
            while (input.moveNext()) {
              rows.add(input.current());
              if (rows.size() % run.batchRows() == 0) {
                run.job()
                    .memory()
                    .requireRoomFor(BYTES_A_VALUE * rows.size() * (fields.size() + 1));
              }
            }
          }
        }
        return Linq4j.enumerator(rows);
      }
    };
  }

  private Seq nextRows(Enumerator<?> rows, Execution run) {
    ColumnBuilder[] columns = new ColumnBuilder[shape.size()];
    Arrays.setAll(columns, field -> new ColumnBuilder());
    int size = 0;
    for (; size < run.batchRows() && rows.moveNext(); size++) {
      Object row = rows.current();
      for (int field = 0; field < columns.length; field++) {
        Object value = row instanceof Object[] values ? values[field] : row;
        columns[field].add(SqlTypes.fromCalcite(value, type.getFieldList().get(field).getType()));
      }
    }
    return run.table(
        shape, Arrays.stream(columns).map(ColumnBuilder::build).toArray(Column[]::new), size);
  }

  @Override
  public List<MemberExpr> expressions() {
    return List.of();
  }

  @Override
  public String toString() {
    return "Calcite's " + description + ", a row at a time";
  }

  /** Generated code would divide integers as integers, whatever the type of their quotient. */
  private final class FloatDivision extends RexShuttle {
    @Override
    public RexNode visitCall(RexCall original) {
      RexNode visited = super.visitCall(original);
      if (visited instanceof RexCall call
          && call.isA(SqlKind.DIVIDE)
          && SqlTypeUtil.isApproximateNumeric(call.getType())) {
        return call.clone(
            call.getType(),
            call.getOperands().stream()
                .map(operand -> environment.rex.makeCast(call.getType(), operand))
                .toList());
      }
      return visited;
    }
  }
}
