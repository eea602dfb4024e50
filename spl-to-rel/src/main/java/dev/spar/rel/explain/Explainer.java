package dev.spar.rel.explain;

import dev.spar.core.error.Location;
import dev.spar.core.exec.Operator;
import dev.spar.core.expr.Context;
import dev.spar.core.plan.Plan;
import dev.spar.core.plan.Planner;
import dev.spar.rel.algebra.Kind;
import dev.spar.rel.algebra.OrderedRel;
import dev.spar.rel.liveness.PlanFields;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A planner that remembers the first run of each chain, to show it afterwards. */
public final class Explainer implements Planner {
  private static final class Chain {
    final Plan written;
    final Plan optimised;
    long runs;

    Chain(Plan written, Plan optimised) {
      this.written = written;
      this.optimised = optimised;
    }
  }

  private final Planner planner;
  private final boolean analyze;
  private final Map<List<Location>, Chain> chains = new LinkedHashMap<>();
  private final IdentityHashMap<Plan, Meter> meters = new IdentityHashMap<>();

  /**
   * @param analyze whether to measure the operators too
   */
  public Explainer(Planner planner, boolean analyze) {
    this.planner = planner;
    this.analyze = analyze;
  }

  @Override
  public Plan optimise(Plan plan, Context context, boolean atOnce) {
    Plan optimised = planner.optimise(plan, context, atOnce);
    remember(plan, optimised);
    return optimised;
  }

  private synchronized void remember(Plan plan, Plan optimised) {
    List<Location> places = nodes(plan).map(Plan::location).toList();
    Chain chain = chains.computeIfAbsent(places, absent -> new Chain(plan, optimised));
    if (chain.runs++ == 0 && analyze) {
      nodes(optimised).forEach(node -> meters.put(node, new Meter()));
    }
  }

  @Override
  public synchronized Operator observe(Plan node, Operator operator) {
    Meter meter = meters.get(node);
    return meter == null ? operator : meter.watch(operator);
  }

  /** Each chain as it was written and as it ran. */
  public synchronized String text() {
    StringBuilder text = new StringBuilder();
    int number = 0;
    for (Chain chain : chains.values()) {
      List<String> cells =
          nodes(chain.written)
              .map(node -> node.location().cell())
              .filter(cell -> !cell.isEmpty())
              .distinct()
              .toList();
      text.append(number++ == 0 ? "" : "\n").append("Plan ").append(number);
      text.append(cells.isEmpty() ? "" : cells.size() == 1 ? ", cell " : ", cells ")
          .append(String.join(", ", cells));
      text.append(chain.runs == 1 ? "" : " (the first of " + chain.runs + " runs)");
      text.append("\n  As written:\n");
      append(text, chain.written, 2, false);
      text.append("  Optimised by Calcite:\n");
      append(text, chain.optimised, 2, analyze);
    }
    return number == 0 ? "The script ran no plan.\n" : text.toString();
  }

  private void append(StringBuilder text, Plan node, int depth, boolean measured) {
    Kind kind = Kind.of(node);
    if (kind == Kind.STORE) {
      append(text, node.inputs().get(0), depth, measured);
      return;
    }
    String indent = "  ".repeat(depth);
    text.append(indent).append(kind.title()).append(' ').append(OrderedRel.describe(node));
    List<String> fields = kind == Kind.SCAN ? PlanFields.of(node) : List.of();
    text.append(fields.isEmpty() ? "" : ", fields " + String.join(", ", fields));
    text.append(node.location().cell().isEmpty() ? "" : "  [" + node.location().cell() + "]");
    text.append(measured ? "  " + meters.get(node) : "").append('\n');
    if (measured) {
      node.expressions().stream()
          .flatMap(each -> each.slowParts().stream())
          .distinct()
          .forEach(
              why -> text.append(indent).append("  ! a row at a time: ").append(why).append('\n'));
    }
    node.inputs().forEach(input -> append(text, input, depth + 1, measured));
  }

  /** Inputs first. */
  private static Stream<Plan> nodes(Plan plan) {
    return Stream.concat(plan.inputs().stream().flatMap(Explainer::nodes), Stream.of(plan));
  }
}
