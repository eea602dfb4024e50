package dev.spar.rel.physical;

import dev.spar.core.expr.Traits;
import dev.spar.core.group.Grouping;
import dev.spar.core.group.Groups;
import dev.spar.core.group.SpillingGroups;
import dev.spar.core.join.DynamicFilter;
import dev.spar.core.join.DynamicFilterSource;
import dev.spar.core.join.HashJoin;
import dev.spar.core.join.Lookup;
import dev.spar.core.join.LookupJoin;
import dev.spar.core.join.Switch;
import dev.spar.core.join.TableJoin;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.plan.Plans;
import dev.spar.core.step.Prefilter;
import dev.spar.core.step.Project;
import dev.spar.core.step.Select;
import dev.spar.core.step.Step;
import dev.spar.core.stream.Concatenation;
import dev.spar.core.tuning.Thresholds;
import dev.spar.rel.algebra.NodeKind;
import dev.spar.rel.liveness.ExprAnalysis;
import dev.spar.rel.liveness.JoinKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Lets the keys of one input of a join filter the other as early as possible: in its scan, below
 * its own joins and below its groupings. Usually the held input filters the stream; a stream that
 * is the smaller filters what is held. Safe because the join would drop those rows, all that they
 * pass on the way treats each row or group by itself, and no row changes its place.
 */
public final class DynamicFilters {

  /**
   * A filter on its way down.
   *
   * @param pays whether it has passed work that it spares
   * @param keepsEmpty whether an input that it empties must not become null
   * @param seesOrder whether the order of the rows can show in the result
   */
  private record Descent(
      DynamicFilterSource source,
      int key,
      boolean pays,
      boolean inGroups,
      boolean keepsEmpty,
      boolean seesOrder) {
    Descent sparingWork(boolean grouping) {
      return new Descent(source, key, true, inGroups || grouping, keepsEmpty, seesOrder);
    }
  }

  private DynamicFilters() {}

  public static Plan place(Plan plan) {
    Plan node = plan.withInputs(plan.inputs().stream().map(DynamicFilters::place).toList());
    if (!(node instanceof Plan.Combine join) || !plan.isPure()) {
      return node;
    }
    List<Plan> inputs = new ArrayList<>(join.inputs());
    Map<Integer, List<JoinKey>> byInput =
        JoinKey.of(join).stream()
            .collect(Collectors.groupingBy(JoinKey::input, TreeMap::new, Collectors.toList()));
    List<List<JoinKey>> reversed = new ArrayList<>();
    byInput.forEach(
        (input, keys) -> {
          Plan held = inputs.get(input);
          boolean streamIsSmall =
              rows(held) >= Math.max(Thresholds.PLANNED_ROWS, streamedRows(inputs, byInput, input));
          if (keys.get(0).dropsHeld()
              && streamIsSmall
              && Plans.isRepeatable(plan)
              && !held.isInMemory()) {
            reversed.add(keys);
          } else if (keys.get(0).dropsStreamed()
              && (rows(held) < Thresholds.PLANNED_ROWS || isSelective(held))) {
            boolean switches =
                join.combination() instanceof LookupJoin lookup && lookup.step() instanceof Switch;
            DynamicFilterSource source =
                new DynamicFilterSource(keys.stream().map(JoinKey::held).toList());
            connect(
                inputs,
                input,
                0,
                keys.stream().map(JoinKey::streamedField).toList(),
                key ->
                    new Descent(
                        source,
                        key,
                        false,
                        false,
                        switches,
                        !(join.combination() instanceof TableJoin)));
          }
        });
    // These come last, so that the stream is noted after the other inputs have filtered it.
    for (List<JoinKey> keys : reversed) {
      int input = keys.get(0).input();
      DynamicFilterSource source =
          new DynamicFilterSource(keys.stream().map(JoinKey::streamed).toList());
      connect(
          inputs,
          0,
          input,
          keys.stream().map(key -> JoinKey.fieldOf(key.held(), inputs.get(input))).toList(),
          key ->
              new Descent(source, key, true, false, false, join.combination() instanceof HashJoin));
    }
    return join.withInputs(inputs);
  }

  /** The rows of the stream, once the join's other inputs have filtered it. */
  private static double streamedRows(
      List<Plan> inputs, Map<Integer, List<JoinKey>> keys, int held) {
    double rows = rows(inputs.get(0));
    for (int other : keys.keySet()) {
      Plan table = inputs.get(other);
      while (!table.inputs().isEmpty()) {
        table = table.inputs().get(0);
      }
      if (other != held
          && Objects.requireNonNull(keys.get(other)).get(0).dropsStreamed()
          && rows(inputs.get(other)) < Thresholds.PLANNED_ROWS) {
        rows *= Math.min(1, rows(inputs.get(other)) / Math.max(1, rows(table)));
      }
    }
    return rows;
  }

  private static void connect(
      List<Plan> inputs,
      int from,
      int to,
      List<@Nullable String> fields,
      IntFunction<Descent> filters) {
    Plan before = inputs.get(to);
    for (int key = 0; key < fields.size(); key++) {
      inputs.set(to, filtered(inputs.get(to), fields.get(key), filters.apply(key)));
    }
    if (inputs.get(to) != before) {
      Plan noted = inputs.get(from);
      inputs.set(
          from,
          noted.then(filters.apply(0).source, noted.location()).withEstimate(noted.estimate()));
    }
  }

  private static double rows(Plan plan) {
    if (plan.estimate() != Plan.NO_ESTIMATE) {
      return plan.estimate();
    }
    return plan.inputs().isEmpty() ? (double) plan.sourceRows() : rows(plan.inputs().get(0));
  }

