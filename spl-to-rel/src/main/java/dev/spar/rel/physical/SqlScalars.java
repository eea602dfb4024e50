package dev.spar.rel.physical;

import dev.spar.core.arithmetic.Arithmetic;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.function.Argument;
import dev.spar.core.function.Conversion;
import dev.spar.core.function.FunctionCall;
import dev.spar.core.function.Invocation;
import dev.spar.core.function.SplFunction;
import dev.spar.core.key.KeyTable;
import dev.spar.core.value.Texts;
import dev.spar.core.value.Values;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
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

  /** A call that plans show by its name and its operands. */
  static Expr call(Class<?> home, String name, List<Object> fixed, Expr... operands) {
    return call(home, name, Exprs.callText(name, List.of(operands)), fixed, List.of(operands));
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
              operand,
              new Conversion(name, "value", type),
              takesList || name.equals("single") || name.equals("finish")));
    }
    List<Argument> arguments = new ArrayList<>(fixed.stream().map(Argument.Fixed::new).toList());
    arguments.addAll(takesList ? List.of(new Argument.Repeated(values)) : values);
    for (Class<?> type : types.subList(arguments.size(), types.size())) {
      arguments.add(type == Context.class ? new Argument.Caller() : new Argument.Fixed(null));
    }
    return new FunctionCall(
        Exprs.text(text),
        new Invocation(name, method, method.getAnnotation(SplFunction.class), null, arguments));
  }

  @SplFunction(form = "number(value)", doc = "A value of no one type, which must be a number.")
  public static Number number(Object value) {
    if (value instanceof Number number) {
      return number;
    }
    throw SplException.typeMismatch("a number is needed, not " + Values.describe(value));
  }

  @SplFunction(form = "addTexts(left, right)", doc = "Fails, since + does not join text.")
  public static double addTexts(Object left, Object right) {
    throw SplException.typeMismatch(
            "cannot add " + Values.describe(left) + " and " + Values.describe(right))
        .hint(
            "To join text, write a || b or concat(a, b). To add numbers that are text, cast them.");
  }

  @SplFunction(
      form = "strip(start, end, characters, text)",
      doc = "Text without any of some characters at its start, its end or both.")
  public static String strip(boolean start, boolean end, String characters, String text) {
    int from = 0;
    int to = text.length();
    while (start && from < to && characters.indexOf(text.codePointAt(from)) >= 0) {
      from = text.offsetByCodePoints(from, 1);
    }
    while (end && from < to && characters.indexOf(text.codePointBefore(to)) >= 0) {
      to = text.offsetByCodePoints(to, -1);
    }
    return text.substring(from, to);
  }

  @SplFunction(
      form = "byValue(value)",
      doc =
          "A key that is equal for nested values with equal contents. In SPL a record equals only itself.")
  public static Object byValue(Object value) {
    return value instanceof Rec || value instanceof Seq ? '\0' + Texts.exact(value) : value;
  }

  @SplFunction(form = "array(value, ...)", doc = "A sequence of values.")
  public static Seq array(List<@Nullable Object> values) {
    return Seq.copyOf(values);
  }

  @SplFunction(form = "cardinality(items)", doc = "The length of a sequence.")
  public static int cardinality(Seq items) {
    return items.size();
  }

  @SplFunction(form = "series(first, last, step)", doc = "The integers from one to another.")
  public static Seq series(long first, long last, @Nullable Integer step) {
    int stride = step == null ? 1 : step;
    if (stride == 0) {
      throw SplException.badArgument("the step of generate_series cannot be 0");
    }
    long count = Math.max(0, Math.floorDiv(Arithmetic.subtract(last, first), stride) + 1);
    if (count >= Integer.MAX_VALUE) {
      throw new SplException(ErrorCode.LIMIT, "a series has more than 2 billion values");
    }
    return Seq.counting(first, (int) count, stride);
  }

  @SplFunction(
      form = "finish(function, state)",
      doc = "The result of an aggregate, given its state.")
  public static @Nullable Object finish(
      UnaryOperator<@Nullable Object> function, @Nullable Object state) {
    return function.apply(state);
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
