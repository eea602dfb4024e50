package dev.spar.core.aggregate;

import dev.spar.core.data.Column;

/** The state of one aggregate for many groups, in arrays indexed by group. */
public interface Accumulator {
  /** Takes the next members, with a column for each of the aggregate's inputs. */
  void add(Column[] inputs, GroupedRows rows);

  /** A value for each group. Nothing may be added afterwards. */
  Column finish();

  /** Roughly the memory that it holds. */
  long bytes();

  /** One that can take over what another thread has made of a later part of the input. */
  interface Mergeable extends Accumulator {
    /**
     * @param later an accumulator of the same aggregate, which is used up
     * @param groups the group here for each of its groups
     */
    void merge(Accumulator later, int[] groups, int groupCount);
  }
}
