package dev.spar.api;

import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.stream.Cursor;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Shows a job's values as plain Java. Each view hands it on to the values inside.
 *
 * @param result what is told when a cursor closes
 * @param zone the job's, if the values come from one. It is asked late, since that loads the zone
 *     database.
 * @param withInstants whether an instant shows as itself, rather than as its wall clock
 */
record Viewer(@Nullable Result result, @Nullable Supplier<ZoneId> zone, boolean withInstants) {
  static final Viewer PLAIN = new Viewer(null, null, false);
  static final Viewer EXACT = new Viewer(null, null, true);

  @Nullable Object view(@Nullable Object value) {
    if (value instanceof Seq members) {
      return new Members(members, this);
    } else if (value instanceof Rec record) {
      return new Fields(record, this);
    } else if (value instanceof ZonedDateTime instant && !withInstants) {
      return instant.toLocalDateTime();
    }
    return value instanceof Cursor cursor ? new Rows(cursor, this) : value;
  }
}
