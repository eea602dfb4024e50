package dev.spar.adapters.parquet;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import java.util.Arrays;
import java.util.List;

/**
 * A run of one stored column: a value or null for each entry, with its levels. A column that is a
 * whole field has an entry for each row, and needs no levels.
 */
record Entries(Column values, Levels definitions, Levels repetitions) {
  /** A level for each entry, or none. */
  static final class Levels {
    static final Levels NONE = new Levels(new int[0]);

    private final int[] levels;

    Levels(int[] levels) {
      this.levels = levels;
    }

    /** Levels that are not stored are 0. */
    int at(int entry) {
      return levels.length == 0 ? 0 : levels[entry];
    }

    int[] array() {
      return levels;
    }

    Levels slice(int from, int to) {
      return levels.length == 0 ? this : new Levels(Arrays.copyOfRange(levels, from, to));
    }

    static Levels concat(List<Levels> parts) {
      return new Levels(parts.stream().flatMapToInt(part -> Arrays.stream(part.levels)).toArray());
    }
  }

  int size() {
    return values.size();
  }

  Entries slice(int from, int to) {
    return from == 0 && to == size()
        ? this
        : new Entries(
            values.slice(from, to), definitions.slice(from, to), repetitions.slice(from, to));
  }

  static Entries concat(List<Entries> parts) {
    return parts.size() == 1
        ? parts.get(0)
        : new Entries(
            Columns.concat(parts.stream().map(Entries::values).toList()),
            Levels.concat(parts.stream().map(Entries::definitions).toList()),
            Levels.concat(parts.stream().map(Entries::repetitions).toList()));
  }
}