  /** Whether it may lack many of the keys that its tables have. */
  private static boolean isSelective(Plan plan) {
    NodeKind kind = NodeKind.of(plan);
    return kind == NodeKind.FILTER
        || kind == NodeKind.TOP
        || kind == NodeKind.LIMIT
        || plan.inputs().stream().anyMatch(DynamicFilters::isSelective);
  }

  /** The very same plan if the filter would not pay. */
  private static Plan filtered(Plan plan, @Nullable String field, Descent filter) {
    if (field == null) {
      return plan;
    }
    Plan lower = ExprAnalysis.areMovable(plan.expressions()) ? past(plan, field, filter) : plan;
    boolean here = filter.pays || (plan instanceof Plan.Scan scan && scan.source().canFilter());
    return lower != plan || !here
        ? lower
        : plan.then(
                new DynamicFilter(field, filter.source, filter.key, !filter.inGroups),
                plan.location())
            .withEstimate(plan.estimate());
  }

  /** The node with the filter in its inputs; the very same if it cannot pass. */
  private static Plan past(Plan plan, String field, Descent filter) {
    List<Plan> inputs = new ArrayList<>(plan.inputs());
    if (plan instanceof Plan.Apply apply) {
      Step step =
          apply.step() instanceof SpillingGroups spilling ? spilling.groups() : apply.step();
      boolean spares = step instanceof Groups || step instanceof DynamicFilterSource;
      inputs.set(
          0,
          filtered(
              apply.input(),
              sourceOf(field, step, apply.input(), filter),
              spares ? filter.sparingWork(step instanceof Groups) : filter));
    } else if (plan instanceof Plan.Combine combine) {
      for (int input = 0; input < inputs.size(); input++) {
        inputs.set(
            input,
            filtered(
                inputs.get(input),
                sourceOf(field, combine, input, filter),
                combine.combination() instanceof Concatenation
                    ? filter
                    : filter.sparingWork(false)));
      }
    }
    return IntStream.range(0, inputs.size()).allMatch(i -> inputs.get(i) == plan.inputs().get(i))
        ? plan
        : plan.withInputs(inputs);
  }

  /** The field of a step's input on which to filter in place of one of its output, or null. */
  private static @Nullable String sourceOf(String field, Step step, Plan input, Descent filter) {
    if (step instanceof Select
        || step instanceof DynamicFilter
        || step instanceof DynamicFilterSource
        || (step instanceof Prefilter early && early.sortKeys().isEmpty())) {
      return field;
    } else if (filter.keepsEmpty || step.traits().has(Traits.Flag.NUMBERED_FIELD)) {
      return null;
    } else if (step instanceof Project project) {
      return project.derives() && !NamedExpr.names(project.fields(), null).contains(field)
          ? field
          : sourceOf(field, project.fields(), input);
    }
    // Another key might lose its only strings, and would then no longer sort as text.
    return step instanceof Groups groups
            && !groups.layout().omitsKeys()
            && (groups.by().kind() == Grouping.Kind.SORTED
                || groups.by().kind() == Grouping.Kind.FIRST_SEEN)
            && (!filter.seesOrder || groups.by().fields().size() == 1)
        ? sourceOf(field, groups.by().fields(), input)
        : null;
  }

  private static @Nullable String sourceOf(String field, List<NamedExpr> made, Plan input) {
    int position = NamedExpr.names(made, null).indexOf(field);
    MemberExpr value = position < 0 ? null : made.get(position).value();
    return value == null ? null : JoinKey.fieldOf(value, input);
  }

  private static @Nullable String sourceOf(
      String field, Plan.Combine node, int input, Descent filter) {
    if (node.combination() instanceof TableJoin join) {
      return sourceOf(field, join, node.inputs(), input);
    } else if (node.combination() instanceof LookupJoin join) {
      boolean kept =
          IntStream.range(1, node.inputs().size())
                  .noneMatch(each -> join.fieldsSetBy(each).contains(field))
              && !join.step().traits().has(Traits.Flag.NUMBERED_FIELD)
              && !(join.step() instanceof Lookup lookup
                  && (filter.keepsEmpty || lookup.original() != null));
      return input == 0 && kept ? field : null;
    }
    return node.combination() instanceof Concatenation ? field : null;
  }

  /** A side that an outer join pads with nulls must keep its rows. Equal keys share the filter. */
  private static @Nullable String sourceOf(
      String field, TableJoin join, List<Plan> inputs, int input) {
    int side = join.streamed().names().contains(field) ? 0 : 1;
    TableJoin.Side own = side == 0 ? join.streamed() : join.indexed();
    TableJoin.Kind padding = side == 0 ? TableJoin.Kind.RIGHT : TableJoin.Kind.LEFT;
    if (!own.names().contains(field)
        || join.kind() == padding
        || join.kind() == TableJoin.Kind.FULL) {
      return null;
    }
    String source = own.fields().name(own.names().indexOf(field));
    if (input == side) {
      return source;
    }
    for (TableJoin.Key key : join.keys()) {
      // Under an outer or anti join, a row that slips through the one filter must still find its
      // match.
      boolean inner = join.kind() == TableJoin.Kind.INNER || join.kind() == TableJoin.Kind.SEMI;
      if (inner
          && source.equals(
              JoinKey.fieldOf(side == 0 ? key.streamed() : key.indexed(), inputs.get(side)))) {
        return JoinKey.fieldOf(side == 0 ? key.indexed() : key.streamed(), inputs.get(input));
      }
    }
    return null;
  }
}
