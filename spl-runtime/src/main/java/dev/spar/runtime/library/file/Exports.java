package dev.spar.runtime.library.file;

import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.plan.Plans;
import dev.spar.core.source.Sink;
import dev.spar.core.step.Project;
import dev.spar.core.stream.Cursor;
import java.util.List;

/** What every function that writes rows does with its {@code A, x:F, ...} arguments. */
public final class Exports {
  private Exports() {}

  /** Writes a sequence, or a cursor, which is then spent: the listed fields, or all if none are. */
  public static void write(
      Object data, List<NamedExpr> fields, Sink sink, Location location, Context context) {
    Plan rows = rowsOf(data, location);
    Plans.write(
        fields.isEmpty() ? rows : rows.then(new Project(fields, false, false), location),
        sink,
        context);
  }

  /** The plan of a sequence, a record, or a cursor, which is then spent. */
  public static Plan rowsOf(Object data, Location location) {
    if (data instanceof Cursor cursor) {
      return cursor.spend(location);
    } else if (data instanceof Seq members) {
      return Plan.of(members);
    } else if (data instanceof Rec record) {
      return Plan.of(Seq.of(record));
    }
    throw SplException.typeMismatch(
        "a sequence or a cursor is needed to export, not " + Type.of(data).description());
  }
}
