package dev.spar.rel.liveness;

import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.data.Shape;
import dev.spar.core.expr.Context;
import dev.spar.core.group.Groups;
import dev.spar.core.group.SpillingGroups;
import dev.spar.core.join.DynamicFilter;
import dev.spar.core.join.HashJoin;
import dev.spar.core.join.Lookup;
import dev.spar.core.join.LookupJoin;
import dev.spar.core.join.MergeJoin;
import dev.spar.core.join.SpillingJoin;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.sort.Sort;
import dev.spar.core.source.FilteredSource;
import dev.spar.core.source.SequenceSource;
import dev.spar.core.source.Source;
import dev.spar.core.step.Combination;
import dev.spar.core.step.Prefilter;
import dev.spar.core.step.Project;
import dev.spar.core.step.ProjectEach;
import dev.spar.core.step.Select;
import dev.spar.core.step.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Leaves out of scans, copies and new records the fields that nothing can read, and lets a scan
 * leave them undecoded in rows that a filter drops.
 *
 * <p>Safe because a field that no later code mentions takes no part in resolving any name, and
 * {@link LiveFields} gives up wherever a record could be seen whole or its fields counted. It works
 * from the top down, so that a field that goes takes with it those that only it read.
 */
public final class FieldPruning {
  /** The node that consumes a stream, as its input of that number, and what consumes that. */
  private record Above(Plan node, int input, @Nullable Above next) {}

  /** Few rows are wider than this, with their share of an index. */
  private static final int WIDE_ROW_BYTES = 1000;

  private final Plan root;
  private final Context context;

  private FieldPruning(Plan root, Context context) {
    this.root = root;
    this.context = context;
  }

  public static Plan of(Plan plan, Context context) {
    return new FieldPruning(plan, context).pruned(plan, null);
  }

  /** Only one dimension of a lookup can spill, so several large ones get a lookup each. */
  public static Plan withLargeLookupsApart(Plan.Combine node, Context context) {
    List<Plan> inputs = node.inputs();
    List<Step> steps =
        node.combination() instanceof LookupJoin join
                && inputs.stream().skip(1).filter(each -> mayNotFit(each, context)).count() > 1
                && inputs.get(0).yieldsTemporaries()
                && ExprAnalysis.areMovable(node.expressions())
            ? join.oneByOne()
            : List.of();
    Plan chain = inputs.get(0);
    for (int i = 0; i < steps.size(); i++) {
      chain =
          new Plan.Combine(
              List.of(chain, inputs.get(i + 1)),
              new LookupJoin(steps.get(i)),
              node.location(),
              node.estimate());
    }
    return steps.isEmpty() ? node : chain;
  }

  private static boolean mayNotFit(Plan held, Context context) {
    return !held.isInMemory()
        && held.sourceRows() >= context.job().memory().limit() / WIDE_ROW_BYTES;
  }

  private Plan pruned(Plan plan, @Nullable Above above) {
    if (plan instanceof Plan.Apply apply) {
      if (above != null && isNeedlessCopy(apply, above)) {
        return pruned(apply.input(), above);
      }
      Plan.Apply node = apply.withStep(narrowed(apply, apply.step(), above));
      Plan input = pruned(apply.input(), new Above(node, 0, above));
      Plan filtered = input instanceof Plan.Scan scan ? withFilter(scan, node, above) : null;
      return filtered != null ? filtered : node.withInputs(List.of(input));
    } else if (plan instanceof Plan.Combine combine) {
      Plan node =
          combine.combination() instanceof LookupJoin join
              ? combine.withCombination(new LookupJoin(narrowed(plan, join.step(), above)))
              : combine.withCombination(copying(combine, above));
      List<Plan> inputs = new ArrayList<>();
      for (Plan input : combine.inputs()) {
        inputs.add(pruned(input, new Above(node, inputs.size(), above)));
      }
      // Records that meet in one stream must keep one structure.
      return PlanFields.mixes(combine.combination()) && !PlanFields.areAlike(inputs)
          ? plan
          : spilling((Plan.Combine) node.withInputs(inputs), (Plan.Combine) node, above);
    }
    Plan.Scan scan = (Plan.Scan) plan;
    Source source = scan.source();
    Set<String> needed =
        above == null || source instanceof SequenceSource ? null : needed(plan, above);
    return needed == null
        ? plan
        : scan.withSource(
            source.withFields(source.fields().stream().filter(needed::contains).toList()));
  }

