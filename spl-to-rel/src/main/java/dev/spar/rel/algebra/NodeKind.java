package dev.spar.rel.algebra;

import dev.spar.core.group.Align;
import dev.spar.core.group.Distinct;
import dev.spar.core.group.Group;
import dev.spar.core.group.GroupTable;
import dev.spar.core.group.Grouping;
import dev.spar.core.group.Groups;
import dev.spar.core.group.Length;
import dev.spar.core.group.SpillingGroups;
import dev.spar.core.group.Total;
import dev.spar.core.group.Totals;
import dev.spar.core.join.DynamicFilter;
import dev.spar.core.join.HashJoin;
import dev.spar.core.join.Lookup;
import dev.spar.core.join.LookupJoin;
import dev.spar.core.join.MergeJoin;
import dev.spar.core.join.SpillingJoin;
import dev.spar.core.join.Switch;
import dev.spar.core.join.TableJoin;
import dev.spar.core.plan.Plan;
import dev.spar.core.sort.GroupTopNFilter;
import dev.spar.core.sort.OrderedMerge;
import dev.spar.core.sort.Sort;
import dev.spar.core.sort.Top;
import dev.spar.core.sort.TopN;
import dev.spar.core.step.Evaluate;
import dev.spar.core.step.FirstMatch;
import dev.spar.core.step.Flatten;
import dev.spar.core.step.Prefilter;
import dev.spar.core.step.Project;
import dev.spar.core.step.ProjectEach;
import dev.spar.core.step.Select;
import dev.spar.core.step.Skip;
import dev.spar.core.step.Step;
import dev.spar.core.step.Take;
import dev.spar.core.step.Unnest;
import dev.spar.core.stream.Concatenation;
import dev.spar.core.window.Windowed;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What kind of work a node of a plan does, whichever language it came from. */
public enum NodeKind {
  SCAN("Scan"),
  FILTER("Filter"),
  PROJECT("Project"),
  /** A projection that reads a member's neighbours or carries state along. */
  WINDOW("Window"),
  AGGREGATE("Aggregate"),
  SORT("Sort"),
  TOP("Top"),
  LIMIT("Limit"),
  /** Groups that are runs of neighbours. */
  ORDERED_GROUP("OrderedGroup"),
  /** Groups that keep their members. */
  NESTED_GROUP("Group"),
  ALIGN("Align"),
  /**
   * Any join that looks keys up in an index: {@code switch}, both forms of {@code join}, and SQL's.
   */
  HASH_JOIN("HashJoin"),
  MERGE_JOIN("MergeJoin"),
  UNION("Union"),
  UNNEST("Unnest"),
  OPAQUE("Step");

  private static final Map<Class<?>, NodeKind> BY_CLASS = new HashMap<>();

  static {
    FILTER.covers(Select.class, FirstMatch.class, Prefilter.class, DynamicFilter.class);
    WINDOW.covers(Windowed.class);
    AGGREGATE.covers(Total.class, Totals.class, Length.class, SpillingGroups.class, Distinct.class);
    SORT.covers(Sort.class);
    TOP.covers(GroupTopNFilter.class, TopN.class, Top.class);
    LIMIT.covers(Take.class, Skip.class);
    ALIGN.covers(Align.class);
    HASH_JOIN.covers(
        Switch.class,
        Lookup.class,
        LookupJoin.class,
        HashJoin.class,
        SpillingJoin.class,
        TableJoin.class);
    MERGE_JOIN.covers(MergeJoin.class);
    UNION.covers(Concatenation.class, OrderedMerge.class);
    UNNEST.covers(Unnest.class, Flatten.class);
  }

  private final String title;

  NodeKind(String title) {
    this.title = title;
  }

  private void covers(Class<?>... operations) {
    for (Class<?> operation : operations) {
      BY_CLASS.put(operation, this);
    }
  }

  /** Its name in plans. */
  public String title() {
    return title;
  }

  public static NodeKind of(Plan node) {
    if (node instanceof Plan.Combine combine) {
      return BY_CLASS.getOrDefault(combine.combination().getClass(), OPAQUE);
    }
    return node instanceof Plan.Apply apply ? of(apply.step()) : SCAN;
  }

  private static NodeKind of(Step step) {
    Grouping by = groupingOf(step);
    if (by != null) {
      return by.isOrdered() ? ORDERED_GROUP : step instanceof Groups ? AGGREGATE : NESTED_GROUP;
    } else if (step instanceof Project || step instanceof Evaluate) {
      return step.traits().isPositional() ? WINDOW : PROJECT;
    }
    return step instanceof ProjectEach each
        ? of(each.project())
        : BY_CLASS.getOrDefault(step.getClass(), OPAQUE);
  }

  /** How a step groups its members, or null if it does not. */
  public static @Nullable Grouping groupingOf(Step step) {
    if (step instanceof Group group) {
      return group.by();
    } else if (step instanceof GroupTable table) {
      return table.by();
    }
    return step instanceof Groups groups ? groups.by() : null;
  }

  /** What one node of a plan does, in a line. */
  public static String describe(Plan node) {
    if (node instanceof Plan.Apply apply) {
      return apply.step().toString();
    }
    return node instanceof Plan.Combine combine
        ? combine.combination().toString()
        : ((Plan.Scan) node).source().describe();
  }
}
