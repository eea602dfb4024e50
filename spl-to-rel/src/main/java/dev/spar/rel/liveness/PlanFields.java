package dev.spar.rel.liveness;

import dev.spar.core.data.Shape;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Traits;
import dev.spar.core.group.Groups;
import dev.spar.core.join.DynamicFilter;
import dev.spar.core.join.DynamicFilterSource;
import dev.spar.core.join.HashJoin;
import dev.spar.core.join.Lookup;
import dev.spar.core.join.LookupJoin;
import dev.spar.core.join.MergeJoin;
import dev.spar.core.join.SpillingJoin;
import dev.spar.core.join.Switch;
import dev.spar.core.join.TableJoin;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.sort.OrderedMerge;
import dev.spar.core.sort.Sort;
import dev.spar.core.sort.TopN;
import dev.spar.core.step.Combination;
import dev.spar.core.step.Prefilter;
import dev.spar.core.step.Project;
import dev.spar.core.step.ProjectEach;
import dev.spar.core.step.Run;
import dev.spar.core.step.Select;
import dev.spar.core.step.Step;
import dev.spar.core.step.Take;
import dev.spar.core.step.Unnest;
import dev.spar.core.stream.Concatenation;
import dev.spar.core.stream.Surround;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The field names of a plan's members, where they are known before it runs. */
public final class PlanFields {
  private PlanFields() {}

  /** None unless every member is known to be a record of just these fields. */
  public static List<String> of(Plan plan) {
    if (plan instanceof Plan.Apply apply) {
      return of(apply.step(), apply.input());
    } else if (plan instanceof Plan.Combine combine) {
      return of(combine.combination(), combine.inputs());
    }
    try {
      return ((Plan.Scan) plan).source().fields();
    } catch (SplException raisedByTheScan) {
      return List.of();
    }
  }

  private static List<String> of(Step step, Plan input) {
    if (step instanceof Select
        || step instanceof Prefilter
        || step instanceof DynamicFilter
        || step instanceof DynamicFilterSource
        || step instanceof Take
        || step instanceof Sort
        || step instanceof TopN
        || step instanceof Switch
        || step instanceof ScriptReaders
        || step instanceof Surround
        || step instanceof Run
        || (step instanceof Lookup lookup && lookup.onlyFilters())) {
      return of(input);
    } else if (step.traits().has(Traits.Flag.NUMBERED_FIELD)) {
      return List.of();
    } else if (step instanceof Project project) {
      return project.derives()
          ? extended(input, project.copied(), project.fields())
          : NamedExpr.names(project.fields(), null);
    } else if (step instanceof ProjectEach each && input instanceof Plan.Apply groups) {
      return of(each.project(), groups.input());
    } else if (step instanceof Lookup lookup && lookup.original() == null) {
      List<NamedExpr> added =
          lookup.sections().stream().flatMap(section -> section.fields().stream()).toList();
      return extended(input, lookup.copied(), added).stream().distinct().toList();
    } else if (step instanceof Unnest unnest) {
      return NamedExpr.names(unnest.fields(), null);
    } else if (step instanceof Groups groups) {
      List<String> names =
          groups.layout().omitsKeys()
              ? new ArrayList<>()
              : NamedExpr.names(groups.by().fields(), null);
      groups.values().forEach(value -> names.add(value.fieldName()));
      return names;
    }
    return List.of();
  }

  private static List<String> extended(
      Plan input, @Nullable Set<String> copied, List<NamedExpr> added) {
    List<String> own = of(input);
    if (own.isEmpty()) {
      return own;
    }
    List<String> names = new ArrayList<>(Shape.of(own).only(copied).names());
    added.forEach(field -> names.add(field.nameIn(null, names.size())));
    return names;
  }

  private static List<String> of(Combination combination, List<Plan> inputs) {
    if (combination instanceof SpillingJoin spilling) {
      return of(spilling.join(), inputs);
    } else if (combination instanceof LookupJoin join) {
      return of(join.step(), inputs.get(0));
    } else if (combination instanceof TableJoin join) {
      return Stream.concat(join.streamed().names().stream(), join.indexed().names().stream())
          .toList();
    } else if (combination instanceof HashJoin join) {
      return makesRecords(join.kind()) ? join.names() : of(inputs.get(0));
    } else if (combination instanceof MergeJoin join) {
      return makesRecords(join.kind())
          ? join.sides().stream().map(MergeJoin.Side::name).toList()
          : of(inputs.get(0));
    }
    return mixes(combination) && areAlike(inputs) ? of(inputs.get(0)) : List.of();
  }

  private static boolean makesRecords(MergeJoin.Kind kind) {
    return kind != MergeJoin.Kind.MATCHED && kind != MergeJoin.Kind.UNMATCHED;
  }

  /** Whether the members of all its inputs come out in one stream. */
  static boolean mixes(Combination combination) {
    return combination instanceof Concatenation || combination instanceof OrderedMerge;
  }

  static boolean areAlike(List<Plan> plans) {
    List<List<String>> kinds = plans.stream().map(PlanFields::of).distinct().toList();
    return kinds.size() == 1 && !kinds.get(0).isEmpty();
  }
}
