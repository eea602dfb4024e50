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
import dev.spar.core.join.HashJoin;
import dev.spar.core.join.Lookup;
import dev.spar.core.join.MergeJoin;
import dev.spar.core.join.Switch;
import dev.spar.core.plan.Plan;
import dev.spar.core.sort.Contenders;
import dev.spar.core.sort.Merge;
import dev.spar.core.sort.Sort;
import dev.spar.core.sort.Top;
import dev.spar.core.sort.TopN;
import dev.spar.core.step.Combination;
import dev.spar.core.step.Evaluate;
import dev.spar.core.step.FirstMatch;
import dev.spar.core.step.Flatten;
import dev.spar.core.step.Project;
import dev.spar.core.step.ProjectEach;
import dev.spar.core.step.Select;
import dev.spar.core.step.Step;
import dev.spar.core.step.Take;
import dev.spar.core.step.Unnest;
import dev.spar.core.stream.Concatenation;
import dev.spar.rel.liveness.ScriptReaders;
import org.jspecify.annotations.Nullable;

/** The operations of the ordered algebra. */
public enum Kind {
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
  GROUP("Group"),
  ALIGN("Align"),
  LOOKUP("Lookup"),
  HASH_JOIN("HashJoin"),
  MERGE_JOIN("MergeJoin"),
  MERGE("Merge"),
  CONCATENATION("Concatenation"),
  UNNEST("Unnest"),
  /** The end of a plan whose result stays in the script. */
  STORE("Store"),
  OPAQUE("Step");

  private final String title;

  Kind(String title) {
    this.title = title;
  }

  /** Its name in plans. */
  public String title() {
    return title;
  }

  public static Kind of(Plan node) {
    if (node instanceof Plan.Apply apply) {
      return of(apply.step());
    } else if (node instanceof Plan.Combine combine) {
      return of(combine.combination());
    }
    return SCAN;
  }

  private static Kind of(Step step) {
    Grouping by = groupingOf(step);
    if (by != null) {
      return by.isOrdered() ? ORDERED_GROUP : step instanceof Groups ? AGGREGATE : GROUP;
    } else if (step instanceof Select || step instanceof FirstMatch) {
      return FILTER;
    } else if (step instanceof Project || step instanceof Evaluate) {
      return step.traits().isPositional() ? WINDOW : PROJECT;
    } else if (step instanceof ProjectEach each) {
      return of(each.project());
    } else if (step instanceof Total
        || step instanceof Totals
        || step instanceof Length
        || step instanceof SpillingGroups
        || step instanceof Distinct) {
      return AGGREGATE;
    } else if (step instanceof Contenders) {
      return TOP;
    } else if (step instanceof TopN || step instanceof Top) {
      return TOP;
    } else if (step instanceof Switch || step instanceof Lookup) {
      return LOOKUP;
    } else if (step instanceof Unnest || step instanceof Flatten) {
      return UNNEST;
    } else if (step instanceof Sort) {
      return SORT;
    } else if (step instanceof Take) {
      return LIMIT;
    } else if (step instanceof Align) {
      return ALIGN;
    }
    return step instanceof ScriptReaders ? STORE : OPAQUE;
  }

  private static Kind of(Combination combination) {
    if (combination instanceof HashJoin) {
      return HASH_JOIN;
    } else if (combination instanceof MergeJoin) {
      return MERGE_JOIN;
    } else if (combination instanceof Merge) {
      return MERGE;
    }
    return combination instanceof Concatenation ? CONCATENATION : OPAQUE;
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
}