  /**
   * A record that several rows share stays in memory when they spill. If only its fields are ever
   * read, a merge join gives each row a copy, which can go to disk.
   */
  private Combination copying(Plan.Combine node, @Nullable Above above) {
    boolean spills = false;
    for (Above each = above; each != null; each = each.next) {
      Step step = each.node instanceof Plan.Apply reader ? reader.step() : null;
      spills |=
          step instanceof SpillingGroups
              || (step instanceof Groups groups
                  && groups.aggregates().stream().anyMatch(Aggregate::readsMembers))
              || (step instanceof Sort sort && sort.spills());
    }
    if (!spills || !(node.combination() instanceof MergeJoin join)) {
      return node.combination();
    }
    for (int input = 0; input < node.inputs().size(); input++) {
      Above readers = new Above(node, input, above);
      if (!LiveFields.areOnlyRead(
          PlanFields.of(node.inputs().get(input)), context, reach -> follow(reach, readers))) {
        return join;
      }
    }
    return new MergeJoin(join.sides(), join.kind(), true);
  }

  /**
   * Lets the largest held input of a join go to disk, if it might have to and no one could tell its
   * records, or those of the stream, from copies.
   *
   * @param written the join before its inputs were pruned
   */
  private Plan spilling(Plan.Combine node, Plan.Combine written, @Nullable Above above) {
    boolean shapes =
        node.combination() instanceof LookupJoin
            || (node.combination() instanceof HashJoin join
                && node.inputs().size() == 2
                && join.kind() != MergeJoin.Kind.FULL
                && join.keys().get(0).size() == join.keys().get(1).size());
    int input =
        IntStream.range(1, node.inputs().size())
            .boxed()
            .filter(each -> !node.inputs().get(each).isInMemory())
            .max(Comparator.comparingLong(each -> node.inputs().get(each).sourceRows()))
            .orElse(0);
    if (!shapes || input == 0 || !mayNotFit(node.inputs().get(input), context)) {
      return node;
    }
    List<JoinKey> keys = JoinKey.of(written).stream().filter(key -> key.input() == input).toList();
    for (int side : new int[] {0, input}) {
      Plan rows = written.inputs().get(side);
      List<String> fields = PlanFields.of(rows);
      // A lookup gives each member of its stream at most once.
      boolean alone = side == 0 && node.combination() instanceof LookupJoin;
      if (keys.isEmpty()
          || !keys.get(0).dropsHeld()
          || fields.isEmpty()
          || Set.copyOf(fields).size() < fields.size()
          || !rows.yieldsTemporaries()
          || !(alone
              || LiveFields.areOnlyRead(
                  fields, context, reach -> follow(reach, new Above(written, side, above))))) {
        return node;
      }
    }
    return node.withCombination(
        new SpillingJoin(
            node.combination(),
            input,
            keys.stream().map(JoinKey::streamed).toList(),
            keys.stream().map(JoinKey::held).toList()));
  }

  /** A scan that runs a filter before it decodes the other fields; null if there is none. */
  private @Nullable Plan withFilter(Plan.Scan scan, Plan.Apply node, @Nullable Above above) {
    FilteredSource earlier =
        scan.source() instanceof FilteredSource filtered
            ? filtered
            : new FilteredSource(scan.source(), List.of(), null, true);
    Plan.Scan whole = scan.withSource(earlier.source());
    FilteredSource.Filter filter = earlier.source().canFilter() ? asFilter(node, whole) : null;
    if (filter == null) {
      return null;
    }
    Source source =
        new FilteredSource(
            earlier.source(),
            Stream.concat(earlier.filters().stream(), Stream.of(filter)).toList(),
            above == null ? null : needed(whole, above),
            earlier.givesTable() && !(node.step() instanceof Select));
    return new Plan.Scan(source, scan.location(), node.estimate());
  }

  private FilteredSource.@Nullable Filter asFilter(Plan.Apply node, Plan.Scan scan) {
    Step step = node.step();
    if (step instanceof DynamicFilter filter) {
      return PlanFields.of(scan).contains(filter.field()) ? filter : null;
    } else if (!(step instanceof Select || step instanceof Prefilter)
        || !step.isPure()
        || step.traits().isPositional()) {
      return null;
    }
    List<String> fields = PlanFields.of(scan);
    return ScanCondition.of(
        step,
        node.location(),
        test ->
            LiveFields.among(
                fields, context, reach -> new ExprFlow(reach).steps().follow(test, LoopNest.NONE)));
  }

