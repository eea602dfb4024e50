package dev.spar.core.group;

import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.aggregate.Min;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Materializer;
import dev.spar.core.data.Origins;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Iterative;
import dev.spar.core.expr.Traits;
import dev.spar.core.key.KeyHashes;
import dev.spar.core.key.KeyKinds;
import dev.spar.core.loop.Conditions;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.sort.ExternalSort;
import dev.spar.core.sort.KeyedRange;
import dev.spar.core.sort.Ordering;
import dev.spar.core.spill.SpillFile;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Summarises in a hash table while there is memory for more groups. Rows of any other group go
 * through an external sort and are summarised as runs. The two results have no key in common. They
 * are merged by key or, for groups in order of first appearance, follow one another.
 */
final class SpillingAggregator implements Operator {
  private final Groups groups;
  private final Grouping by;
  private final Operator input;
  private final Execution run;
  private final List<Aggregate> aggregates;
  private final boolean keepsMembers;
  private final boolean canSpill;

  /**
   * Whether the table is only a try: when memory runs out it is dropped, and all rows take the
   * sort.
   */
  private final boolean tries;

  private final HashAggregator table;
  private @Nullable ExternalSort overflow;
  private long overflowRows;
  private @Nullable Shape source;
  private @Nullable Operator output;

  /**
   * @param spillsStates whether to spill aggregates whose state grows with their group
   */
  SpillingAggregator(Groups groups, Operator input, boolean spillsStates, Execution run) {
    this.groups = groups;
    this.input = input;
    this.run = run;
    by = groups.by().byParts();
    aggregates = groups.aggregates();
    keepsMembers =
        aggregates.stream()
            .anyMatch(
                each ->
                    each.readsMembers() || each.inputs().stream().anyMatch(MemberExpr::isMember));
    canSpill =
        !by.fields().isEmpty() && by.kind() != Grouping.Kind.NUMBERED && mayMove(spillsStates);
    tries = canSpill && spillsStates && !aggregates.stream().allMatch(Aggregate::isBounded);
    table = new HashAggregator(by, aggregates, run);
  }

  /**
   * Whether rows may be summarised in another order than they came in. They may not if an
   * expression depends on where its member, or its group's record, stands among the others.
   */
  private boolean mayMove(boolean asked) {
    List<MemberExpr> moved = new ArrayList<>();
    aggregates.stream()
        .filter(Aggregate::readsMembers)
        .forEach(each -> moved.addAll(each.arguments()));
    if (!asked) {
      groups.values().stream()
          .filter(value -> !value.isPlain())
          .forEach(value -> moved.add(value.aggregate().result()));
      return moved.stream().allMatch(Conditions::isSelfContained);
    }
    Traits traits = Loops.traitsOf(moved);
    return traits.isPure()
        && !traits.readsNeighbours()
        && !traits.has(Traits.Flag.POSITION)
        && !traits.has(Traits.Flag.OUTER_LOOP)
        && moved.stream().noneMatch(each -> hasRunningFunction(each.expr()));
  }

  /** Unlike {@code ~~}, a function such as {@code cum} carries its state across the groups. */
  private static boolean hasRunningFunction(Expr expr) {
    return expr instanceof Iterative
        || expr.operands().stream().anyMatch(SpillingAggregator::hasRunningFunction);
  }

  @Override
  public @Nullable Task next() {
    try {
      if (output == null) {
        readInput();
        output = overflow == null ? inMemory() : afterSpilling(overflow);
      }
      Task task = output.next();
      if (task == null) {
        close();
      }
      return task;
    } catch (RuntimeException failure) {
      close(); // The script may catch the error and run on for long.
      throw failure;
    }
  }

  private void readInput() {
    Deque<KeyedRange> tried = new ArrayDeque<>();
    long triedBytes = 0;
    boolean full = false;
    try (Pull<HashAggregator.Morsel> morsels = table.morsels(input)) {
      for (HashAggregator.Morsel morsel = morsels.next(); morsel != null; morsel = morsels.next()) {
        Evaluated rows = morsel.values();
        source = source == null ? rows.batch().members().shape() : source;
        if (full) {
          // A record that rows on both sides hold must not be copied by each.
          SpillFile.pinShared(columnsOf(rows), run);
          putAside(packed(table.absorbKnown(rows)));
          continue;
        }
        if (tries && rows.batch().size() > 0) {
          tried.add(packed(rows));
          triedBytes += tried.getLast().bytes(run);
        }
        table.take(morsel);
        full = !table.reserve(triedBytes / 2) && canSpill;
        if (full && tries) {
          table.close();
          while (!tried.isEmpty()) {
            putAside(tried.remove());
          }
        }
      }
    }
  }

  private boolean isSorted() {
    return by.kind() == Grouping.Kind.SORTED;
  }

  private void putAside(KeyedRange rows) {
    if (rows.size() > 0) {
      if (overflow == null) {
        KeyKinds codes = !by.matchesCodes() ? null : isSorted() ? table.kinds() : new KeyKinds();
        overflow = new ExternalSort(Ordering.ASCENDING, codes, run);
      }
      overflow.add(rows);
    }
  }

  /** The keys, the aggregates' inputs and perhaps the members. */
  private Column[] columnsOf(Evaluated rows) {
    List<Column> columns = new ArrayList<>(List.of(rows.keys()));
    for (int i = 0; i < aggregates.size(); i++) {
      List<MemberExpr> inputs = aggregates.get(i).inputs();
      for (int each = 0; each < inputs.size(); each++) {
        // The members travel once, so that each stays one record.
        if (!inputs.get(each).isMember()) {
          columns.add(rows.inputs()[i][each]);
        }
      }
    }
    if (keepsMembers) {
      columns.add(rows.batch().column());
    }
    return columns.toArray(new Column[0]);
  }

