package dev.spar.core.group;

import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.exec.Execution;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The table that a grouping gives: its keys, which are the table's key, then its values.
 *
 * @param omitsKeys whether it has the values only
 * @param keepsEmpty whether empty input gives an empty table rather than null
 * @param anyOrder whether its reader only counts, adds or takes extremes of its fields
 */
public record GroupLayout(boolean omitsKeys, boolean keepsEmpty, boolean anyOrder) {
  public static final GroupLayout USUAL = new GroupLayout(false, false);

  public GroupLayout(boolean omitsKeys, boolean keepsEmpty) {
    this(omitsKeys, keepsEmpty, false);
  }

  Shape shape(Grouping by, @Nullable Shape source, List<String> valueNames) {
    int keyCount = omitsKeys ? 0 : by.fields().size();
    String[] names = new String[keyCount + valueNames.size()];
    for (int i = 0; i < names.length; i++) {
      names[i] = i < keyCount ? by.fields().get(i).nameIn(source, i) : valueNames.get(i - keyCount);
    }
    return Shape.of(names).withKey(Ints.range(0, keyCount));
  }

  Seq table(Shape shape, Column[] keys, Column[] values, int size, Execution run) {
    return run.table(shape, omitsKeys ? values : sideBySide(keys, values), size);
  }

  /** The result for input without members. */
  @Nullable Seq empty(Shape shape, Execution run) {
    return keepsEmpty ? Seq.table(new Store(shape).ownedBy(run)) : null;
  }

  static Column[] sideBySide(Column[] left, Column[] right) {
    Column[] all = Arrays.copyOf(left, left.length + right.length);
    System.arraycopy(right, 0, all, left.length, right.length);
    return all;
  }
}
