package dev.spar.rel.metadata;

import dev.spar.rel.algebra.ScriptRel;
import dev.spar.rel.schema.TableType;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptPredicateList;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.metadata.BuiltInMetadata;
import org.apache.calcite.rel.metadata.MetadataHandler;
import org.apache.calcite.rel.metadata.MetadataHandlerProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Spar's answers to Calcite's questions on rows, selectivity and distinct values. Calcite's usual
 * provider would compile its handlers first, which takes longer than most queries.
 */
public final class Metadata {
  /** The members of a group, where nothing is known of a key. */
  private static final int USUAL_GROUP = 10;

  private Metadata() {}

  public static RelMetadataQuery forScript() {
    return query(false);
  }

  public static RelMetadataQuery forSql() {
    return query(true);
  }

  private static RelMetadataQuery query(boolean withStock) {
    List<MetadataHandler<?>> own =
        List.of(new Rows(), new Shares(), new Populations(), new KnownConditions());
    return new RelMetadataQuery(
        new MetadataHandlerProvider() {
          @Override
          @SuppressWarnings("NullAway") // A handler that is never asked may be missing.
          public <H extends MetadataHandler<?>> H handler(Class<H> type) {
            for (MetadataHandler<?> handler : own) {
              if (type.isInstance(handler)) {
                return type.cast(handler);
              }
            }
            return withStock ? StockHandlers.of(type) : null;
          }
        });
  }

  /** Whether the rows of a node are certain to ascend by these of its columns, nulls first. */
  public static boolean ascendsBy(RelNode rel, List<? extends RexNode> keys) {
    List<Integer> order = ascending(rel.stripped());
    return !keys.isEmpty()
        && keys.size() <= order.size()
        && IntStream.range(0, keys.size())
            .allMatch(
                i -> keys.get(i) instanceof RexInputRef key && key.getIndex() == order.get(i));
  }

  private static List<Integer> ascending(RelNode rel) {
    if (rel instanceof ScriptRel script) {
      return script.ascending();
    } else if (rel instanceof TableScan scan) {
      TableType table = scan.getTable().unwrap(TableType.class);
      return table == null ? List.of() : table.ascending();
    } else if (rel instanceof Sort sort) {
      return sort.getCollation().getFieldCollations().stream()
          .takeWhile(
              key ->
                  !key.direction.isDescending()
                      && key.nullDirection == RelFieldCollation.NullDirection.FIRST)
          .map(RelFieldCollation::getFieldIndex)
          .toList();
    } else if (rel instanceof Project project && !project.containsOver()) {
      return ascending(project.getInput().stripped()).stream()
          .map(
              column ->
                  project
                      .getProjects()
                      .indexOf(RexInputRef.of(column, project.getInput().getRowType())))
          .takeWhile(column -> column >= 0)
          .toList();
    }
    return rel instanceof Filter filter ? ascending(filter.getInput().stripped()) : List.of();
  }

  private static final class Rows implements BuiltInMetadata.RowCount.Handler {
    private static final Object KEY = new Object();

    @Override
    public Double getRowCount(RelNode node, RelMetadataQuery query) {
      RelNode rel = node.stripped();
      // The query forgets a node when the planner changes its inputs.
      if (query.map.get(rel, KEY) instanceof Double known) {
        return known;
      }
      double rows = Math.max(1, Math.min(Float.MAX_VALUE, estimate(rel, query)));
      query.map.put(rel, KEY, rows);
      return rows;
    }

    private static double estimate(RelNode rel, RelMetadataQuery query) {
      if (rel instanceof Filter filter) {
        return query.getRowCount(filter.getInput())
            * share(filter.getInput(), filter.getCondition());
      } else if (rel instanceof Join join) {
        double left = query.getRowCount(join.getLeft());
        double right = query.getRowCount(join.getRight());
        return rowsOfJoin(join.getJoinType(), left, right, share(join, join.getCondition()));
      } else if (rel instanceof Aggregate groups) {
        double rows = query.getRowCount(groups.getInput());
        Double keys = query.getPopulationSize(groups.getInput(), groups.getGroupSet());
        return Math.min(rows, keys != null ? keys : rows / USUAL_GROUP);
      } else if (rel instanceof Sort sort
          && sort.fetch instanceof RexLiteral limit
          && limit.getValue() instanceof Number count) {
        return Math.min(query.getRowCount(sort.getInput()), count.doubleValue());
      }
      return rel.estimateRowCount(query);
    }
  }

  /**
   * @param share of all the pairs of rows, those that meet the condition
   */
  public static double rowsOfJoin(JoinRelType type, double left, double right, double share) {
    double matches = right * share;
    return switch (type) {
      case SEMI -> left * Math.min(1, matches);
      case ANTI -> left * Math.max(0.1, 1 - matches);
      default ->
          Math.max(
              left * matches,
              Math.max(
                  type.generatesNullsOnRight() ? left : 1,
                  type.generatesNullsOnLeft() ? right : 1));
    };
  }

  private static double share(RelNode rel, RexNode condition) {
    return new Selectivity(value -> ColumnOrigin.of(rel, value), rel.getCluster().getRexBuilder())
        .of(condition);
  }

  /**
   * Calcite's own fails on some valid queries, such as those with a comparison to null or a
   * subquery below an intersection. To know of no condition is always right.
   */
  private static final class KnownConditions implements BuiltInMetadata.Predicates.Handler {
    @Override
    public RelOptPredicateList getPredicates(RelNode rel, RelMetadataQuery query) {
      try {
        return StockHandlers.of(BuiltInMetadata.Predicates.Handler.class).getPredicates(rel, query);
      } catch (RuntimeException | AssertionError unknown) {
        return RelOptPredicateList.EMPTY;
      }
    }
  }

  private static final class Shares implements BuiltInMetadata.Selectivity.Handler {
    @Override
    public Double getSelectivity(RelNode rel, RelMetadataQuery query, @Nullable RexNode condition) {
      return condition == null ? 1 : share(rel, condition);
    }
  }

  private static final class Populations implements BuiltInMetadata.PopulationSize.Handler {
    @Override
    public @Nullable Double getPopulationSize(
        RelNode rel, RelMetadataQuery query, ImmutableBitSet columns) {
      double values = 1;
      double mostRows = 1;
      for (int column : columns) {
        ColumnOrigin origin = ColumnOrigin.of(rel, column);
        if (origin == null) {
          return null;
        }
        values *= origin.distinct();
        mostRows = Math.max(mostRows, origin.tableRows());
      }
      return Math.min(values, mostRows);
    }
  }
}
