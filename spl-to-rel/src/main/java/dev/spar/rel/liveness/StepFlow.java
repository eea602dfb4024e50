package dev.spar.rel.liveness;

import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.aggregate.AggregateExpr;
import dev.spar.core.aggregate.Avg;
import dev.spar.core.aggregate.Count;
import dev.spar.core.aggregate.CountDistinct;
import dev.spar.core.aggregate.ExtremeMember;
import dev.spar.core.aggregate.First;
import dev.spar.core.aggregate.IterateAggregate;
import dev.spar.core.aggregate.Max;
import dev.spar.core.aggregate.Median;
import dev.spar.core.aggregate.Min;
import dev.spar.core.aggregate.Mode;
import dev.spar.core.aggregate.Sum;
import dev.spar.core.aggregate.TopAggregate;
import dev.spar.core.aggregate.Variance;
import dev.spar.core.expr.Name;
import dev.spar.core.group.Align;
import dev.spar.core.group.Distinct;
import dev.spar.core.group.FirstDistinct;
import dev.spar.core.group.Group;
import dev.spar.core.group.GroupTable;
import dev.spar.core.group.Groups;
import dev.spar.core.group.Length;
import dev.spar.core.group.NamedAggregate;
import dev.spar.core.group.SpillingGroups;
import dev.spar.core.group.Total;
import dev.spar.core.group.Totals;
import dev.spar.core.join.DynamicFilter;
import dev.spar.core.join.DynamicFilterSource;
import dev.spar.core.join.HashJoin;
import dev.spar.core.join.Lookup;
import dev.spar.core.join.LookupJoin;
import dev.spar.core.join.MergeJoin;
import dev.spar.core.join.Switch;
import dev.spar.core.join.TableJoin;
import dev.spar.core.loop.FieldName;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.sort.GroupTopNFilter;
import dev.spar.core.sort.OrderedMerge;
import dev.spar.core.sort.Sort;
import dev.spar.core.sort.Top;
import dev.spar.core.sort.TopN;
import dev.spar.core.step.Combination;
import dev.spar.core.step.Evaluate;
import dev.spar.core.step.FirstMatch;
import dev.spar.core.step.Flatten;
import dev.spar.core.step.Prefilter;
import dev.spar.core.step.Project;
import dev.spar.core.step.ProjectEach;
import dev.spar.core.step.Run;
import dev.spar.core.step.Select;
import dev.spar.core.step.Step;
import dev.spar.core.step.Take;
import dev.spar.core.step.Unnest;
import dev.spar.core.stream.Channel;
import dev.spar.core.stream.Concatenation;
import dev.spar.core.stream.Outlet;
import dev.spar.core.stream.Surround;
import dev.spar.core.stream.Tap;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Follows marked members through steps and combinations. */
final class StepFlow {
  /** Their results are made of their arguments' values alone. */
  private static final Set<Class<?>> OF_VALUES =
      Set.of(
          Sum.class,
          Avg.class,
          Min.class,
          Max.class,
          CountDistinct.class,
          Median.class,
          Mode.class,
          IterateAggregate.class,
          Variance.class);

  private final LiveFields reach;
  private final ExprFlow values;

  StepFlow(LiveFields reach, ExprFlow values) {
    this.reach = reach;
    this.values = values;
  }

