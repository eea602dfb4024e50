package dev.spar.runtime.bind;

import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import java.util.List;

/**
 * A call that cannot be bound. It fails only if it runs, since a variable may hide its function.
 */
public final class UnboundCall extends Expr {
  private final SplException cause;
  private final List<Expr> arguments;

  public UnboundCall(Location location, SplException cause, List<Expr> arguments) {
    super(location);
    this.cause = cause.at(location);
    this.arguments = arguments;
  }

  public SplException cause() {
    return cause;
  }

  @Override
  public Object eval(Context context) {
    throw cause;
  }

  @Override
  public List<Expr> operands() {
    return arguments;
  }
}
