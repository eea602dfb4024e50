package dev.spar.core.aggregate;

import dev.spar.core.exec.Batch;
import org.jspecify.annotations.Nullable;

/**
 * A batch whose members have been assigned to groups. Each group below {@code groupCount} has had a
 * member, in this batch or an earlier one, and groups first appear in the order of their ids.
 *
 * @param groups the group of each member; for reading only, and perhaps longer than the batch
 * @param sizes how many of the members each group has, if they have been counted
 */
public record GroupedRows(Batch batch, int[] groups, int groupCount, int @Nullable [] sizes) {
  private static final int[] ZEROS = new int[1 << 17];

  public GroupedRows(Batch batch, int[] groups, int groupCount) {
    this(batch, groups, groupCount, null);
  }

  /** With its {@link #sizes}, for several aggregates to share. */
  public GroupedRows counted() {
    int[] counts = new int[groupCount];
    for (int row = 0, size = size(); row < size; row++) {
      counts[groups[row]]++;
    }
    return new GroupedRows(batch, groups, groupCount, counts);
  }

  /** All in group 0. */
  public static GroupedRows together(Batch batch) {
    return new GroupedRows(batch, zeros(batch.size()), 1);
  }

  /** For reading only, and perhaps longer. */
  static int[] zeros(int size) {
    return size <= ZEROS.length ? ZEROS : new int[size];
  }

  public int size() {
    return batch.size();
  }

  /** The same members under other ids, given the new id of each group. */
  public GroupedRows renumbered(int[] newIds, int newCount) {
    if (newCount == 1) {
      return this;
    }
    int[] mapped = new int[size()];
    for (int row = 0; row < mapped.length; row++) {
      mapped[row] = newIds[groups[row]];
    }
    return new GroupedRows(batch, mapped, newCount);
  }

  /** The rows at which groups from {@code known} on first appear. */
  int[] firstRows(int known) {
    int[] rows = new int[groupCount - known];
    for (int row = 0, found = 0; found < rows.length; row++) {
      if (groups[row] == known + found) {
        rows[found++] = row;
      }
    }
    return rows;
  }
}