  /**
   * Unsorted groups also need the rows' numbers. Their keys need not be comparable, so a hash
   * leads.
   */
  private KeyedRange packed(Evaluated rows) {
    if (isSorted()) {
      return KeyedRange.ofFields(columnsOf(rows), rows.keys(), run);
    }
    int size = rows.batch().size();
    Arrays.stream(rows.keys())
        .forEach(key -> Materializer.handOver(key, run, null)); // A copy would hash differently.
    Column[] hashes = {new WordColumn(Type.LONG, KeyHashes.of(rows.keys(), size, 0))};
    Column[] numbers = {Seq.counting(overflowRows, size, 1).column()};
    overflowRows += size;
    return KeyedRange.ofFields(
        GroupLayout.sideBySide(columnsOf(rows), numbers),
        GroupLayout.sideBySide(hashes, rows.keys()),
        run);
  }

  private RunAggregator.Morsel unpacked(Batch batch) {
    Column[] columns = KeyedRange.fieldsOf(batch.column());
    int members = columns.length - (isSorted() ? 1 : 2);
    Column[][] inputs = new Column[aggregates.size() + (isSorted() ? 0 : 1)][];
    int next = by.fields().size();
    for (int i = 0; i < aggregates.size(); i++) {
      List<MemberExpr> written = aggregates.get(i).inputs();
      inputs[i] = new Column[written.size()];
      for (int each = 0; each < written.size(); each++) {
        inputs[i][each] = columns[written.get(each).isMember() ? members : next++];
      }
    }
    if (!isSorted()) {
      inputs[aggregates.size()] = new Column[] {columns[columns.length - 1]};
    }
    Origins.mark(Arrays.stream(inputs).flatMap(Arrays::stream).toArray(Column[]::new), run);
    Batch rows = keepsMembers ? Batch.of(new Seq(columns[members])) : batch;
    return RunAggregator.morsel(
        new Evaluated(rows, Arrays.copyOf(columns, by.fields().size()), inputs), by);
  }

  private Operator inMemory() {
    Seq all = table.sawBatch() ? groups.table(table, run) : null;
    table.close();
    if (all != null && all.size() > run.batchRows()) {
      Materializer.pinReferences(all.column(), run); // Or each batch that is kept would copy them.
    }
    return Operators.scan(all, run.batchRows());
  }

  private Operator afterSpilling(ExternalSort rows) {
    Summary held = table.finish();
    Arrays.stream(GroupLayout.sideBySide(held.keys(), held.values()))
        .forEach(column -> Materializer.pinShared(column, run));
    table.close();
    List<Aggregate> all = new ArrayList<>(aggregates);
    if (!isSorted()) {
      all.add(
          new Min(MemberExpr.member(by.keys().get(0).caller()), false)); // Of the rows' numbers.
    }
    Grouping adjacent = new Grouping(by.fields(), Grouping.Kind.ADJACENT, false);
    Pull<Summary> runs = new RunAggregator(adjacent, all, run.read(rows, this::unpacked), run);
    return new Merged(held, isSorted() ? runs : byFirstRow(runs));
  }

  /**
   * Groups in order of their last value, which is the number of their first row, and without it.
   */
  private Pull<Summary> byFirstRow(Pull<Summary> runs) {
    ExternalSort sort = new ExternalSort(Ordering.ASCENDING, null, run);
    overflow = sort;
    try (runs) {
      for (Summary some = runs.next(); some != null; some = runs.next()) {
        Column[] fields = GroupLayout.sideBySide(some.keys(), some.values());
        sort.add(KeyedRange.ofFields(fields, new Column[] {fields[fields.length - 1]}, run));
      }
    }
    int keyCount = by.fields().size();
    return run.read(
        sort,
        batch -> {
          Column[] fields = KeyedRange.fieldsOf(batch.column());
          return new Summary(
              Arrays.copyOf(fields, keyCount),
              Arrays.copyOfRange(fields, keyCount, fields.length - 1),
              batch.size());
        });
  }

  /** The table's groups and the others, as one stream of records. */
  private final class Merged implements Operator {
    private final Summary held;
    private final Column[] heldKeys;
    private final int[] order;
    private final Pull<Summary> others;
    private int given;

    Merged(Summary held, Pull<Summary> others) {
      this.held = held;
      this.others = others;
      heldKeys = table.kinds().sortable(held.keys());
      order =
          isSorted()
              ? Ordering.ascending(heldKeys, held.size(), run.job())
              : Ints.range(0, held.size());
    }

    @Override
    public @Nullable Task next() {
      Summary more = isSorted() || given == order.length ? others.next() : null;
      int from = given;
      if (more == null) {
        given = (int) Math.min(order.length, (long) from + run.batchRows());
      } else {
        Column[] last =
            table.kinds().sortable(Columns.slice(more.keys(), more.size() - 1, more.size()));
        while (given < order.length
            && Ordering.ASCENDING.compare(heldKeys, order[given], last, 0) < 0) {
          given++;
        }
      }
      if (more == null && from == given) {
        return null;
      }
      Summary part = held.gather(Arrays.copyOfRange(order, from, given));
      return Batch.of(
          groups.table(more == null ? part : part.followedBy(more), table.kinds(), source, run));
    }

    @Override
    public void close() {
      others.close();
    }
  }

  @Override
  public void close() {
    Operator reading = output;
    output = Operators.scan(null, 1);
    try (input;
        table;
        ExternalSort sort = overflow) {
      if (reading != null) {
        reading.close();
      }
    }
  }
}
