package dev.spar.core.join;

import dev.spar.core.data.Ints;

/**
 * Pairs of rows that a join has found, in the order of its result.
 *
 * @param places for each pair, the streamed row's place in its batch
 * @param rows for each pair, the indexed row, or -1 for none
 */
record Pairs(int[] places, int[] rows) {
  /** Some of them. */
  Pairs at(int[] picked) {
    return new Pairs(RowNumbers.at(places, picked), RowNumbers.at(rows, picked));
  }

  /** With a pair of no indexed row for each place in a range that has no other. */
  Pairs padded(int from, int to) {
    Ints allPlaces = new Ints(to - from);
    Ints allRows = new Ints(to - from);
    for (int place = from, at = 0; place < to; place++) {
      do {
        allPlaces.add(place);
        allRows.add(at < places.length && places[at] == place ? rows[at++] : -1);
      } while (at < places.length && places[at] == place);
    }
    return new Pairs(allPlaces.toArray(), allRows.toArray());
  }
}
