package dev.spar.core.group;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import java.util.Arrays;

/** For each of some groups, its keys and the value of each aggregate. */
record Summary(Column[] keys, Column[] values, int size) {
  Summary gather(int[] groups) {
    return new Summary(Columns.gather(keys, groups), Columns.gather(values, groups), groups.length);
  }

  Summary followedBy(Summary more) {
    return new Summary(concat(keys, more.keys), concat(values, more.values), size + more.size);
  }

  private static Column[] concat(Column[] first, Column[] second) {
    Column[] all = new Column[first.length];
    Arrays.setAll(all, i -> Columns.concat(first[i], second[i]));
    return all;
  }
}
