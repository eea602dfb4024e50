package dev.spar.core.kernel;

import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Traits;
import dev.spar.core.function.Argument;
import dev.spar.core.function.Invocation;
import dev.spar.core.function.MemberCall;
import dev.spar.core.loop.LoopSite;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * {@code A.f(x)} on one sequence for all members, where f has an overload that takes a column of x
 * and gives a column of results, or null if it cannot.
 */
final class LookupCall implements ColumnCall {
  private final Expr receiver;
  private final Method overload;
  private final List<Argument> arguments;
  private final LoopSite wanted;

  private LookupCall(Expr receiver, Method overload, List<Argument> arguments, Expr wanted) {
    this.receiver = receiver;
    this.overload = overload;
    this.arguments = arguments;
    this.wanted = new LoopSite(wanted);
  }

  /** Null if the call is no such lookup. */
  static @Nullable LookupCall of(MemberCall call) {
    Invocation form = call.formOnSequence();
    if (form == null
        || form.operands().size() != 1
        || call.traits().has(Traits.Flag.STATE)
        || !(form.arguments().get(0) instanceof Argument.Evaluated wanted)
        || !form.arguments().stream().skip(1).allMatch(Argument.Fixed.class::isInstance)
        || form.receiverType() != Seq.class) {
      return null;
    }
    Class<?>[] types = form.method().getParameterTypes();
    types[1] = Column.class;
    for (Method other : form.method().getDeclaringClass().getMethods()) {
      if (other.getName().equals(form.method().getName())
          && Arrays.equals(other.getParameterTypes(), types)) {
        return new LookupCall(call.receiver(), other, form.arguments(), wanted.expr());
      }
    }
    return null;
  }

  @Override
  public Column values(Context loop, int from, int to) {
    @Nullable Object[] values = new Object[1 + arguments.size()];
    values[0] = receiver.eval(loop);
    values[1] = wanted.in(loop).valuesIn(loop, from, to);
    for (int i = 1; i < arguments.size(); i++) {
      values[1 + i] = arguments.get(i).value(loop);
    }
    loop.moveTo(from);
    try {
      Object results = values[0] instanceof Seq ? overload.invoke(null, values) : null;
      Guards.check(results != null);
      return (Column) Objects.requireNonNull(results);
    } catch (InvocationTargetException | IllegalAccessException e) {
      throw SplException.from(e);
    }
  }
}
