package dev.spar.rel.physical;

import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Temporals;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.function.Argument;
import dev.spar.core.function.Call;
import dev.spar.core.function.Conversion;
import dev.spar.core.function.Invocation;
import dev.spar.core.function.SplFunction;
import dev.spar.core.key.KeyTable;
import dev.spar.core.value.Texts;
import dev.spar.core.value.Values;
import java.lang.reflect.Method;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The functions that translated expressions call. They are declared as a script's are, so that
 * generated loops can call them; the overloads serve those loops.
 */
public final class SqlScalars {
  private SqlScalars() {}

  /** A call of the function of that name, whose fixed arguments come first. */
  static Expr call(String name, String text, List<Object> fixed, List<Expr> operands) {
    return call(SqlScalars.class, name, text, fixed, operands);
  }

  /** Likewise of another class. Parameters for which no operand is left get null. */
  static Expr call(
      Class<?> home, String name, String text, List<Object> fixed, List<Expr> operands) {
    Method method =
        Arrays.stream(home.getMethods())
            .filter(
                each -> each.getName().equals(name) && each.isAnnotationPresent(SplFunction.class))
            .findFirst()
            .orElseThrow();
    List<Class<?>> types = List.of(method.getParameterTypes());
    boolean takesList = types.contains(List.class);
    List<Argument> values = new ArrayList<>();
    for (Expr operand : operands) {
      Class<?> type = takesList ? Object.class : types.get(fixed.size() + values.size());
      values.add(
          new Argument.Evaluated(
              operand, new Conversion(name, "value", type), takesList || name.equals("single")));
    }
    List<Argument> arguments = new ArrayList<>(fixed.stream().map(Argument.Fixed::new).toList());
    arguments.addAll(takesList ? List.of(new Argument.Repeated(values)) : values);
    for (Class<?> type : types.subList(arguments.size(), types.size())) {
      arguments.add(type == Context.class ? new Argument.Caller() : new Argument.Fixed(null));
    }
    return new Call(
        Exprs.text(text),
        new Invocation(name, method, method.getAnnotation(SplFunction.class), null, arguments));
  }

  private static LocalDate date(Object temporal) {
    return Temporals.date(Temporals.micros(temporal));
  }

  @SplFunction(form = "year(date)", doc = "The year of a date.")
  public static int year(Object date) {
    return date(date).getYear();
  }

  @SplFunction(form = "month(date)", doc = "The month of a date.")
  public static int month(Object date) {
    return date(date).getMonthValue();
  }

  @SplFunction(form = "day(date)", doc = "The day of the month.")
  public static int day(Object date) {
    return date(date).getDayOfMonth();
  }

  @SplFunction(form = "toFloat(number)", doc = "A number as a float.")
  public static double toFloat(Object number) {
    return ((Number) number).doubleValue();
  }

  public static double toFloat(long number) {
    return (double) number;
  }

  public static double toFloat(double number) {
    return number;
  }

  @SplFunction(form = "number(value)", doc = "A value of no one type, which must be a number.")
  public static Number number(Object value) {
    if (value instanceof Number number) {
      return number;
    }
    throw SplException.typeMismatch("a number is needed, not " + Values.describe(value));
  }

  @SplFunction(form = "text(value)", doc = "A value of no one type, as text.")
  public static String text(Object value) {
    return Texts.of(value);
  }

  @SplFunction(form = "isAmong(choices, value)", doc = "Whether a value is in a list.")
  public static boolean isAmong(KeyTable choices, Object value) {
    return choices.find(value) >= 0;
  }

  @SplFunction(form = "item(holder, key)", doc = "A record's field, or a sequence's member.")
  public static @Nullable Object item(Object holder, Object key) {
    if (holder instanceof Rec record && key instanceof String name) {
      return record.shape().indexOf(name) < 0 ? null : record.get(name);
    } else if (holder instanceof Seq members && key instanceof Number position) {
      long index = position.longValue() - 1;
      return index < 0 || index >= members.size() ? null : members.get((int) index);
    }
    throw SplException.typeMismatch(
        Values.describe(holder) + " has no item that is " + Values.describe(key));
  }

  @SplFunction(form = "single(value, rows)", doc = "The value of a scalar subquery.")
  public static @Nullable Object single(@Nullable Object value, @Nullable Object rows) {
    if (rows instanceof Number count && count.longValue() > 1) {
      throw SplException.badArgument(
          "a subquery that stands for one value gives " + rows + " rows");
    }
    return value;
  }

  @SplFunction(form = "apply(function, value, ...)", doc = "One of Calcite's functions.")
  public static @Nullable Object apply(CalciteFunction function, List<@Nullable Object> values) {
    return function.apply(values);
  }

  @SplFunction(form = "draw(function, value, ...)", doc = "One that is random.", pure = false)
  public static @Nullable Object draw(CalciteFunction function, List<@Nullable Object> values) {
    return function.apply(values);
  }
}
