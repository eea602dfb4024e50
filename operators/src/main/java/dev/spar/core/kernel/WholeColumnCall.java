package dev.spar.core.kernel;

import dev.spar.core.data.Column;
import dev.spar.core.data.Lists;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Traits;
import dev.spar.core.function.Argument;
import dev.spar.core.function.Conversion;
import dev.spar.core.function.FunctionCall;
import dev.spar.core.function.Invocation;
import dev.spar.core.function.MemberCall;
import dev.spar.core.loop.LoopSite;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A call in which only the receiver or one argument varies, of a function with an overload that
 * takes a {@link Column} there. That gives a column of results, or null if it cannot.
 */
final class WholeColumnCall implements ColumnCall {
  private final Method overload;
  private final List<Argument> parameters;
  private final int varying;
  private final LoopSite column;

  private WholeColumnCall(Method overload, List<Argument> parameters, int varying, Expr column) {
    this.overload = overload;
    this.parameters = parameters;
    this.varying = varying;
    this.column = new LoopSite(column);
  }

  /** Null if the call is not such. */
  static @Nullable WholeColumnCall of(FunctionCall call, Predicate<Expr> isInvariant) {
    return call.traits().has(Traits.Flag.STATE)
        ? null
        : of(call.invocation(), call.invocation().arguments(), isInvariant);
  }

  static @Nullable WholeColumnCall of(MemberCall call, Predicate<Expr> isInvariant) {
    Invocation form = call.formOnSequence() != null ? call.formOnSequence() : call.formFor("");
    Class<?> receiverType = form == null ? null : form.receiverType();
    if (form == null || receiverType == null || call.traits().has(Traits.Flag.STATE)) {
      return null;
    }
    List<Argument> parameters = new ArrayList<>(form.arguments());
    parameters.add(
        0,
        new Argument.Evaluated(
            call.receiver(), new Conversion(form.name(), "its receiver", receiverType), false));
    return of(form, parameters, isInvariant);
  }

  private static @Nullable WholeColumnCall of(
      Invocation form, List<Argument> parameters, Predicate<Expr> isInvariant) {
    for (Method other : form.method().getDeclaringClass().getMethods()) {
      int varying = Arrays.asList(other.getParameterTypes()).indexOf(Column.class);
      Class<?>[] types = form.method().getParameterTypes();
      if (varying >= 0
          && varying < types.length
          && other.getName().equals(form.method().getName())) {
        types[varying] = Column.class;
        if (Arrays.equals(types, other.getParameterTypes())
            && parameters.get(varying) instanceof Argument.Evaluated given
            && parameters.stream()
                .allMatch(
                    each ->
                        each == given
                            || each instanceof Argument.Fixed
                            || each instanceof Argument.Caller
                            || (each instanceof Argument.Evaluated value
                                && isInvariant.test(value.expr())))) {
          return new WholeColumnCall(other, parameters, varying, given.expr());
        }
      }
    }
    return null;
  }

  @Override
  public Column values(Context loop, int from, int to) {
    @Nullable Object[] values = new Object[parameters.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] =
          i == varying ? column.in(loop).valuesIn(loop, from, to) : parameters.get(i).value(loop);
      loop.moveTo(from);
      Guards.check(values[i] != Argument.NULL_CALL);
    }
    try {
      Column results = (Column) overload.invoke(null, values);
      Guards.check(results != null);
      Lists lists = Lists.behind(Objects.requireNonNull(results));
      if (lists != null) {
        lists.ownedBy(loop.owner());
      }
      return results;
    } catch (InvocationTargetException | IllegalAccessException e) {
      throw SplException.from(e);
    }
  }
}
