package dev.spar.api;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Type;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Arrays;

/** Brings the instants of a sequence or table that was made elsewhere into a job's zone. */
final class Rezoning {
  private Rezoning() {}

  /** The sequence itself, unless its members or their fields are instants of another zone. */
  static Seq of(Seq members, ZoneId zone) {
    Shape shape = members.column().store() == null ? null : members.shape();
    if (shape == null) {
      Column moved = of(members.column(), zone);
      return moved == members.column() ? members : new Seq(moved);
    }
    Column[] fields = Columns.fields(members.column(), shape);
    Column[] moved = Arrays.stream(fields).map(field -> of(field, zone)).toArray(Column[]::new);
    return Arrays.equals(fields, moved) ? members : Seq.table(shape, moved, members.size());
  }

  private static Column of(Column column, ZoneId zone) {
    if (!column.mayHold(Type.INSTANT)) {
      return column;
    }
    var values = column.toArray();
    boolean changed = false;
    for (int i = 0; i < values.length; i++) {
      if (values[i] instanceof ZonedDateTime instant && !instant.getZone().equals(zone)) {
        values[i] = instant.withZoneSameInstant(zone);
        changed = true;
      }
    }
    return changed ? Column.of(values) : column;
  }
}
