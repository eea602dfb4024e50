package dev.spar.core.aggregate;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.WordColumn;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.key.KeyTable;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.sort.Direction;
import dev.spar.core.sort.Ordering;
import dev.spar.core.sort.SortKey;
import dev.spar.core.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate of those members of a group that pass a filter, without repeats and in an order, as
 * SQL can ask for any. It is null where none is left.
 *
 * @param distinctBy the values of which each combination counts once; none if all members do
 */
public record FilteredAggregate(
    Aggregate inner, @Nullable MemberExpr filter, List<MemberExpr> distinctBy, List<SortKey> order)
    implements Aggregate {
  @Override
  public List<MemberExpr> arguments() {
    List<MemberExpr> all = new ArrayList<>(inner.inputs());
    all.addAll(distinctBy);
    order.forEach(key -> all.add(key.value()));
    if (filter != null) {
      all.add(filter);
    }
    return all;
  }

  @Override
  public Accumulator accumulator(Execution run) {
    return new Holding(run);
  }

  @Override
  public String toString() {
    return inner
        + (distinctBy.isEmpty() ? "" : " of distinct " + distinctBy)
        + (order.isEmpty() ? "" : " in order " + order)
        + (filter == null ? "" : " where " + filter);
  }

  private final class Holding implements Accumulator {
    private final Execution run;
    private final int inputCount = inner.inputs().size();
    private final KeyTable seen = new KeyTable(1 + distinctBy.size());

    /** The group of each row, its inputs and its sort keys. */
    private final HeldColumn[] held = new HeldColumn[1 + inputCount + order.size()];

    private int groupCount;

    Holding(Execution run) {
      this.run = run;
      Arrays.setAll(held, column -> new HeldColumn(run));
    }

    @Override
    public void add(Column[] inputs, GroupedRows rows) {
      groupCount = rows.groupCount();
      Column[] columns = new Column[1 + inputs.length];
      columns[0] = WordColumn.ofInts(Arrays.copyOf(rows.groups(), rows.size()), 0);
      System.arraycopy(inputs, 0, columns, 1, inputs.length);
      if (filter != null) {
        columns = Columns.gather(columns, Values.whereTrue(inputs[inputs.length - 1]));
      }
      if (!distinctBy.isEmpty()) {
        Column[] keys = Arrays.copyOfRange(columns, inputCount, 1 + inputCount + distinctBy.size());
        keys[0] = columns[0];
        int before = seen.size();
        columns = Columns.gather(columns, seen.firstRows(seen.add(keys, keys[0].size()), before));
      }
      for (int column = 0; column < held.length; column++) {
        held[column].add(columns[column <= inputCount ? column : column + distinctBy.size()]);
      }
    }

    @Override
    public Column finish() {
      Column[] columns = Arrays.stream(held).map(HeldColumn::column).toArray(Column[]::new);
      int count = columns[0].size();
      if (count == 0) {
        return Column.nulls(groupCount);
      }
      Column[] keys = Arrays.copyOfRange(columns, inputCount, columns.length);
      keys[0] = columns[0];
      Direction[] directions = new Direction[keys.length];
      Arrays.setAll(
          directions, key -> key == 0 ? Direction.ASCENDING : order.get(key - 1).direction());
      columns =
          Columns.gather(
              Arrays.copyOf(columns, 1 + inputCount),
              Ordering.of(directions).sort(keys, count, run.job()));
      // The inner aggregate sees only the groups that have members left.
      int[] numbers = new int[groupCount];
      Arrays.fill(numbers, -1);
      int[] owners = new int[count];
      int present = 0;
      for (int row = 0; row < count; row++) {
        int group = ((Number) Objects.requireNonNull(columns[0].get(row))).intValue();
        numbers[group] = numbers[group] < 0 ? present++ : numbers[group];
        owners[row] = numbers[group];
      }
      Accumulator state = inner.accumulator(run);
      state.add(
          Arrays.copyOfRange(columns, 1, columns.length),
          new GroupedRows(Batch.whole(new Seq(columns[0])), owners, present));
      return state.finish().gather(numbers);
    }

    @Override
    public long bytes() {
      return seen.bytes() + Arrays.stream(held).mapToLong(HeldColumn::bytes).sum();
    }
  }
}
