package dev.spar.core.join;

import dev.spar.core.data.Seq;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.source.Retyped;
import dev.spar.core.step.Combination;
import dev.spar.core.step.Step;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Switch} or a {@link Lookup} whose dimensions are inputs of the plan, so that they can be
 * pruned and filtered. The first input is the stream, and the others take the places of the step's
 * dimensions, in order.
 */
public record LookupJoin(Step step) implements Combination {
  /** The dimensions of a step; none unless it is a lookup that has them all in memory. */
  public static List<TableDimension> dimensionsOf(Step step) {
    List<@Nullable Dimension> all = new ArrayList<>();
    if (step instanceof Switch switching) {
      switching.links().forEach(link -> all.add(link.dimension()));
    } else if (step instanceof Lookup lookup) {
      lookup.sections().forEach(section -> all.add(section.dimension()));
    }
    return all.stream().allMatch(TableDimension.class::isInstance)
        ? all.stream().map(TableDimension.class::cast).toList()
        : List.of();
  }

  /** The same work with the step's dimensions as inputs; the node itself if it has none. */
  public static Plan of(Plan.Apply node) {
    List<Plan> inputs = new ArrayList<>(node.inputs());
    dimensionsOf(node.step()).forEach(dimension -> inputs.add(Plan.of(dimension.members())));
    return inputs.size() == 1 || !node.step().isPure()
        ? node
        : new Plan.Combine(inputs, new LookupJoin(node.step()), node.location(), node.estimate());
  }

  /** A step for each dimension, which in turn do the same to a stream; none if they might not. */
  public List<Step> oneByOne() {
    List<Step> steps = new ArrayList<>();
    if (keep() == Keep.UNMATCHED || step.traits().has(Traits.Flag.NUMBERED_FIELD)) {
      return steps;
    } else if (step instanceof Switch all) {
      all.links()
          .forEach(
              link ->
                  steps.add(new Switch(List.of(link), all.keep(), all.invents(), all.copies())));
      return steps;
    }
    Lookup all = (Lookup) step;
    for (Lookup.Section section : all.sections()) {
      // Without fields it would make no table, and one without a value is named by its place.
      if (all.original() != null
          || section.fields().isEmpty()
          || section.fields().stream().anyMatch(field -> field.value() == null)) {
        return List.of();
      }
      steps.add(new Lookup(List.of(section), all.keep(), null, null));
    }
    return steps;
  }

  public Keep keep() {
    return step instanceof Switch switching ? switching.keep() : ((Lookup) step).keep();
  }

  /** What the members of an input after the first are matched on; none for their key. */
  public List<MemberExpr> keysOf(int input) {
    return dimensionsOf(step).get(input - 1).keys();
  }

  /** The fields that the lookup in an input after the first replaces or adds. */
  public List<String> fieldsSetBy(int input) {
    return step instanceof Switch switching
        ? List.of(switching.links().get(input - 1).field().name())
        : NamedExpr.names(((Lookup) step).sections().get(input - 1).fields(), null);
  }

  @Override
  public Operator open(List<Operator> inputs, Execution run) {
    return Operators.deferred(inputs, () -> start(inputs, run));
  }

  private Operator start(List<Operator> inputs, Execution run) {
    List<Seq> dimensions = new ArrayList<>();
    try {
      inputs
          .subList(1, inputs.size())
          .forEach(input -> dimensions.add(RowNumbers.held(input, run)));
    } catch (SplException failure) {
      // A call on null does not evaluate its arguments.
      if (failure instanceof Retyped || !isNull(inputs.get(0), run)) {
        throw failure;
      }
      return Operators.scan(null, 1);
    }
    return with(dimensions).open(inputs.get(0), run);
  }

  private static boolean isNull(Operator stream, Execution run) {
    try (Pull<Batch> batches = run.read(stream)) {
      return batches.next() == null;
    }
  }

  /** The step with these members in its dimensions. */
  Step with(List<Seq> members) {
    Iterator<Seq> next = members.iterator();
    Iterator<TableDimension> dimensions =
        dimensionsOf(step).stream()
            .map(empty -> new TableDimension(next.next(), empty.keys(), empty.caller()))
            .toList()
            .iterator();
    if (step instanceof Switch switching) {
      List<Switch.Link> links = new ArrayList<>();
      for (Switch.Link link : switching.links()) {
        links.add(new Switch.Link(link.field(), link.time(), dimensions.next()));
      }
      return new Switch(links, switching.keep(), switching.invents(), switching.copies());
    }
    Lookup lookup = (Lookup) step;
    List<Lookup.Section> sections = new ArrayList<>();
    for (Lookup.Section section : lookup.sections()) {
      sections.add(new Lookup.Section(section.keys(), dimensions.next(), section.fields()));
    }
    return new Lookup(sections, lookup.keep(), lookup.original(), lookup.copied());
  }

  @Override
  public Step.Origin origin() {
    return step.origin();
  }

  @Override
  public List<MemberExpr> expressions() {
    return step.expressions();
  }

  @Override
  public String toString() {
    return step.toString();
  }
}
