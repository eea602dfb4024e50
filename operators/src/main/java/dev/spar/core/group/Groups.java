package dev.spar.core.group;

import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.aggregate.AggregateExpr;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Task;
import dev.spar.core.key.KeyKinds;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Segmented;
import dev.spar.core.step.Segments;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code A.groups} and {@code cs.groups}: a record of aggregates for each group, in one pass. */
public record Groups(Grouping by, List<NamedAggregate> values, GroupLayout layout)
    implements Segmented {

  @Override
  public Operator open(Operator input, Execution run) {
    if (by.isOrdered()) {
      return ofRuns(RunAggregator.over(input, by, aggregates(), run), run);
    }
    return new SpillingAggregator(this, input, false, run);
  }

  @Override
  public @Nullable Seq applyWhole(Seq members, Execution run) {
    if (by.isOrdered()) {
      return Segmented.super.applyWhole(members, run);
    }
    HashAggregator groups = new HashAggregator(by.byParts(), aggregates(), run);
    groups.add(Batch.whole(members));
    return table(groups, run);
  }

  @Override
  public @Nullable Column applyToEach(Segments groups) {
    List<Aggregate> aggregates = aggregates();
    Store store = groups.items().store();
    boolean fits =
        by.kind() != Grouping.Kind.MARKED
            && store != null
            && !groups.hasEmpty()
            && values.stream().allMatch(NamedAggregate::isPlain)
            && aggregates.stream().noneMatch(Aggregate::readsMembers);
    GroupsWithin found = fits ? GroupsWithin.of(by, groups) : null;
    if (found == null || store == null) {
      return null;
    }
    Column[] parts =
        aggregates.stream()
            .map(aggregate -> found.summarise(aggregate, groups))
            .toArray(Column[]::new);
    Column[] keys = Columns.gather(found.keys(), found.starts());
    Seq all = layout.table(shape(store.shape()), keys, parts, found.starts().length, groups.run());
    return groups.tables(Objects.requireNonNull(all.home()), groups.offsetsAmong(found.starts()));
  }

  @Override
  public @Nullable Seq ofEmptyCursor(@Nullable Seq output) {
    return layout.keepsEmpty() ? output : null;
  }

  private Operator ofRuns(RunAggregator runs, Execution run) {
    return new Operator() {
      private boolean ended;

      @Override
      public @Nullable Task next() {
        Summary summary = ended ? null : runs.next();
        if (summary != null) {
          return Batch.of(table(summary, new KeyKinds(), runs.source(), run));
        }
        boolean empty = !ended && runs.wasEmpty();
        ended = true;
        return empty ? Batch.ofNullable(layout.empty(shape(runs.source()), run)) : null;
      }

      @Override
      public void close() {
        ended = true;
        runs.close();
      }
    };
  }

  @Nullable Seq table(HashAggregator groups, Execution run) {
    Summary summary = groups.finish();
    return summary.size() == 0
        ? layout.empty(shape(groups.source()), run)
        : table(summary, groups.kinds(), groups.source(), run);
  }

  /** The summary's keys are those of {@link Grouping#byParts}. */
  Seq table(Summary summary, KeyKinds kinds, @Nullable Shape source, Execution run) {
    int[] order =
        layout.anyOrder() && tiesAreAlike(summary.keys()) && tiesAreAlike(summary.values())
            ? null
            : by.byParts().arrangement(kinds.sortable(summary.keys()), summary.size(), run.job());
    Column[] keys = by.whole(summary.keys());
    Column[] parts = summary.values();
    if (order == null) {
      return table(keys, results(keys, parts, summary.size(), source), summary.size(), source, run);
    }
    if (by.kind() == Grouping.Kind.NUMBERED && !by.dropsNull()) {
      Column[] numbers = {Seq.counting(1, order.length, 1).column()};
      Column[] results = Columns.gather(results(keys, parts, summary.size(), source), order);
      return table(numbers, results, order.length, source, run);
    }
    Column[] ordered = inOrder(GroupLayout.sideBySide(keys, parts), order, run);
    keys = Arrays.copyOf(ordered, keys.length);
    Column[] results =
        results(
            keys, Arrays.copyOfRange(ordered, keys.length, ordered.length), order.length, source);
    return table(keys, results, order.length, source, run);
  }

  /** Of equal values that differ, as 1 and 1.0 do, {@code max} gives the first. */
  private static boolean tiesAreAlike(Column[] columns) {
    return Arrays.stream(columns)
        .allMatch(
            values ->
                (values.type().isWord() || values.type() == Type.STRING)
                    && Integer.bitCount(values.types() & ~Type.NULL.bit()) <= 1);
  }

  /** The same groups for a reader that their order cannot affect, if that spares sorting them. */
  public Groups inAnyOrder() {
    boolean fits =
        by.kind() == Grouping.Kind.SORTED
            && !by.dropsNull()
            && by.byParts().fields().size() == by.fields().size()
            && values.stream().allMatch(NamedAggregate::isPlain);
    return fits
        ? new Groups(by, values, new GroupLayout(layout.omitsKeys(), layout.keepsEmpty(), true))
        : this;
  }

  private static Column[] inOrder(Column[] columns, int[] order, Execution run) {
    if (order.length < Thresholds.PARALLEL_GROUPS) {
      return Columns.gather(columns, order);
    }
    Column[] ordered = new Column[columns.length];
    run.inParallel(columns.length, i -> ordered[i] = columns[i].gather(order));
    return ordered;
  }

  private Seq table(
      Column[] keys, Column[] results, int size, @Nullable Shape source, Execution run) {
    return layout.table(shape(source), keys, results, size, run);
  }

  /** Evaluates the expressions that stand around aggregates. */
  private Column[] results(Column[] keys, Column[] parts, int size, @Nullable Shape source) {
    Column[] results = new Column[values.size()];
    int next = 0;
    for (int i = 0; i < results.length; i++) {
      AggregateExpr value = values.get(i).aggregate();
      if (values.get(i).isPlain()) {
        results[i] = parts[next++];
      } else {
        Column[] own = Arrays.copyOfRange(parts, next, next + value.names().size());
        next += own.length;
        Shape shape = GroupLayout.USUAL.shape(by, source, value.names());
        results[i] =
            value.result().values(Seq.table(shape, GroupLayout.sideBySide(keys, own), size));
      }
    }
    return results;
  }

  private Shape shape(@Nullable Shape source) {
    List<String> names = new ArrayList<>(values.size());
    for (NamedAggregate value : values) {
      names.add(value.fieldName());
    }
    return layout.shape(by, source, names);
  }

  /** All that is accumulated, in order. */
  public List<Aggregate> aggregates() {
    if (values.size() == 1) {
      return values.get(0).parts();
    }
    List<Aggregate> all = new ArrayList<>();
    for (NamedAggregate value : values) {
      all.addAll(value.parts());
    }
    return all;
  }

  @Override
  public List<MemberExpr> expressions() {
    List<MemberExpr> all = by.keys();
    for (NamedAggregate value : values) {
      for (Aggregate aggregate : value.aggregate().aggregates()) {
        all.addAll(aggregate.arguments());
      }
      if (!value.aggregate().isBare()) {
        all.add(value.aggregate().result());
      }
    }
    return all;
  }

  @Override
  public String toString() {
    return by.describe("groups", values) + (layout.anyOrder() ? ", in any order" : "");
  }
}
