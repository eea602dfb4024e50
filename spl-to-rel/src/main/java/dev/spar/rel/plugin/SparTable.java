package dev.spar.rel.plugin;

import dev.spar.core.expr.Context;
import dev.spar.core.plan.Plan;
import dev.spar.core.step.Select;
import dev.spar.rel.liveness.PlanFields;
import dev.spar.rel.planner.ScriptPlanner;
import dev.spar.rel.schema.SourceTable;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.TranslatableTable;
import org.apache.calcite.schema.impl.AbstractTable;
import org.jspecify.annotations.Nullable;

/**
 * Rows that another Calcite application can query. That application cannot be asked to plan again,
 * so the columns are typed ahead, when they are first needed.
 */
public final class SparTable extends AbstractTable implements TranslatableTable {
  /** A file, or a script with those of its arguments that are constants. */
  public interface Rows {
    /** Starts a job for one reading. The table ends it. */
    Context startJob();

    /**
     * @param arguments all of them, as they are known when the query runs
     */
    Plan read(List<@Nullable Object> arguments, Context context);

    /** Gives a reader the rows, or rows like them, from which to learn their columns. */
    Description describe(Describer reader);

    /** How many rows are enough to type the columns from. */
    long rowsToType();
  }

  /** Learns what some rows are like. */
  public interface Describer {
    /**
     * @param open the parameters whose values are not known until a query runs
     */
    Description read(Plan rows, Set<String> open, Context context);
  }

  /**
   * @param outline Spar's nodes for the rows, for the host to show
   */
  public record Description(SourceTable columns, long rows, SparRel.Outline outline) {}

  private final String name;
  private final Rows rows;
  private @Nullable Description description;
  private boolean wasMistyped;

  public SparTable(String name, Rows rows) {
    this.name = name;
    this.rows = rows;
  }

  synchronized Description description() {
    if (description == null) {
      description = rows.describe(this::describe);
    }
    return description;
  }

  private Description describe(Plan plan, Set<String> open, Context context) {
    Plan best = ScriptPlanner.rewritten(plan, context);
    Plan widest =
        open.isEmpty() ? best : ScriptPlanner.rewritten(withoutFiltersOn(open, plan), context);
    long most = wasMistyped ? Long.MAX_VALUE : rows.rowsToType();
    SourceTable columns =
        SourceTable.surveyed(widest, PlanFields.of(plan), most, !open.isEmpty(), context);
    return new Description(columns, Math.max(1, plan.sourceRows()), SparRel.Outline.of(best));
  }

  /**
   * The rows that any value of some parameters could let pass, which show the types that all will
   * fit.
   */
  private static Plan withoutFiltersOn(Set<String> parameters, Plan plan) {
    if (plan instanceof Plan.Apply apply
        && apply.step() instanceof Select filter
        && filter.isPure()
        && !Collections.disjoint(filter.traits().names(), parameters)) {
      return withoutFiltersOn(parameters, apply.input());
    }
    return plan.withInputs(
        plan.inputs().stream().map(input -> withoutFiltersOn(parameters, input)).toList());
  }

  /** Makes the next query type the columns again, from all the rows. */
  synchronized void forgetTypes() {
    description = null;
    wasMistyped = true;
  }

  Rows rows() {
    return rows;
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory factory) {
    return description().columns.rowType(factory);
  }

  @Override
  public Statistic getStatistic() {
    return Statistics.of((double) description().rows, List.of());
  }

  @Override
  public RelNode toRel(RelOptTable.ToRelContext context, RelOptTable table) {
    return new Scan(context.getCluster(), table, this);
  }

  @Override
  public String toString() {
    return name;
  }

  /** It stays a table scan until the planner starts, so that the host trims its columns. */
  static final class Scan extends TableScan {
    final SparTable source;

    Scan(RelOptCluster cluster, RelOptTable table, SparTable source) {
      super(cluster, cluster.traitSetOf(Convention.NONE), List.of(), table);
      this.source = source;
    }

    @Override
    public void register(RelOptPlanner planner) {
      SparRules.addTo(planner);
    }
  }
}
