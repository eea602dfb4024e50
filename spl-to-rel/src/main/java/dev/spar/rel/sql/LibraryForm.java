package dev.spar.rel.sql;

import com.google.common.primitives.Primitives;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A form of one of SPL's functions that SQL can call: one without effects, which takes values and
 * gives one. SQL passes the arguments in the order of the method's parameters.
 */
public record LibraryForm(Method method, SplFunction declared) {
  private static final Map<Class<?>, Type> VALUES =
      Map.ofEntries(
          Map.entry(Boolean.class, Type.BOOL),
          Map.entry(Integer.class, Type.LONG),
          Map.entry(Long.class, Type.LONG),
          Map.entry(Double.class, Type.FLOAT),
          Map.entry(Number.class, Type.FLOAT),
          Map.entry(BigDecimal.class, Type.DECIMAL),
          Map.entry(String.class, Type.STRING),
          Map.entry(LocalDate.class, Type.DATE),
          Map.entry(LocalTime.class, Type.TIME),
          Map.entry(LocalDateTime.class, Type.DATETIME),
          Map.entry(ZonedDateTime.class, Type.DATETIME),
          Map.entry(Temporal.class, Type.DATETIME),
          Map.entry(byte[].class, Type.BLOB),
          Map.entry(Seq.class, Type.OTHER),
          Map.entry(Rec.class, Type.OTHER),
          Map.entry(Object.class, Type.OTHER));

  /**
   * The forms that a call with these option letters may take, in the order in which to try them.
   */
  public static List<LibraryForm> find(String name, String options, Context context) {
    List<LibraryForm> forms = new ArrayList<>();
    for (Method method : context.scope().functionsNamed(name)) {
      for (SplFunction declared : method.getAnnotationsByType(SplFunction.class)) {
        LibraryForm form = new LibraryForm(method, declared);
        if (declared.form().startsWith(name + "(") && form.admits(options) && form.isCallable()) {
          forms.add(form);
        }
      }
    }
    return forms;
  }

  private boolean admits(String options) {
    return declared.when().chars().allMatch(letter -> options.indexOf(letter) >= 0)
        && declared.unless().chars().noneMatch(letter -> options.indexOf(letter) >= 0);
  }

  private boolean isCallable() {
    return declared.pure()
        && declared.records() != SplFunction.Records.OPAQUE
        && VALUES.containsKey(boxed(method.getReturnType()))
        && values().stream()
            .allMatch(
                value ->
                    VALUES.containsKey(boxed(value.getType()))
                        || value
                            .getParameterizedType()
                            .getTypeName()
                            .equals("java.util.List<java.lang.Object>"));
  }

  private static Class<?> boxed(Class<?> type) {
    return Primitives.wrap(type);
  }

  public String name() {
    return declared.form().substring(0, declared.form().indexOf('('));
  }

  /** The parameters that take arguments. A list takes all that remain. */
  public List<Parameter> values() {
    List<String> named = List.of(declared.form().substring(name().length()).split("\\W+"));
    return Arrays.stream(method.getParameters())
        .filter(parameter -> !parameter.isAnnotationPresent(Option.class))
        .filter(
            parameter -> named.contains(parameter.getName()) || parameter.getType() == List.class)
        .toList();
  }

  public boolean takes(int count) {
    List<Parameter> values = values();
    return count > values.size()
        ? !values.isEmpty() && values.get(values.size() - 1).getType() == List.class
        : values.stream()
            .skip(count)
            .allMatch(
                left ->
                    left.getType() == List.class
                        || left.getAnnotatedType().isAnnotationPresent(Nullable.class));
  }

  Type result() {
    return VALUES.getOrDefault(boxed(method.getReturnType()), Type.OTHER);
  }
}
