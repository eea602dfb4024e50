package dev.spar.runtime.fragment;

import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.aggregate.AggregateExpr;
import dev.spar.core.aggregate.Avg;
import dev.spar.core.aggregate.Count;
import dev.spar.core.aggregate.CountDistinct;
import dev.spar.core.aggregate.CountOfParts;
import dev.spar.core.aggregate.First;
import dev.spar.core.aggregate.Max;
import dev.spar.core.aggregate.Mean;
import dev.spar.core.aggregate.Min;
import dev.spar.core.aggregate.NumberCount;
import dev.spar.core.aggregate.PartialSum;
import dev.spar.core.aggregate.Sum;
import dev.spar.core.error.Location;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Current;
import dev.spar.core.group.Distinct;
import dev.spar.core.group.GroupLayout;
import dev.spar.core.group.Grouping;
import dev.spar.core.group.Groups;
import dev.spar.core.group.Length;
import dev.spar.core.group.NamedAggregate;
import dev.spar.core.group.SpillingGroups;
import dev.spar.core.group.Total;
import dev.spar.core.group.Totals;
import dev.spar.core.loop.FieldName;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.step.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A summary in two steps: each task summarises its rows, and the partial results are merged in
 * their order.
 *
 * @param coded the values that the partial step matches otherwise than the whole would, or whose
 *     order depends on all of them
 * @param keys those of the groups, over the partial results
 */
record PartialAggregation(
    Groups partial, Step merge, List<MemberExpr> coded, List<MemberExpr> keys) {
  /** Null if the step is no summary, or has an aggregate that needs all of a group's members. */
  static @Nullable PartialAggregation of(Step step, Context context) {
    if (step instanceof Length) {
      return of(new Total(Count.ofRows(context)), context);
    } else if (step instanceof SpillingGroups spilling) {
      return of(spilling.groups(), context);
    }
    Parts parts = new Parts(context);
    Step merge = null;
    if (step instanceof Total total) {
      merge = new Total(parts.merging(total.aggregate()));
    } else if (step instanceof Totals totals) {
      merge = new Totals(parts.merging(totals.values()));
    } else if (step instanceof Groups groups) {
      merge =
          new Groups(parts.merging(groups.by()), parts.merging(groups.values()), groups.layout());
    } else if (step instanceof Distinct distinct) {
      merge = new Distinct(parts.merging(distinct.by()));
    }
    if (merge == null || !parts.combine) {
      return null;
    }
    // An empty input must stay empty, and not turn into null.
    Groups partial =
        new Groups(
            new Grouping(parts.keys, Grouping.Kind.FIRST_SEEN, false),
            parts.states,
            new GroupLayout(false, true));
    return new PartialAggregation(partial, merge, parts.coded, parts.groupKeys);
  }

  static NamedAggregate field(Aggregate aggregate, String name) {
    MemberExpr shown =
        aggregate.arguments().get(0).with(new Constant(Location.of(aggregate.toString()), null));
    return new NamedAggregate(AggregateExpr.standingFor(aggregate, shown), FieldName.of(name));
  }

  /** The fields of the partial results so far. */
  private static final class Parts {
    private final Context context;
    private final List<NamedExpr> keys = new ArrayList<>();
    private final List<NamedAggregate> states = new ArrayList<>();
    private final List<MemberExpr> coded = new ArrayList<>();
    private final List<MemberExpr> groupKeys = new ArrayList<>();
    private boolean combine = true;

    Parts(Context context) {
      this.context = context;
    }

    Grouping merging(Grouping by) {
      combine &= by.kind() == Grouping.Kind.SORTED || by.kind() == Grouping.Kind.FIRST_SEEN;
      List<NamedExpr> fields = new ArrayList<>();
      for (NamedExpr field : by.fields()) {
        MemberExpr value = Objects.requireNonNull(field.value());
        String name = field.nameIn(null, fields.size());
        if (field.name() == null
            && value.expr() instanceof Current current
            && current.field() != null) {
          combine &= !current.field().isNumbered();
          name = current.field().name();
        }
        groupKeys.add(key(value, by.kind() == Grouping.Kind.SORTED));
        fields.add(new NamedExpr(groupKeys.get(fields.size()), FieldName.of(name)));
      }
      return new Grouping(fields, by.kind(), by.dropsNull());
    }

    List<NamedAggregate> merging(List<NamedAggregate> values) {
      List<NamedAggregate> merged = new ArrayList<>();
      for (NamedAggregate value : values) {
        AggregateExpr written = value.aggregate();
        List<Aggregate> parts = value.parts().stream().map(this::merging).toList();
        merged.add(
            new NamedAggregate(
                new AggregateExpr(written.result(), parts, written.names()),
                FieldName.of(value.fieldName())));
      }
      return merged;
    }

    Aggregate merging(Aggregate aggregate) {
      if (aggregate instanceof Sum sum) {
        return new PartialSum(state(new PartialSum(sum.value(), false)), true);
      } else if (aggregate instanceof Count) {
        return new CountOfParts(state(aggregate));
      } else if (aggregate instanceof Max) {
        return new Max(state(aggregate));
      } else if (aggregate instanceof Min least) {
        return new Min(state(aggregate), least.nullWins());
      } else if (aggregate instanceof Avg mean) {
        return new Mean(
            state(new PartialSum(mean.value(), false)), state(new NumberCount(mean.value())));
      } else if (aggregate instanceof CountDistinct count
          && !count.adjacent()
          && count.inputs().size() == 1) {
        return new CountDistinct(key(count.value(), false), false, count.countsFalse());
      } else if (aggregate instanceof First first && first.value().expr().operands().isEmpty()) {
        // Anything but a name might fail on a member that is first only in its task.
        return new First(state(aggregate));
      }
      combine = false;
      return aggregate;
    }

    private MemberExpr key(MemberExpr value, boolean isSorted) {
      if (isSorted || value.isMember()) {
        coded.add(value);
      }
      String name = "#k" + (keys.size() + 1);
      keys.add(new NamedExpr(value, FieldName.of(name)));
      return MemberExpr.field(name, context);
    }

    private MemberExpr state(Aggregate part) {
      String name = "#v" + (states.size() + 1);
      states.add(field(part, name));
      return MemberExpr.field(name, context);
    }
  }
}