  /** Whether it only picks fields of a file's selected rows, for a summary that reads no others. */
  private boolean isNeedlessCopy(Plan.Apply node, Above above) {
    if (!(node.step() instanceof Project project
        && !project.dropsNulls()
        && (!project.derives() || project.fields().isEmpty())
        && above.node instanceof Plan.Apply reader
        && reader.step() instanceof Groups
        && node.input() instanceof Plan.Apply selection
        && selection.step() instanceof Select
        && selection.input() instanceof Plan.Scan scan
        && !(scan.source() instanceof SequenceSource))) {
      return false;
    }
    List<String> stored = PlanFields.of(scan);
    if (stored.isEmpty() || !project.fields().stream().allMatch(field -> isCopy(field, stored))) {
      return false;
    }
    Set<String> read = LiveFields.among(stored, context, reach -> follow(reach, above));
    return read != null && PlanFields.of(node).containsAll(read);
  }

  private static boolean isCopy(NamedExpr field, List<String> stored) {
    MemberExpr value = field.value();
    int source = value == null ? -1 : value.fieldIn(Shape.of(stored));
    return source >= 0 && stored.get(source).equals(field.nameIn(null, 0));
  }

  private Step narrowed(Plan node, Step step, @Nullable Above above) {
    boolean makesRecords =
        step instanceof Project || step instanceof ProjectEach || step instanceof Lookup;
    Set<String> needed =
        above != null && makesRecords && step.isPure() ? needed(node, above) : null;
    if (needed == null) {
      return step;
    } else if (step instanceof Lookup lookup) {
      return new Lookup(lookup.sections(), lookup.keep(), lookup.original(), needed);
    } else if (step instanceof ProjectEach each) {
      return new ProjectEach(narrowed(each.project(), needed), each.written());
    }
    return narrowed((Project) step, needed);
  }

  private static Project narrowed(Project project, Set<String> neededAbove) {
    Set<String> needed = new HashSet<>(neededAbove);
    if (project.fields().stream()
        .anyMatch(field -> field.value() == null && field.name() == null)) {
      return project; // Such a field is named after its position.
    }
    List<NamedExpr> kept = project.fields();
    // A field may read another of the new record, so what is needed grows until it is stable.
    for (int known = -1; known < needed.size(); ) {
      known = needed.size();
      kept =
          project.fields().stream()
              .filter(field -> project.dropsNulls() || isNeeded(field, needed))
              .toList();
      needed.addAll(Loops.traitsOf(NamedExpr.values(kept)).names());
    }
    return new Project(
        kept, project.derives(), project.dropsNulls(), project.derives() ? neededAbove : null);
  }

  private static boolean isNeeded(NamedExpr field, Set<String> needed) {
    MemberExpr value = field.value();
    return needed.contains(field.nameIn(null, 0))
        || (value != null && !ExprAnalysis.isSkippable(value));
  }

  /** Those of a node's fields that are read, or null if that is all of them or cannot be told. */
  private @Nullable Set<String> needed(Plan node, Above above) {
    List<String> fields = PlanFields.of(node);
    if (!fields.isEmpty() && mayHaveLateFields(node)) {
      return LiveFields.amongSome(fields, context, reach -> follow(reach, above));
    }
    Set<String> needed =
        fields.isEmpty() ? null : LiveFields.among(fields, context, reach -> follow(reach, above));
    return needed == null || needed.containsAll(fields) ? null : needed;
  }

  private static boolean mayHaveLateFields(Plan plan) {
    return plan instanceof Plan.Scan scan
        ? scan.source().mayHaveLateFields()
        : plan.inputs().stream().anyMatch(FieldPruning::mayHaveLateFields);
  }

  private void follow(LiveFields reach, Above first) {
    StepFlow flow = new ExprFlow(reach).steps();
    for (Above above = first; above != null; above = above.next) {
      if (above.node instanceof Plan.Combine combine) {
        if (combine.combination() instanceof LookupJoin && above.input > 0) {
          // The stream's fields are in reach beside a dimension's, and are no misspelt names.
          defineFieldsOf(root, reach);
        }
        if (!flow.follow(combine.combination(), above.input)) {
          return;
        }
      } else if (!flow.follow(((Plan.Apply) above.node).step(), LoopNest.NONE)) {
        return;
      }
    }
    reach.expose(true);
  }

  private static void defineFieldsOf(Plan plan, LiveFields reach) {
    PlanFields.of(plan)
        .forEach(plan instanceof Plan.Scan ? name -> reach.define(name, false) : reach::produce);
    plan.inputs().forEach(input -> defineFieldsOf(input, reach));
  }
}