  /** Whether the output of a step on marked members may be marked. */
  boolean follow(Step step, LoopNest outer) {
    LoopNest nest = outer.enter(true);
    if (step instanceof ScriptReaders stored) {
      stored.readers().accept(reach);
      return false;
    } else if (step instanceof Select || step instanceof FirstMatch || step instanceof Run) {
      follow(step.expressions().get(0), nest);
      return true;
    } else if (step instanceof Prefilter early) {
      prefilter(early, nest);
      return true;
    } else if (step instanceof DynamicFilter filter) {
      reach.read(filter.field(), false);
      return true;
    } else if (step instanceof DynamicFilterSource) {
      step.expressions().forEach(key -> follow(key, nest));
      return true;
    } else if (step instanceof Take || step instanceof Surround || step instanceof Length) {
      return !(step instanceof Length);
    } else if (step instanceof Evaluate || step instanceof Flatten) {
      return follow(step.expressions().get(0), nest);
    } else if (step instanceof Project project) {
      return define(project.fields(), nest) || project.derives();
    } else if (step instanceof ProjectEach each) {
      return follow(each.written(), outer); // Some batches take it as written, with every field.
    } else if (step instanceof Unnest unnest) {
      return define(unnest.fields(), nest.enter(follow(unnest.items(), nest)));
    } else if (step instanceof Sort
        || step instanceof TopN
        || step instanceof GroupTopNFilter
        || step instanceof Align
        || step instanceof Group) {
      compare(step.expressions(), nest);
      return true;
    } else if (step instanceof Top top) {
      compare(step.expressions(), nest);
      return top.gives() == Top.Gives.MEMBERS;
    } else if (step instanceof Distinct || step instanceof FirstDistinct) {
      compare(step.expressions(), nest);
      return false;
    } else if (step instanceof Switch switching) {
      reach.needIdentity(!switching.copies());
      switching.links().forEach(this::link);
      return true;
    } else if (step instanceof Lookup lookup) {
      lookup(lookup, nest);
      return true;
    } else if (step instanceof Tap tap) {
      tap.expressions().forEach(choice -> follow(choice, nest));
      tap.outlets().forEach(outlet -> reach.expose(keepsMembers(outlet)));
      return true;
    }
    return summary(step, nest);
  }

  /** Whether marked members may get beyond a channel's steps, or out of sight. */
  private boolean keepsMembers(Outlet outlet) {
    List<Step> steps = outlet instanceof Channel channel ? channel.stepsToResult() : List.of();
    if (!steps.stream().allMatch(Step::isPure)) {
      return true;
    }
    for (Step step : steps) {
      if (!follow(step, LoopNest.NONE)) {
        return false;
      }
    }
    return true;
  }

  private boolean summary(Step step, LoopNest nest) {
    if (step instanceof GroupTable table) {
      reach.expose(define(table.by().fields(), nest));
      return define(table.values(), nest);
    } else if (step instanceof Groups groups) {
      reach.expose(define(groups.by().fields(), nest));
      return aggregates(groups.values(), nest);
    } else if (step instanceof SpillingGroups spilling) {
      return summary(spilling.groups(), nest);
    } else if (step instanceof Totals totals) {
      return aggregates(totals.values(), nest);
    } else if (step instanceof Total total) {
      return aggregate(total.aggregate(), nest);
    }
    reach.expose(true);
    return false;
  }

  /** Whether the output of a combination may be marked, given marked members in one input. */
  boolean follow(Combination combination, int input) {
    LoopNest nest = LoopNest.NONE.enter(true);
    if (combination instanceof LookupJoin join) {
      return input == 0 ? follow(join.step(), LoopNest.NONE) : dimension(join, input, nest);
    } else if (combination instanceof TableJoin join) {
      join.keys()
          .forEach(key -> reach.expose(follow(input == 0 ? key.streamed() : key.indexed(), nest)));
      // Whatever else it computes, it computes on copies of these fields.
      (input == 0 ? join.streamed() : join.indexed())
          .fields()
          .names()
          .forEach(name -> reach.expose(reach.read(name, true)));
      return false;
    } else if (combination instanceof HashJoin join) {
      compare(join.keys().get(input), nest);
      if (join.origin() == Step.Origin.INPUT) {
        return input == 0;
      }
      join.names().forEach(name -> reach.define(name, false));
      reach.define(join.names().get(input), true);
    } else if (combination instanceof MergeJoin join) {
      reach.expose(join.sides().stream().anyMatch(side -> side.keys().isEmpty()));
      compare(join.sides().get(input).keys(), nest);
      join.sides().forEach(side -> reach.define(side.name(), false));
      reach.define(join.sides().get(input).name(), true);
    } else if (combination instanceof OrderedMerge) {
      compare(combination.expressions(), nest);
    } else {
      reach.expose(!(combination instanceof Concatenation));
    }
    return true;
  }

