package dev.spar.runtime.catalog;

import dev.spar.core.function.Option;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A parameter of a declared method, a component of a parameter record, or an element of a list. */
public record ParameterSlot(String name, AnnotatedType annotated, @Nullable Option option) {
  /** Reflection parses a component's type anew each time, and every call site asks. */
  private static final ClassValue<List<ParameterSlot>> COMPONENTS =
      new ClassValue<>() {
        @Override
        protected List<ParameterSlot> computeValue(Class<?> type) {
          List<ParameterSlot> slots = new ArrayList<>();
          for (RecordComponent component : type.getRecordComponents()) {
            slots.add(
                new ParameterSlot(
                    component.getName(),
                    component.getAnnotatedType(),
                    component.getAnnotation(Option.class)));
          }
          return List.copyOf(slots);
        }
      };

  static List<ParameterSlot> of(Method method) {
    List<ParameterSlot> slots = new ArrayList<>();
    for (Parameter parameter : method.getParameters()) {
      slots.add(
          new ParameterSlot(
              parameter.getName(),
              parameter.getAnnotatedType(),
              parameter.getAnnotation(Option.class)));
    }
    return slots;
  }

  public Class<?> type() {
    return (Class<?>)
        (annotated.getType() instanceof ParameterizedType generic
            ? generic.getRawType()
            : annotated.getType());
  }

  public boolean isNullable() {
    return annotated.isAnnotationPresent(Nullable.class);
  }

  /** An element of this list, under the name that the form gives it. */
  public ParameterSlot element(String elementName) {
    return new ParameterSlot(
        elementName,
        ((AnnotatedParameterizedType) annotated).getAnnotatedActualTypeArguments()[0],
        null);
  }

  /** The components of this record; none for any other type. */
  public List<ParameterSlot> components() {
    return type().isRecord() ? COMPONENTS.get(type()) : List.of();
  }

  /** The options that it takes: its own, or those of its components. */
  public List<Option> options() {
    if (option != null) {
      return List.of(option);
    }
    List<Option> options = new ArrayList<>();
    for (ParameterSlot component : components()) {
      if (component.option != null) {
        options.add(component.option);
      }
    }
    return options;
  }
}
