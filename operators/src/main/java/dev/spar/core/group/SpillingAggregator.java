package dev.spar.core.group;

import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Origins;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.expr.Context;
import dev.spar.core.job.Memory;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.sort.Keyed;
import dev.spar.core.sort.Ordering;
import dev.spar.core.sort.Sort;
import dev.spar.core.sort.SortKeys;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Summarises in a hash table while there is memory for more groups. Rows of any other group go
 * through an external sort and are summarised as runs; the two sorted results, which have no key in
 * common, are then merged. If a group's state can grow without bound, the table is only a try: when
 * memory runs out it is dropped, and all rows take the sort.
 */
final class SpillingAggregator implements Operator {
  /** Leaves room for arrays to double, and for the sort. */
  private static final int HEADROOM = 3;

  private final Groups groups;
  private final Execution run;
  private final List<Aggregate> aggregates;
  private final int keyCount;
  private final boolean keepsMembers;
  private final boolean bounded;
  private final Memory.Reservation memory;
  private final Pull<HashAggregator.Morsel> morsels;
  private final RunAggregator sorted;
  private @Nullable HashAggregator table;
  private boolean full;
  private @Nullable Shape source;

  /** The rows of a table that may yet be dropped. */
  private final Deque<Batch> tried = new ArrayDeque<>();

  private long triedBytes;

  /** The table's groups in order, once the input has ended, and how many have been given. */
  private @Nullable Summary held;

  private int given;

  SpillingAggregator(Groups groups, Operator input, Execution run) {
    this.groups = groups;
    this.run = run;
    aggregates = groups.aggregates();
    keyCount = groups.by().fields().size();
    keepsMembers =
        aggregates.stream()
            .anyMatch(
                each ->
                    each.readsMembers() || each.inputs().stream().anyMatch(MemberExpr::isMember));
    bounded = aggregates.stream().allMatch(Aggregate::isBounded);
    memory = run.job().memory().reservation();
    table = new HashAggregator(groups.by(), aggregates, run);
    morsels = table.morsels(input);

    Context caller = groups.by().keys().get(0).caller();
    List<MemberExpr> keys =
        IntStream.range(0, keyCount).mapToObj(i -> MemberExpr.field(fieldName(i), caller)).toList();
    Operator rows = Operators.of(this::nextOverflow, morsels::close);
    Operator inOrder = new Sort(SortKeys.of(keys, false, false), true).open(rows, run);
    Grouping runs = Grouping.by(keys, Grouping.Kind.ADJACENT, false);
    sorted = new RunAggregator(runs, aggregates, run.read(inOrder, this::unpacked), run);
  }

  /** Reads on until some rows cannot go into the table. */
  private @Nullable Batch nextOverflow() {
    HashAggregator groupsInMemory = Objects.requireNonNull(table);
    while (!full || tried.isEmpty()) {
      HashAggregator.Morsel morsel = morsels.next();
      if (morsel == null) {
        tried.clear();
        return null;
      }
      source = source == null ? morsel.values().batch().members().shape() : source;
      if (!full) {
        absorb(morsel, groupsInMemory);
        continue;
      }
      Evaluated rest = groupsInMemory.absorbKnown(morsel.values());
      if (rest.batch().size() > 0) {
        return packed(rest);
      }
    }
    return tried.remove();
  }

  private void absorb(HashAggregator.Morsel morsel, HashAggregator groupsInMemory) {
    if (!bounded && morsel.values().batch().size() > 0) {
      Batch rows = packed(morsel.values());
      tried.add(rows);
      triedBytes += new Keyed(rows.column(), new Column[0]).bytes(run);
    }
    groupsInMemory.absorb(morsel);
    long bytes = 2 * groupsInMemory.bytes() + triedBytes;
    full = !memory.tryResize(bytes) || bytes > run.job().memory().limit() / HEADROOM;
    if (full && !bounded) {
      groupsInMemory.clear();
      memory.close();
    }
  }

  private static String fieldName(int field) {
    return "_" + (field + 1);
  }

  private Batch packed(Evaluated rows) {
    List<Column> columns = new ArrayList<>(List.of(rows.keys()));
    for (int i = 0; i < aggregates.size(); i++) {
      List<MemberExpr> inputs = aggregates.get(i).inputs();
      for (int input = 0; input < inputs.size(); input++) {
        // The members travel once, so that each stays one record.
        if (!inputs.get(input).isMember()) {
          columns.add(rows.inputs()[i][input]);
        }
      }
    }
    if (keepsMembers) {
      columns.add(rows.batch().column());
    }
    Shape shape =
        Shape.of(
            IntStream.range(0, columns.size()).mapToObj(SpillingAggregator::fieldName).toList());
    return Batch.of(run.table(shape, columns.toArray(new Column[0]), rows.batch().size()));
  }

  private RunAggregator.Morsel unpacked(Batch batch) {
    Column[] columns =
        Columns.fields(batch.column(), Objects.requireNonNull(batch.members().shape()));
    Column[][] inputs = new Column[aggregates.size()][];
    int next = keyCount;
    for (int i = 0; i < inputs.length; i++) {
      List<MemberExpr> written = aggregates.get(i).inputs();
      inputs[i] = new Column[written.size()];
      for (int input = 0; input < written.size(); input++) {
        inputs[i][input] = columns[written.get(input).isMember() ? columns.length - 1 : next++];
      }
    }
    Origins.mark(Arrays.stream(inputs).flatMap(Arrays::stream).toArray(Column[]::new), run);
    Batch members = keepsMembers ? Batch.of(new Seq(columns[next])) : batch;
    return RunAggregator.morsel(new Evaluated(members, Arrays.copyOf(columns, keyCount), inputs));
  }

  @Override
  public @Nullable Task next() {
    Summary runs = sorted.next();
    if (table != null) {
      Summary all = table.finish();
      table = null;
      held = all.gather(Ordering.ascending(all.keys(), all.size(), run.job()));
    }
    if (held == null || (runs == null && given == held.size())) {
      close();
      return null;
    }
    int from = given;
    if (runs == null) {
      given = (int) Math.min(held.size(), (long) from + run.batchRows());
    }
    while (runs != null
        && given < held.size()
        && Ordering.ASCENDING.compare(held.keys(), given, runs.keys(), runs.size() - 1) < 0) {
      given++;
    }
    Summary part = held.gather(Ints.range(from, given));
    return Batch.of(groups.table(runs == null ? part : part.followedBy(runs), source, run));
  }

  @Override
  public void close() {
    table = null;
    held = null;
    tried.clear();
    memory.close();
    sorted.close();
  }
}
