package dev.spar.core.sort;

import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import java.util.function.IntConsumer;

/** Which members a merge keeps, when equal keys of different inputs pair off one to one. */
public enum Pairing {
  /** Nothing pairs off. */
  ALL,
  UNION,
  INTERSECTION,
  /** The first input, less the union of the others. */
  DIFFERENCE,
  /** The first input, less each of the others in turn. */
  SUCCESSIVE_DIFFERENCE,
  UNPAIRED;

  /**
   * Chooses among the members with one key.
   *
   * @param starts where each input's members start among them, then where the last ones end
   * @param kept takes the places of those chosen, in order
   */
  void choose(int[] starts, IntConsumer kept) {
    int inputs = starts.length - 1;
    if (this == UNPAIRED) {
      chooseUnpaired(starts, kept);
      return;
    }
    int fewest = Integer.MAX_VALUE;
    int most = 0;
    for (int input = this == DIFFERENCE ? 1 : 0; input < inputs; input++) {
      int count = starts[input + 1] - starts[input];
      if (this == UNION) {
        keep(starts[input] + most, starts[input + 1], kept);
      }
      fewest = Math.min(fewest, count);
      most = Math.max(most, count);
    }
    switch (this) {
      case ALL -> keep(starts[0], starts[inputs], kept);
      case INTERSECTION -> keep(starts[0], starts[0] + fewest, kept);
      case DIFFERENCE -> keep(starts[0] + most, starts[1], kept);
      case SUCCESSIVE_DIFFERENCE -> keep(starts[0] + starts[inputs] - starts[1], starts[1], kept);
      default -> {}
    }
  }

  /** Pairs off from the last input back; what is left is always the end of one input's members. */
  private static void chooseUnpaired(int[] starts, IntConsumer kept) {
    int left = 0;
    int end = 0;
    for (int input = starts.length - 2; input >= 0; input--) {
      int count = starts[input + 1] - starts[input];
      end = count > left ? starts[input + 1] : end;
      left = Math.abs(count - left);
    }
    keep(end - left, end, kept);
  }

  private static void keep(int from, int to, IntConsumer kept) {
    for (int place = from; place < to; place++) {
      kept.accept(place);
    }
  }

  /** Whether nothing more can be kept once this input has ended. */
  boolean needs(int input) {
    return this == INTERSECTION
        || (input == 0 && (this == DIFFERENCE || this == SUCCESSIVE_DIFFERENCE));
  }

  /**
   * The rows that are kept, in the order given.
   *
   * @param order rows in which those with equal keys are together, and ascend
   * @param ends where each input's rows end
   */
  int[] keptOf(Ordering ordering, int[] order, Column[] keys, int[] ends) {
    Ints kept = new Ints();
    IntConsumer keep = place -> kept.add(order[place]);
    int[] starts = new int[ends.length + 1];
    for (int from = 0; from < order.length; ) {
      int to = ordering.endOfTie(keys, order, from);
      int place = from;
      starts[0] = from;
      for (int input = 0; input < ends.length; input++) {
        while (place < to && order[place] < ends[input]) {
          place++;
        }
        starts[input + 1] = place;
      }
      choose(starts, keep);
      from = to;
    }
    return kept.toArray();
  }
}
