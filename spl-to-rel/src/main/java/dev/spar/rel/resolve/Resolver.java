package dev.spar.rel.resolve;

import dev.spar.core.data.Type;
import dev.spar.core.error.Location;
import dev.spar.core.expr.Context;
import dev.spar.core.group.Groups;
import dev.spar.core.group.Total;
import dev.spar.core.join.HashJoin;
import dev.spar.core.join.LookupJoin;
import dev.spar.core.join.MergeJoin;
import dev.spar.core.join.Switch;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.sort.Sort;
import dev.spar.core.step.Combination;
import dev.spar.core.step.Project;
import dev.spar.core.step.Select;
import dev.spar.core.step.Step;
import dev.spar.rel.algebra.AggregateRel;
import dev.spar.rel.algebra.AlignRel;
import dev.spar.rel.algebra.FilterRel;
import dev.spar.rel.algebra.JoinRel;
import dev.spar.rel.algebra.LimitRel;
import dev.spar.rel.algebra.LookupRel;
import dev.spar.rel.algebra.MergeJoinRel;
import dev.spar.rel.algebra.NestedGroupRel;
import dev.spar.rel.algebra.NodeKind;
import dev.spar.rel.algebra.OpaqueRel;
import dev.spar.rel.algebra.OrderedGroupRel;
import dev.spar.rel.algebra.ProjectRel;
import dev.spar.rel.algebra.ScanRel;
import dev.spar.rel.algebra.ScriptRel;
import dev.spar.rel.algebra.SortRel;
import dev.spar.rel.algebra.SqlTypes;
import dev.spar.rel.algebra.SwitchRel;
import dev.spar.rel.algebra.TopRel;
import dev.spar.rel.algebra.UnionRel;
import dev.spar.rel.algebra.UnnestRel;
import dev.spar.rel.algebra.WindowRel;
import dev.spar.rel.liveness.PlanFields;
import dev.spar.rel.schema.SourceStatistics;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexNode;

/** Makes the nodes of one plan, at first and for the rules that rewrite it. */
public final class Resolver {
  private final RelOptCluster cluster;
  private final Context context;
  private final boolean variablesAreFixed;

  /**
   * @param variablesAreFixed whether no cell or variable can change while the plan runs
   */
  public Resolver(RelOptCluster cluster, Context context, boolean variablesAreFixed) {
    this.cluster = cluster;
    this.context = context;
    this.variablesAreFixed = variablesAreFixed;
  }

  public Context context() {
    return context;
  }

  public boolean variablesAreFixed() {
    return variablesAreFixed;
  }

  public ScriptRel resolve(Plan plan) {
    return resolve(plan, true);
  }

  /** The node of one more step. */
  public ScriptRel then(ScriptRel input, Step step, Location location) {
    return node(input.toPlan().then(step, location), List.of(input), true);
  }

  /** The node of another operation on a node's inputs. */
  public ScriptRel over(ScriptRel node, Plan operation) {
    return node(
        operation,
        IntStream.range(0, node.getInputs().size()).mapToObj(node::input).toList(),
        true);
  }

  private ScriptRel resolve(Plan plan, boolean seesEmptiness) {
    if (plan instanceof Plan.Scan || plan.estimate() != Plan.NO_ESTIMATE) {
      return scan(plan);
    }
    List<ScriptRel> inputs = new ArrayList<>();
    for (Plan input : plan.inputs()) {
      inputs.add(resolve(input, seesEmptiness(plan, inputs.size(), seesEmptiness)));
    }
    return node(plan, inputs, seesEmptiness);
  }

  /** Whether anyone can tell if an input of a node is empty or null. */
  private static boolean seesEmptiness(Plan node, int input, boolean readerSees) {
    if (node instanceof Plan.Combine combine) {
      return combine.combination() instanceof LookupJoin join
          ? input == 0 && join.step() instanceof Switch && readerSees
          : !(combine.combination() instanceof HashJoin);
    }
    Step step = ((Plan.Apply) node).step();
    if (step instanceof Groups groups) {
      return groups.layout().keepsEmpty();
    } else if (step instanceof Total total) {
      return total.aggregate().ofNothing() != null;
    }
    return readerSees
        || !(step instanceof Select || step instanceof Sort || step instanceof Project);
  }

