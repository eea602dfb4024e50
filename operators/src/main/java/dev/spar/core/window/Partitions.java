package dev.spar.core.window;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.data.WordColumn;
import dev.spar.core.job.Job;
import dev.spar.core.key.KeyTable;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.sort.Direction;
import dev.spar.core.sort.Ordering;
import dev.spar.core.sort.SortKey;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/** Rows sorted by partition, and within each by the window's order. Positions count that way. */
final class Partitions {
  /** The original row at each position. */
  final int[] order;

  private final Seq members;

  private final Column[] keysInOrder;
  private final Ordering ordering;
  private final Runs partitions;

  /** The runs of rows that tie. */
  private final Runs peers;

  /**
   * @param numbers the run of each position
   * @param starts where each run starts, and then where the last one ends
   */
  private record Runs(int[] numbers, int[] starts) {
    static Runs of(int size, IntPredicate differsFromLast) {
      int[] numbers = new int[size];
      Ints starts = new Ints();
      for (int position = 0; position < size; position++) {
        if (position == 0 || differsFromLast.test(position)) {
          starts.add(position);
        }
        numbers[position] = starts.size() - 1;
      }
      starts.add(size);
      return new Runs(numbers, starts.toArray());
    }
  }

  Partitions(Seq members, List<MemberExpr> partition, List<SortKey> keys, Job job) {
    int size = members.size();
    int[] ids = new KeyTable(partition.size()).add(Loops.values(members, partition), size);
    Column[] columns = new Column[1 + keys.size()];
    Direction[] directions = new Direction[columns.length];
    columns[0] = WordColumn.ofInts(ids, 0);
    directions[0] = Direction.ASCENDING;
    for (int i = 0; i < keys.size(); i++) {
      columns[i + 1] = keys.get(i).value().values(members);
      directions[i + 1] = keys.get(i).direction();
    }
    this.members = members;

    ordering = Ordering.of(directions);
    int[] sorted = ordering.sort(columns, size, job);
    order = sorted;
    partitions = Runs.of(size, at -> ids[sorted[at]] != ids[sorted[at - 1]]);
    keysInOrder = Columns.gather(columns, sorted);
    peers = Runs.of(size, at -> ordering.compare(keysInOrder, at, keysInOrder, at - 1) != 0);
  }

  /** An expression's value at each position. */
  Column values(MemberExpr value) {
    return value.values(members).gather(order);
  }

  /** With null for each value that its partition has had before. */
  Column withoutRepeats(Column values) {
    KeyTable seen = new KeyTable(2);
    int[] kept = new int[size()];
    Arrays.fill(kept, -1);
    for (int position :
        seen.firstRows(seen.add(new Column[] {keysInOrder[0], values}, size()), 0)) {
      kept[position] = position;
    }
    return values.gather(kept);
  }

  /** The first position of this one's partition whose key reaches its limit, or else passes it. */
  int search(int position, Column limits, boolean passes) {
    Column[] wanted = {keysInOrder[0], limits};
    int low = start(position);
    for (int high = end(position); low < high; ) {
      int middle = (low + high) >>> 1;
      if (ordering.compare(keysInOrder, middle, wanted, position) < (passes ? 1 : 0)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  int size() {
    return order.length;
  }

  int start(int position) {
    return partitions.starts[partitions.numbers[position]];
  }

  int end(int position) {
    return partitions.starts[partitions.numbers[position] + 1];
  }

  int length(int position) {
    return end(position) - start(position);
  }

  /** Another position, moved no further than to the ends of this one's partition. */
  int clamp(int position, long other) {
    return (int) Math.max(start(position), Math.min(end(position), other));
  }

  /** The number of its run of peers. */
  int peers(int position) {
    return peers.numbers[position];
  }

  int firstPeer(int position) {
    return peers.starts[peers(position)];
  }

  int endOfPeers(int position) {
    return peers.starts[peers(position) + 1];
  }
}
