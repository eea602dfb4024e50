package dev.spar.core.search;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An index that a script declares on any fields of a table. Values may repeat. */
public final class NamedIndex {
  private final Shape fields;
  private @Nullable Column indexedMembers;
  private Column[] indexedFields = {};
  private Seq keyed = Seq.empty();

  public NamedIndex(List<String> fields) {
    this.fields = Shape.of(fields).withKey(Ints.range(0, fields.size()));
  }

  public int width() {
    return fields.size();
  }

  /** The indexes of the records whose fields have these values. */
  public synchronized int[] find(Seq table, List<@Nullable Object> values) {
    Store store = table.column().store();
    Column[] stored = new Column[fields.size()];
    for (int i = 0; store != null && i < stored.length; i++) {
      stored[i] = store.column(store.shape().require(fields.name(i))).share();
    }
    // A shared column is replaced when it is written, so the same columns hold the same values.
    if (store == null
        || table.column() != indexedMembers
        || !Arrays.equals(stored, indexedFields)) {
      indexedMembers = table.column().share();
      indexedFields = stored;
      keyed = Seq.table(fields, Columns.fields(table.column(), fields), table.size());
    }
    return RecordFinder.all(keyed, values.toArray());
  }
}
