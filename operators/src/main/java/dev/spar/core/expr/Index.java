package dev.spar.core.expr;

import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code A(i)} and {@code A(p)}. */
public final class Index extends Expr implements Assignable {
  private final Expr target;
  private final Expr position;

  public Index(Location location, Expr target, Expr position) {
    super(location);
    this.target = target;
    this.position = position;
  }

  public Expr target() {
    return target;
  }

  public Expr position() {
    return position;
  }

  @Override
  public @Nullable Object eval(Context context) {
    Object members = target.eval(context);
    if (members == null) {
      return null;
    }
    try {
      return MemberAccess.at(
          members instanceof Tabular object ? object.asTable() : members, position.eval(context));
    } catch (SplException e) {
      throw located(e);
    }
  }

  @Override
  public void assign(Context context, @Nullable Object value) {
    MemberAccess.assign(target.eval(context), position.eval(context), value);
  }

  @Override
  protected boolean startsWithFirstOperand() {
    return true;
  }

  @Override
  public List<Expr> operands() {
    return List.of(target, position);
  }
}
