package dev.spar.core.function;

import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.aggregate.AggregateExpr;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.loop.LoopSite;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How one Java parameter of a function gets its value at each call. */
public sealed interface Argument {
  /** What {@link #value} gives when a value that may not be null is null. */
  Object NULL_CALL = new Object();

  @Nullable Object value(Context context);

  /**
   * Adds its expressions: those evaluated once to the first list, loop expressions to the second.
   */
  default void collect(List<Expr> operands, List<Expr> loopOperands) {}

  /** Whether every call gets the same value, which then needs making only once. */
  default boolean isSameEachCall() {
    return false;
  }

  /** An option, a name, a location, or null for what was left out. */
  record Fixed(@Nullable Object fixed) implements Argument {
    @Override
    public @Nullable Object value(Context context) {
      return fixed;
    }

    @Override
    public boolean isSameEachCall() {
      return true;
    }
  }

  record Caller() implements Argument {
    @Override
    public Object value(Context context) {
      return context;
    }
  }

  record Evaluated(Expr expr, Conversion conversion, boolean nullable) implements Argument {
    @Override
    public @Nullable Object value(Context context) {
      Object value = expr.eval(context);
      try {
        Object converted = conversion.apply(value);
        return converted == null && !nullable ? NULL_CALL : converted;
      } catch (SplException e) {
        throw e.at(expr.location());
      }
    }

    @Override
    public void collect(List<Expr> operands, List<Expr> loopOperands) {
      operands.add(expr);
    }
  }

  record Unevaluated(Expr expr) implements Argument {
    @Override
    public Object value(Context context) {
      return expr;
    }

    @Override
    public boolean isSameEachCall() {
      return true;
    }

    @Override
    public void collect(List<Expr> operands, List<Expr> loopOperands) {
      operands.add(expr);
    }
  }

  record Loop(LoopSite site) implements Argument {
    @Override
    public Object value(Context context) {
      return site.in(context);
    }

    @Override
    public void collect(List<Expr> operands, List<Expr> loopOperands) {
      loopOperands.add(site.expr());
    }
  }

  record Aggregating(LoopSite result, List<Invocation> calls, List<String> names)
      implements Argument {
    @Override
    public Object value(Context context) {
      List<Aggregate> aggregates = new ArrayList<>(calls.size());
      for (Invocation call : calls) {
        if (!(call.invoke(null, context) instanceof Aggregate aggregate)) {
          throw SplException.badArgument("an argument of " + call.name() + " is null");
        }
        aggregates.add(aggregate);
      }
      return new AggregateExpr(result.in(context), aggregates, names);
    }

    @Override
    public void collect(List<Expr> operands, List<Expr> loopOperands) {
      loopOperands.add(result.expr());
      for (Invocation call : calls) {
        operands.addAll(call.operands());
        loopOperands.addAll(call.loopOperands());
      }
    }
  }

  record Repeated(List<Argument> elements) implements Argument {
    @Override
    public Object value(Context context) {
      List<@Nullable Object> values = new ArrayList<>(elements.size());
      for (Argument element : elements) {
        Object value = element.value(context);
        if (value == NULL_CALL) {
          return NULL_CALL;
        }
        values.add(value);
      }
      return values;
    }

    @Override
    public boolean isSameEachCall() {
      return elements.stream().allMatch(Argument::isSameEachCall);
    }

    @Override
    public void collect(List<Expr> operands, List<Expr> loopOperands) {
      elements.forEach(element -> element.collect(operands, loopOperands));
    }
  }

  /** A Java record. */
  record Compound(Constructor<?> constructor, List<Argument> components) implements Argument {
    @Override
    public Object value(Context context) {
      @Nullable Object[] values = new Object[components.size()];
      for (int i = 0; i < values.length; i++) {
        values[i] = components.get(i).value(context);
        if (values[i] == NULL_CALL) {
          return NULL_CALL;
        }
      }
      return make(values);
    }

    @Override
    public boolean isSameEachCall() {
      return components.stream().allMatch(Argument::isSameEachCall);
    }

    /** Its value, if all its components are fixed. */
    public Object constant() {
      return make(components.stream().map(component -> ((Fixed) component).fixed()).toArray());
    }

    private Object make(@Nullable Object[] values) {
      try {
        return constructor.newInstance(values);
      } catch (InvocationTargetException e) {
        throw SplException.from(Objects.requireNonNull(e.getCause()));
      } catch (ReflectiveOperationException e) {
        throw SplException.from(e);
      }
    }

    @Override
    public void collect(List<Expr> operands, List<Expr> loopOperands) {
      components.forEach(component -> component.collect(operands, loopOperands));
    }
  }
}
