package dev.spar.core.expr;

import dev.spar.core.data.Rec;
import dev.spar.core.data.Shape;
import dev.spar.core.error.Location;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** <code>{name:x}</code>: a new record at each evaluation. */
public final class RecordOf extends Expr {
  private final Shape shape;
  private final List<Expr> fields;

  public RecordOf(Location location, Shape shape, List<Expr> fields) {
    super(location);
    this.shape = shape;
    this.fields = List.copyOf(fields);
  }

  @Override
  public Object eval(Context context) {
    @Nullable Object[] values = new Object[fields.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = fields.get(i).eval(context);
    }
    Rec record = Rec.of(shape, values);
    record.store().ownedBy(context.owner());
    return record;
  }

  @Override
  public List<Expr> operands() {
    return fields;
  }
}