  private ScanRel scan(Plan plan) {
    SourceStatistics statistics = new SourceStatistics(plan, context);
    RelDataType type =
        rowType(
            plan,
            field -> SqlTypes.ofScript(statistics.certainType(field), cluster.getTypeFactory()));
    return new ScanRel(
        new ScriptRel.Parts(cluster, plan, List.of(), List.of(), type), statistics::of);
  }

  private ScriptRel node(Plan plan, List<ScriptRel> inputs, boolean seesEmptiness) {
    List<List<RexNode>> expressions = new ArrayList<>();
    for (ScriptRel input : inputs) {
      expressions.add(
          expressions(plan, expressions.size(), new ExprResolver(input, variablesAreFixed)));
    }
    RelDataType any = SqlTypes.ofScript(Type.OTHER, cluster.getTypeFactory());
    ScriptRel untyped =
        node(
            new ScriptRel.Parts(
                cluster, plan, List.copyOf(inputs), expressions, rowType(plan, field -> any)),
            seesEmptiness);
    RelDataType type =
        rowType(
            untyped.fields(),
            field -> {
              ScriptRel.Origin origin = untyped.origin(untyped.fields().indexOf(field));
              return origin == null || origin.column() < 0
                  ? any
                  : inputs
                      .get(origin.input())
                      .getRowType()
                      .getFieldList()
                      .get(origin.column())
                      .getType();
            });
    return node(
        new ScriptRel.Parts(cluster, plan, List.copyOf(inputs), expressions, type), seesEmptiness);
  }

  private static ScriptRel node(ScriptRel.Parts parts, boolean seesEmptiness) {
    Plan plan = parts.written();
    return switch (NodeKind.of(plan)) {
      case FILTER ->
          new FilterRel(parts, seesEmptiness, !(((Plan.Apply) plan).step() instanceof Select));
      case PROJECT -> new ProjectRel(parts);
      case WINDOW -> new WindowRel(parts);
      case AGGREGATE -> new AggregateRel(parts);
      case ORDERED_GROUP -> new OrderedGroupRel(parts);
      case NESTED_GROUP -> new NestedGroupRel(parts);
      case SORT -> new SortRel(parts);
      case TOP -> new TopRel(parts);
      case LIMIT -> new LimitRel(parts);
      case ALIGN -> new AlignRel(parts);
      case HASH_JOIN -> join(parts);
      case MERGE_JOIN -> new MergeJoinRel(parts);
      case UNION -> new UnionRel(parts);
      case UNNEST -> new UnnestRel(parts);
      case SCAN, OPAQUE -> new OpaqueRel(parts);
    };
  }

  private static ScriptRel join(ScriptRel.Parts parts) {
    Combination combination =
        parts.written() instanceof Plan.Combine combine ? combine.combination() : null;
    if (combination instanceof LookupJoin join) {
      return join.step() instanceof Switch ? new SwitchRel(parts) : new LookupRel(parts);
    }
    return combination instanceof HashJoin ? new JoinRel(parts) : new OpaqueRel(parts);
  }

  private static List<RexNode> expressions(Plan plan, int input, ExprResolver resolver) {
    if (!(plan instanceof Plan.Combine combine)) {
      List<MemberExpr> values = plan.expressions();
      return NodeKind.of(plan) == NodeKind.FILTER
          ? resolver.terms(values.get(0))
          : resolver.resolve(values);
    } else if (combine.combination() instanceof HashJoin join) {
      return resolver.resolve(join.keys().get(input));
    } else if (combine.combination() instanceof MergeJoin join) {
      return resolver.resolve(join.sides().get(input).keys());
    }
    return combine.combination() instanceof LookupJoin join && input > 0
        ? resolver.resolve(join.keysOf(input))
        : List.of();
  }

  private RelDataType rowType(Plan plan, Function<String, RelDataType> types) {
    List<String> fields = PlanFields.of(plan);
    return rowType(Set.copyOf(fields).size() < fields.size() ? List.of() : fields, types);
  }

  private RelDataType rowType(List<String> fields, Function<String, RelDataType> types) {
    RelDataTypeFactory.Builder row = cluster.getTypeFactory().builder();
    fields.forEach(field -> row.add(field, types.apply(field)));
    return (fields.isEmpty()
            ? row.add(ScriptRel.MEMBER, SqlTypes.ofScript(Type.OTHER, cluster.getTypeFactory()))
            : row)
        .build();
  }
}
