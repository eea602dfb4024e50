package dev.spar.core.window;

/**
 * The rows of its partition that a window function sees from one row.
 *
 * @param byPeers whether an offset of 0 takes in all the rows that tie with the current one; no
 *     other offset is then allowed, but for the unbounded ones
 * @param from the offset of the first row, negative for an earlier one
 * @param to that of the last
 */
public record Frame(boolean byPeers, long from, long to) {
  public static final long UNBOUNDED = Integer.MAX_VALUE;

  int start(Partitions rows, int row) {
    return byPeers && from == 0 ? rows.firstPeer(row) : rows.clamp(row, row + from);
  }

  /** The position after its last row. */
  int end(Partitions rows, int row) {
    return byPeers && to == 0 ? rows.endOfPeers(row) : rows.clamp(row, row + to + 1);
  }
}
