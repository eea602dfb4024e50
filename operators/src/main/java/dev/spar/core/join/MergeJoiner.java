package dev.spar.core.join;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Materializer;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Task;
import dev.spar.core.sort.Direction;
import dev.spar.core.sort.KeyedRange;
import dev.spar.core.sort.MergeRounds;
import dev.spar.core.sort.OrderedInputs;
import dev.spar.core.sort.Ordering;
import dev.spar.core.sort.SortKey;
import dev.spar.core.sort.SortKeys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a {@link MergeJoin}. The matching is done in order; making the records is left to tasks. */
final class MergeJoiner implements Operator {
  private final MergeJoin.Kind kind;
  private final boolean copies;
  private final Shape shape;
  private final Execution run;
  private final OrderedInputs inputs;
  private final MergeRounds rounds;

  /** How many leading keys all the sides have. */
  private final int width;

  private @Nullable MergeMatcher matcher;
  private boolean yielded;
  private boolean closed;

  MergeJoiner(MergeJoin join, List<Operator> sources, Execution run) {
    this.kind = join.kind();
    this.copies = join.copies();
    this.shape = Shape.of(join.sides().stream().map(MergeJoin.Side::name).toList());
    this.run = run;
    List<@Nullable SortKeys> keys = keysOf(join.sides());
    int fewest = Integer.MAX_VALUE;
    for (int i = 0; i < sources.size(); i++) {
      SortKeys own = keys.get(i);

      fewest = own == null ? fewest : Math.min(fewest, own.keys().size());
    }
    this.width = fewest;
    this.inputs = new OrderedInputs(sources, keys, Ordering.ASCENDING, true, run);
    this.rounds = inputs.rounds();
  }

  private static List<@Nullable SortKeys> keysOf(List<MergeJoin.Side> sides) {
    List<@Nullable SortKeys> all = new ArrayList<>();
    for (MergeJoin.Side side : sides) {
      List<SortKey> keys =
          side.keys().stream().map(key -> new SortKey(key, Direction.ASCENDING, false)).toList();
      all.add(keys.isEmpty() ? null : new SortKeys(keys, null));
    }
    return all;
  }

  @Override
  public @Nullable Task next() {
    while (!closed) {
      run.job().checkCancelled();
      MergeMatcher current = matcher;
      int[][] rows = current == null ? null : current.next();
      if (current != null && rows != null) {
        yielded = true;
        if (!copies && current.isWithinKey()) {
          // The next batch refers to some of the same members, which must not be copied for each.
          Arrays.stream(current.sides())
              .forEach(side -> Materializer.handOver(side.members(), run, null));
        }
        return () -> batch(current.sides(), rows);
      }
      matcher = nextRound();
      if (matcher == null) {
        close();
        return yielded ? null : Batch.of(kind.filters() ? Seq.empty() : emptyTable());
      }
    }
    return null;
  }

  private @Nullable MergeMatcher nextRound() {
    for (int input = 0; input < shape.size(); input++) {
      if (rounds.isExhausted(input) && kind.needs(input)) {
        return null;
      }
    }
    List<List<KeyedRange>> round = rounds.nextWholeKeys(width);
    if (round == null) {
      return null;
    }
    KeyedRange[] sides = new KeyedRange[round.size()];
    for (int input = 0; input < sides.length; input++) {
      List<KeyedRange> parts = round.get(input);
      if (parts.isEmpty()) {
        sides[input] = new KeyedRange(Column.empty(), new Column[0]);
      } else {
        sides[input] = parts.size() == 1 ? parts.get(0) : KeyedRange.join(parts, run);
      }
    }
    return new MergeMatcher(sides, inputs.ordering(), kind, run.batchRows());
  }

  private Batch batch(KeyedRange[] sides, int[][] rows) {
    Column[] fields = new Column[rows.length];
    for (int input = 0; input < fields.length; input++) {
      fields[input] = sides[input].members().gather(rows[input]);
      fields[input] = copies ? unshared(fields[input]) : fields[input];
    }
    if (!kind.filters()) {
      return Batch.of(run.table(shape, fields, rows[0].length));
    }
    return Batch.of(new Seq(fields[0]));
  }

  private Column unshared(Column members) {
    Store store = members.store();
    if (store == null || store.owner() != run) {
      return members;
    }
    Column copy =
        run.table(store.shape(), Columns.fields(members, store.shape()), members.size()).column();
    return !members.mayHold(Type.NULL)
        ? copy
        : copy.gather(
            IntStream.range(0, members.size())
                .map(row -> members.isNull(row) ? -1 : row)
                .toArray());
  }

  private Seq emptyTable() {
    return Seq.table(new Store(shape).ownedBy(run));
  }

  @Override
  public void close() {
    closed = true;
    matcher = null;
    inputs.close();
  }
}
