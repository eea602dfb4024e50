package dev.spar.core.sort;

import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Type;

/**
 * What members are merged by when no key is given: a plain value itself, a record's primary key, or
 * all its fields if it has none.
 */
final class OwnKeys {
  private OwnKeys() {}

  static Column[] of(Column members) {
    Shape shape = new Seq(members).shape();
    if (shape == null || shape.size() == 0) {
      return new Column[] {members};
    }
    int[] fields = shape.hasKey() ? shape.key() : Ints.range(0, shape.size());
    Column[] keys = new Column[fields.length];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = withoutReferences(Columns.field(members, fields[i]));
    }
    return keys;
  }

  /** A reference stands for its record's key. */
  private static Column withoutReferences(Column values) {
    if (!values.mayHold(Type.RECORD)) {
      return values;
    }
    ColumnBuilder keys = new ColumnBuilder(values.size());
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      keys.add(value instanceof Rec record && record.shape().hasKey() ? record.key() : value);
    }
    return keys.build();
  }
}
