package dev.spar.rel.rules;

import dev.spar.core.tuning.Thresholds;
import dev.spar.rel.schema.TableType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.Permutation;

/**
 * Orders a tree of inner joins so that its largest table streams, no cross product is made while an
 * equality is at hand, and a table that only describes a smaller table joins that one first.
 */
public final class JoinOrder {
  private final List<RelNode> tables = new ArrayList<>();

  /** Where each table's columns start among those of the whole tree. */
  private final List<Integer> starts = new ArrayList<>();

  private final List<RexNode> conditions = new ArrayList<>();

  private JoinOrder() {}

  /** The conditions are left above the joins, for the rules to put in their places. */
  static RelNode apply(RelNode rel) {
    if (isInner(rel) && rel.getInputs().stream().anyMatch(JoinOrder::isInner)) {
      JoinOrder order = new JoinOrder();
      order.flatten(rel, 0);
      return order.rebuild(rel);
    }
    List<RelNode> inputs = rel.getInputs().stream().map(JoinOrder::apply).toList();
    return inputs.equals(rel.getInputs()) ? rel : rel.copy(rel.getTraitSet(), inputs);
  }

  private static boolean isInner(RelNode rel) {
    return rel instanceof LogicalJoin join
        && join.getJoinType() == JoinRelType.INNER
        && join.getVariablesSet().isEmpty();
  }

  private void flatten(RelNode rel, int start) {
    if (isInner(rel) && rel instanceof Join join) {
      flatten(join.getLeft(), start);
      flatten(join.getRight(), start + join.getLeft().getRowType().getFieldCount());
      conditions.addAll(RelOptUtil.conjunctions(RexUtil.shift(join.getCondition(), start)));
    } else {
      tables.add(apply(rel));
      starts.add(start);
    }
  }

  private RelNode rebuild(RelNode original) {
    RelBuilder builder = RelFactories.LOGICAL_BUILDER.create(original.getCluster(), null);
    int[] places = new int[original.getRowType().getFieldCount()];
    int width = 0;
    List<List<Integer>> groups = groups();
    for (int group = 0; group < groups.size(); group++) {
      for (int nth = 0; nth < groups.get(group).size(); nth++) {
        int table = groups.get(group).get(nth);
        builder.push(tables.get(table));
        for (int field = 0; field < tables.get(table).getRowType().getFieldCount(); field++) {
          places[starts.get(table) + field] = width++;
        }
        if (nth > 0) {
          builder.join(JoinRelType.INNER, builder.literal(true));
        }
      }
      if (group > 0) {
        builder.join(JoinRelType.INNER, builder.literal(true));
      }
    }
    Permutation moved = new Permutation(places);
    return builder
        .filter(RexUtil.apply(moved, conditions))
        .project(
            Arrays.stream(places).mapToObj(builder::field).toList(),
            original.getRowType().getFieldNames())
        .build();
  }

  /** The streamed table, and then the groups of tables that are joined up before it meets them. */
  private List<List<Integer>> groups() {
    List<BitSet> neighbours = neighbours();
    long[] rows = tables.stream().mapToLong(JoinOrder::rowsOf).toArray();
    List<Integer> waiting = new ArrayList<>(IntStream.range(0, rows.length).boxed().toList());
    Integer largest =
        Collections.max(
            waiting,
            Comparator.comparingLong(table -> Math.max(Thresholds.JOIN_SWAP_ROWS, rows[table])));
    List<List<Integer>> groups = new ArrayList<>(List.of(List.of(largest)));
    BitSet placed = new BitSet();
    placed.set(largest);
    waiting.remove(largest);
    while (!waiting.isEmpty()) {
      Integer next =
          waiting.stream()
              .filter(table -> neighbours.get(table).intersects(placed))
              .findFirst()
              .orElse(waiting.get(0));
      List<Integer> linked = neighbours.get(next).stream().filter(placed::get).boxed().toList();
      List<Integer> home =
          groups.stream()
              .skip(1)
              .filter(
                  group ->
                      !linked.isEmpty()
                          && group.containsAll(linked)
                          && rows[next] <= rows[group.get(0)])
              .findFirst()
              .orElse(null);
      if (home == null) {
        home = new ArrayList<>();
        groups.add(home);
      }
      home.add(next);
      placed.set(next);
      waiting.remove(next);
    }
    return groups;
  }

  /** For each table, those with which an equality links it. */
  private List<BitSet> neighbours() {
    List<BitSet> neighbours = Stream.generate(BitSet::new).limit(tables.size()).toList();
    for (RexNode condition : conditions) {
      int[] linked =
          Arrays.stream(RelOptUtil.InputFinder.bits(condition).toArray())
              .map(this::tableOf)
              .distinct()
              .toArray();
      if (condition.isA(SqlKind.EQUALS) && linked.length == 2) {
        neighbours.get(linked[0]).set(linked[1]);
        neighbours.get(linked[1]).set(linked[0]);
      }
    }
    return neighbours;
  }

  /** Roughly: a join is taken to give as many rows as its larger input. */
  public static long rowsOf(RelNode rel) {
    if (rel instanceof TableScan scan) {
      TableType table = scan.getTable().unwrap(TableType.class);
      return table == null ? 0 : table.estimatedRows;
    }
    long rows = rel.getInputs().stream().mapToLong(JoinOrder::rowsOf).max().orElse(0);
    return rel instanceof LogicalAggregate groups
        ? (groups.getGroupCount() == 0 ? 1 : rows / 4)
        : rows;
  }

  private int tableOf(int field) {
    return (int) starts.stream().filter(start -> start <= field).count() - 1;
  }
}
