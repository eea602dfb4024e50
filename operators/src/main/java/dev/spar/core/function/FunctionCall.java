package dev.spar.core.function;

import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.CellRef;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Name;
import dev.spar.core.expr.Running;
import dev.spar.core.expr.Traits;
import dev.spar.core.value.Rope;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call of a function that has no receiver. */
public final class FunctionCall extends Expr implements Chainable {
  private final Invocation invocation;
  private final @Nullable OpenWindow openWindow;

  /** The cell or variable that it measures, or adds text to; else null. */
  private final @Nullable Expr text;

  private final boolean joinsTexts;

  public FunctionCall(Location location, Invocation invocation) {
    super(location);
    this.invocation = invocation;
    openWindow = OpenWindow.ofCall(invocation);
    joinsTexts = invocation.method().isAnnotationPresent(JoinsTexts.class);
    Expr first = invocation.operands().isEmpty() ? null : invocation.operands().get(0);
    boolean takesRopes = joinsTexts || invocation.method().isAnnotationPresent(MeasuresText.class);
    text =
        takesRopes
                && (first instanceof Name || first instanceof CellRef || first instanceof Running)
            ? first
            : null;
  }

  public Invocation invocation() {
    return invocation;
  }

  @Override
  public @Nullable Object eval(Context context) {
    return Chainable.finish(evalChain(context), context, location());
  }

  @Override
  public @Nullable Object evalRope(Context context) {
    Object first = text != null && joinsTexts ? text.evalRope(context) : null;
    if (!Rope.isLong(first)) {
      return eval(context);
    }
    List<@Nullable Object> rest = new ArrayList<>();
    operands().stream().skip(1).forEach(operand -> rest.add(operand.eval(context)));
    try {
      return Rope.join(first, invocation.callWith(rest));
    } catch (SplException e) {
      throw located(e);
    }
  }

  /** Null unless it aggregates a window with an open end. */
  public @Nullable OpenWindow openWindow() {
    return openWindow;
  }

  @Override
  public @Nullable Object evalChain(Context context) {
    try {
      if (text != null && !joinsTexts && text.evalRope(context) instanceof Rope rope) {
        return rope.length();
      }
      Object total = openWindow == null ? OpenWindow.UNKNOWN : openWindow.lookUp(context);
      if (total != OpenWindow.UNKNOWN) {
        return total;
      }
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
