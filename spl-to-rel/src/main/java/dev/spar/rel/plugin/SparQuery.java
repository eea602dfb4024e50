package dev.spar.rel.plugin;

import com.google.common.base.Joiner;
import dev.spar.rel.algebra.NodeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * A table and the host's nodes that Spar has taken over so far. To the host's rules it is a leaf.
 */
final class SparQuery extends AbstractRelNode {
  final SparTable table;
  final SparTable.Description description;

  /** Those of a table function. */
  final List<RexNode> arguments;

  /** The last node taken over, whose input is the query before it; null for the bare table. */
  final @Nullable RelNode last;

  SparQuery(RelNode scan, SparTable table, List<RexNode> arguments) {
    super(scan.getCluster(), scan.getCluster().traitSetOf(Convention.NONE));
    this.table = table;
    this.arguments = arguments;
    description = table.description();
    last = null;
    rowType = scan.getRowType();
  }

  /** The query that ends in a node whose input is a query. */
  SparQuery(RelNode last) {
    super(last.getCluster(), last.getTraitSet().simplify());
    SparQuery input = (SparQuery) last.getInput(0);
    table = input.table;
    arguments = input.arguments;
    description = input.description;
    this.last = last;
    rowType = last.getRowType();
  }

  SparRel.Outline outline() {
    if (last == null) {
      return description.outline();
    }
    List<SparRel.Outline> input = List.of(((SparQuery) last.getInput(0)).outline());
    if (last instanceof Filter filter) {
      return new SparRel.Outline(NodeKind.FILTER, filter.getCondition().toString(), input);
    } else if (last instanceof Project project) {
      return new SparRel.Outline(NodeKind.PROJECT, listed(project.getProjects()), input);
    } else if (last instanceof Aggregate groups) {
      return new SparRel.Outline(
          NodeKind.AGGREGATE,
          listed(groups.getAggCallList()) + " by " + groups.getGroupSet(),
          input);
    }
    Sort sort = (Sort) last;
    List<Object> terms = new ArrayList<>(sort.getCollation().getFieldCollations());
    NodeKind kind =
        terms.isEmpty() ? NodeKind.LIMIT : sort.fetch == null ? NodeKind.SORT : NodeKind.TOP;
    if (sort.offset != null) {
      terms.add("offset " + sort.offset);
    }
    if (sort.fetch != null) {
      terms.add("fetch " + sort.fetch);
    }
    return new SparRel.Outline(kind, listed(terms), input);
  }

  private static String listed(List<?> terms) {
    return Joiner.on(", ").join(terms);
  }

  @Override
  public double estimateRowCount(RelMetadataQuery metadata) {
    return last == null ? (double) description.rows() : metadata.getRowCount(last);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return writer
        .item("table", table)
        .item("arguments", arguments)
        .itemIf("last", String.valueOf(last), last != null);
  }

  @Override
  public boolean deepEquals(@Nullable Object other) {
    return other instanceof SparQuery that
        && table.equals(that.table)
        && arguments.equals(that.arguments)
        && (last == null ? that.last == null : last.deepEquals(that.last));
  }

  @Override
  public int deepHashCode() {
    return Objects.hash(table, arguments, last == null ? 0 : last.deepHashCode());
  }
}
