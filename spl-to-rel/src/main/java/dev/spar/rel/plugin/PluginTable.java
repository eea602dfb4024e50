package dev.spar.rel.plugin;

import dev.spar.core.error.SplException;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.expr.Context;
import dev.spar.core.plan.Plan;
import dev.spar.core.plan.Plans;
import dev.spar.rel.physical.CalciteRows;
import dev.spar.rel.physical.Implementor;
import dev.spar.rel.schema.SourceTable;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.TranslatableTable;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.util.ImmutableIntList;
import org.jspecify.annotations.Nullable;

/**
 * Rows that another Calcite application can query. That application cannot be asked to plan again,
 * so the columns are typed from all the rows, when they are first needed.
 */
public final class PluginTable extends AbstractTable implements TranslatableTable {
  private final String description;
  private final Supplier<Context> jobs;
  private final Function<Context, Plan> rows;
  private @Nullable SourceTable typed;

  /**
   * @param description tells it from other tables of its name, such as other calls of one script
   * @param jobs starts a job for each reading, which this table ends
   * @param rows gives a plan that can be run again
   */
  public PluginTable(String description, Supplier<Context> jobs, Function<Context, Plan> rows) {
    this.description = description;
    this.jobs = jobs;
    this.rows = rows;
  }

  private synchronized SourceTable typed() {
    if (typed == null) {
      Context context = jobs.get();
      try {
        typed = SourceTable.of(rows.apply(context), any -> true, true, context);
      } finally {
        context.job().close();
      }
    }
    return typed;
  }

  private synchronized void forgetTypes() {
    typed = null;
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory factory) {
    return typed().type(false).getRowType(factory);
  }

  @Override
  public Statistic getStatistic() {
    return typed().type(false).getStatistic();
  }

  @Override
  public RelNode toRel(RelOptTable.ToRelContext context, RelOptTable table) {
    return new PluginScan(
        context.getCluster(),
        Convention.NONE,
        table,
        this,
        List.of(),
        ImmutableIntList.identity(table.getRowType().getFieldCount()));
  }

  /** Some columns of the rows that pass some filters, read afresh. */
  Supplier<Enumerator<@Nullable Object[]>> reader(
      List<Integer> columns, List<RexNode> filters, RelDataType type, RexBuilder rex) {
    SourceTable promised = typed();
    return () -> {
      Context context = jobs.get();
      try {
        SourceTable table = promised.over(rows.apply(context), context);
        Execution run = new Execution(context.job());
        Operator records =
            Plans.open(
                Plans.optimised(
                    Implementor.select(table, columns, filters, rex, context), context, false),
                run);
        Operator ending =
            Operators.of(
                records::next,
                () -> {
                  records.close();
                  context.job().close();
                });
        return new CalciteRows(ending, type.getFieldNames(), type, run);
      } catch (SplException e) {
        forgetTypes();
        context.job().close();
        throw e;
      }
    };
  }

  @Override
  public String toString() {
    return description;
  }
}
