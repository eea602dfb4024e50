package dev.spar.core.function;

import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Traits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call of a function that has no receiver. */
public final class Call extends Expr implements Chainable {
  private final Invocation invocation;

  public Call(Location location, Invocation invocation) {
    super(location);
    this.invocation = invocation;
  }

  public Invocation invocation() {
    return invocation;
  }

  @Override
  public @Nullable Object eval(Context context) {
    return Chainable.finish(evalChain(context), context, location());
  }

  @Override
  public @Nullable Object evalChain(Context context) {
    try {
      return Chainable.started(invocation.invoke(null, context), context, location());
    } catch (SplException e) {
      throw located(e);
    }
  }

  @Override
  public List<Expr> operands() {
    return invocation.operands();
  }

  @Override
  public List<Expr> loopOperands() {
    return invocation.loopOperands();
  }

  @Override
  protected Traits ownTraits() {
    return invocation.traits();
  }
}