  private boolean dimension(LookupJoin join, int input, LoopNest nest) {
    List<MemberExpr> keys = join.keysOf(input);
    if (join.step() instanceof Switch switching) {
      FieldName field = switching.links().get(input - 1).field();
      // A key often has the name of the field that is switched, but is not that field.
      if (keys.size() == 1
          && reach.isOwnField(field.name())
          && ExprAnalysis.fieldOf(keys.get(0), List.of(field.name())) != null) {
        reach.read(field.name(), true);
      } else {
        compare(keys, nest);
      }
      reach.expose(field.number() > 0);
      return reach.define(field.name(), true);
    }
    compare(keys, nest);
    List<Lookup.Section> sections = ((Lookup) join.step()).sections();
    boolean marked = define(sections.get(input - 1).fields(), nest);
    reach.expose(marked && input < sections.size());
    return marked;
  }

  private void prefilter(Prefilter early, LoopNest nest) {
    for (Map<String, String> view : early.views()) {
      view.forEach(
          (name, field) ->
              reach.define(name, field.equals(Prefilter.MEMBER) || reach.read(field, false)));
    }
    early.expressions().forEach(value -> follow(value, nest));
  }

  private boolean follow(MemberExpr value, LoopNest nest) {
    return values.follow(value.expr(), nest);
  }

  /** Records compare by their keys or all their fields, and without keys the members compare. */
  private void compare(List<MemberExpr> keys, LoopNest nest) {
    reach.expose(keys.isEmpty());
    keys.forEach(key -> reach.expose(follow(key, nest)));
  }

  /** Whether any of the fields of a new record may be marked. */
  private boolean define(List<NamedExpr> fields, LoopNest nest) {
    boolean marked = false;
    for (int i = 0; i < fields.size(); i++) {
      NamedExpr field = fields.get(i);
      MemberExpr value = field.value();
      boolean own = value != null && follow(value, nest);
      // A field that only repeats a name does not show that there is such a name.
      if (own || value == null || field.name() != null || !(value.expr() instanceof Name)) {
        marked |= reach.define(field.nameIn(null, i), own);
      }
    }
    return marked;
  }

  private boolean aggregates(List<NamedAggregate> fields, LoopNest nest) {
    boolean marked = false;
    for (NamedAggregate field : fields) {
      boolean own = false;
      for (Aggregate part : field.parts()) {
        own |= aggregate(part, nest);
      }
      AggregateExpr whole = field.aggregate();
      if (!whole.aggregates().isEmpty() && !whole.isBare()) {
        for (String part : whole.names()) {
          reach.define(part, own);
        }
        own = values.follow(whole.result().expr(), nest.enter(false));
      }
      marked |= reach.define(field.fieldName(), own);
    }
    return marked;
  }

  private boolean aggregate(Aggregate aggregate, LoopNest nest) {
    if (aggregate instanceof Count || aggregate instanceof First) {
      return follow(aggregate.arguments().get(0), nest) && aggregate instanceof First;
    } else if (aggregate instanceof ExtremeMember best) {
      compare(List.of(best.value()), nest);
      return true;
    } else if (aggregate instanceof TopAggregate top) {
      compare(top.keys(), nest);
      top.arguments().forEach(value -> follow(value, nest));
      return true;
    }
    compare(aggregate.arguments(), nest);
    return !OF_VALUES.contains(aggregate.getClass());
  }

  private void link(Switch.Link link) {
    for (FieldName field : Arrays.asList(link.field(), link.time())) {
      if (field != null) {
        reach.needIdentity(reach.holds(field.name()));
        // Records match by identity, but turning them back into keys reads those.
        reach.expose(
            (reach.read(field.name(), true) && link.dimension() == null) || field.number() > 0);
      }
    }
  }

  private void lookup(Lookup lookup, LoopNest nest) {
    for (Lookup.Section section : lookup.sections()) {
      compare(section.keys(), nest);
      define(section.fields(), nest.enter(false));
      NamedExpr.names(section.fields(), null).forEach(name -> reach.define(name, false));
    }
    String original = lookup.original();
    if (original != null) {
      reach.define(original, true);
    }
  }
}
