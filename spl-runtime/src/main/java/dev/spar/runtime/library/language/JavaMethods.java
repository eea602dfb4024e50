package dev.spar.runtime.library.language;

import dev.spar.api.JavaValues;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Calls static Java methods by name, choosing the overload that needs the least widening. */
final class JavaMethods {
  private static final List<Class<?>> NUMBERS = List.of(Integer.class, Long.class, Double.class);
  private static final int UNFIT = 1000;

  private JavaMethods() {}

  static @Nullable Object call(String name, List<@Nullable Object> arguments, ZoneId zone) {
    int dot = name.lastIndexOf('.');
    @Nullable Object[] values = arguments.stream().map(JavaValues::view).toArray();
    try {
      Class<?> declaring =
          Class.forName(
              name.substring(0, Math.max(0, dot)),
              true,
              Thread.currentThread().getContextClassLoader());
      Method method =
          Arrays.stream(declaring.getMethods())
              .filter(
                  each ->
                      each.getName().equals(name.substring(dot + 1))
                          && Modifier.isStatic(each.getModifiers()))
              .filter(each -> distance(each, values) < UNFIT)
              .min(
                  Comparator.<Method>comparingInt(each -> distance(each, values))
                      .thenComparing(Method::toString))
              .orElseThrow(
                  () ->
                      new SplException(
                          ErrorCode.UNKNOWN_FUNCTION,
                          "no public static method " + name + " takes these arguments"));
      return JavaValues.toSpl(method.invoke(null, values), () -> zone);
    } catch (InvocationTargetException e) {
      throw new SplException(
          ErrorCode.BAD_ARGUMENT,
          name + " failed: " + Objects.requireNonNull(e.getCause()).getMessage(),
          e.getCause());
    } catch (ReflectiveOperationException | LinkageError e) {
      throw new SplException(
          ErrorCode.UNKNOWN_FUNCTION, "cannot find or use the class of " + name, e);
    }
  }

  private static int distance(Method method, @Nullable Object[] values) {
    if (method.getParameterCount() != values.length) {
      return UNFIT;
    }
    int total = 0;
    for (int i = 0; i < values.length; i++) {
      total += distance(method.getParameterTypes()[i], values[i]);
    }
    return total;
  }

  private static int distance(Class<?> type, @Nullable Object value) {
    Class<?> boxed = MethodType.methodType(type).wrap().returnType();
    if (value == null) {
      return type.isPrimitive() ? UNFIT : 0;
    } else if (boxed.isInstance(value)) {
      return boxed == value.getClass() ? 0 : NUMBERS.size();
    }
    int from = NUMBERS.indexOf(value.getClass());
    return type.isPrimitive() && from >= 0 && NUMBERS.indexOf(boxed) > from
        ? NUMBERS.indexOf(boxed) - from
        : UNFIT;
  }
}
