package dev.spar.core.data;

import org.jspecify.annotations.Nullable;

/**
 * Fields of a run of grouped records, copied into the groups' order. Such records lie all over
 * their store. One pass that only gathers them lets the cache misses overlap, as a loop that also
 * tests each cannot; and the next expression over the same groups finds the copy here.
 */
public final class Gathered {
  private static final int KEPT = 16;

  private record Entry(Column field, int writes, int from, int to, Column values) {}

  private final @Nullable Entry[] recent = new Entry[KEPT];
  private int next;

  /**
   * A field, which is a column of their store, of a range of the records. Threads may race.
   *
   * @param shift where these records start among all those that it serves
   */
  public Column of(CodedColumn records, int shift, Column field, int from, int to) {
    int writes = ((Store) records.pool()).writes();
    for (Entry entry : recent) {
      if (entry != null
          && entry.field == field
          && entry.writes == writes
          && entry.from == shift + from
          && entry.to == shift + to) {
        return entry.values;
      }
    }
    Column values = records.lookUp(field, from, to);
    recent[next++ & (KEPT - 1)] = new Entry(field, writes, shift + from, shift + to, values);
    return values;
  }
}
