package dev.spar.core.expr;

import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Seq;
import dev.spar.core.error.Location;
import java.util.List;

/** {@code [a,b]}: a new sequence at each evaluation. */
public final class SequenceOf extends Expr {
  private final List<Expr> members;

  public SequenceOf(Location location, List<Expr> members) {
    super(location);
    this.members = List.copyOf(members);
  }

  @Override
  public Object eval(Context context) {
    ColumnBuilder values = new ColumnBuilder(members.size());
    for (Expr member : members) {
      values.add(member.eval(context));
    }
    return new Seq(values.build());
  }

  @Override
  public List<Expr> operands() {
    return members;
  }
}
