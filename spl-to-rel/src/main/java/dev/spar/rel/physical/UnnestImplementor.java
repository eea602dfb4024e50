package dev.spar.rel.physical;

import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.loop.FieldName;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.step.Select;
import dev.spar.rel.schema.ColumnUse;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/** {@code unnest} as {@link UnnestRows}, on its own or for each row of the tables before it. */
final class UnnestImplementor {
  private final Implementor implementor;

  /** The tables before it, whose columns come first in each relation here; null for none. */
  private final @Nullable Correlate lateral;

  private final int width;

  UnnestImplementor(Implementor implementor, @Nullable Correlate lateral) {
    this.implementor = implementor;
    this.lateral = lateral;
    width = lateral == null ? 0 : lateral.getLeft().getRowType().getFieldCount();
  }

  Relation lateral(Correlate node, ColumnUse[] uses) {
    ColumnUse[] outer = Arrays.copyOf(uses, width);
    RelOptUtil.correlationColumns(node.getCorrelationId(), node.getRight())
        .forEachInt(column -> ColumnUse.INSPECTED.addTo(outer, column));
    Relation left = implementor.lower(node.getLeft(), outer);
    return beside(left, outer, node.getRight(), node.getJoinType() == JoinRelType.LEFT);
  }

  Relation alone(Uncollect node) {
    ColumnUse[] none = ColumnUse.all(node.getInput(), ColumnUse.NONE);
    if (!node.withOrdinality
        && node.getRowType().getFieldCount() == 1
        && node.getInput() instanceof Project project
        && isOneRow(project.getInput())) {
      // Scanning the one sequence cuts it into batches.
      Seq items =
          UnnestRows.itemsOf(
              new RexTranslator(implementor.environment, List.of())
                  .constantOf(project.getProjects().get(0), "this array"));
      NamedExpr item =
          new NamedExpr(MemberExpr.member(implementor.environment.context), FieldName.of("item"));
      return new Relation(
          implementor.then(Plan.of(items), Implementor.projection(List.of(item))), List.of("item"));
    }
    Relation lists =
        implementor.lower(node.getInput(), ColumnUse.all(node.getInput(), ColumnUse.INSPECTED));
    return unnested(
        lists,
        none,
        node,
        IntStream.range(0, none.length).mapToObj(implementor.over(lists)::column).toList(),
        false);
  }

  private static boolean isOneRow(RelNode rel) {
    return rel instanceof LogicalValues values && values.getTuples().size() == 1;
  }

  /** Each of the left rows with the rows that a node has for it. */
  private Relation beside(Relation left, ColumnUse[] outer, RelNode rel, boolean keepsEmpty) {
    if (rel instanceof Uncollect node
        && node.getInput() instanceof Project lists
        && isOneRow(lists.getInput())) {
      return unnested(
          left,
          outer,
          node,
          lists.getProjects().stream()
              .map(list -> implementor.over(left).member(joined(list)))
              .toList(),
          keepsEmpty);
    } else if (rel instanceof Filter filter && !keepsEmpty) {
      Relation rows = beside(left, outer, filter.getInput(), false);
      return new Relation(
          implementor.then(
              rows.plan(),
              new Select(implementor.over(rows).condition(joined(filter.getCondition())))),
          rows.fields());
    } else if (rel instanceof Project project
        && !project.containsOver()
        && (!keepsEmpty
            || project.getProjects().stream().allMatch(RexInputRef.class::isInstance))) {
      List<RexNode> values =
          new ArrayList<>(
              implementor.environment.rex.identityProjects(
                  Objects.requireNonNull(lateral).getLeft().getRowType()));
      project.getProjects().forEach(value -> values.add(joined(value)));
      ColumnUse[] uses = Arrays.copyOf(outer, values.size());
      Arrays.fill(uses, width, uses.length, ColumnUse.PASSED);
      return implementor.computed(
          beside(left, outer, project.getInput(), keepsEmpty),
          values,
          uses,
          withNames(Implementor.namesOf(lateral.getLeft()), rel));
    }
    throw new SplException(
            ErrorCode.UNSUPPORTED, "a lateral subquery over unnest can only filter and select")
        .hint("Write from t, unnest(t.tags) as tag, and then join or group.");
  }

  private static List<String> withNames(List<String> kept, RelNode rel) {
    List<String> names = new ArrayList<>(kept);
    Set<String> taken = new HashSet<>(kept);
    rel.getRowType()
        .getFieldNames()
        .forEach(
            name ->
                names.add(SqlValidatorUtil.uniquify(name, taken, SqlValidatorUtil.EXPR_SUGGESTER)));
    return names;
  }

  private Relation unnested(
      Relation input,
      ColumnUse[] uses,
      Uncollect node,
      List<MemberExpr> lists,
      boolean keepsEmpty) {
    if (node.getRowType().getFieldCount() != lists.size() + (node.withOrdinality ? 1 : 0)) {
      throw new SplException(ErrorCode.UNSUPPORTED, "unnest of a map or of rows is not supported");
    }
    List<String> fields = withNames(input.fields().subList(0, width), node);
    Shape copied =
        Shape.of(
            IntStream.range(0, width)
                .filter(i -> uses[i] != ColumnUse.NONE)
                .mapToObj(fields::get)
                .distinct()
                .toList());
    return new Relation(
        implementor.then(
            input.plan(),
            new UnnestRows(copied, lists, fields.subList(width, fields.size()), keepsEmpty)),
        fields);
  }

  /** An expression of the right side, over the columns of both. */
  private RexNode joined(RexNode value) {
    return RexUtil.shift(value, width)
        .accept(
            new RexShuttle() {
              @Override
              public RexNode visitFieldAccess(RexFieldAccess access) {
                return access.getReferenceExpr() instanceof RexCorrelVariable row
                        && row.id.equals(Objects.requireNonNull(lateral).getCorrelationId())
                    ? new RexInputRef(access.getField().getIndex(), access.getType())
                    : super.visitFieldAccess(access);
              }
            });
  }
}
