package dev.spar.runtime.library.math;

import dev.spar.core.data.Seq;
import dev.spar.core.function.Misuse;
import dev.spar.core.value.Texts;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads arguments that are numbers, or sequences of them. */
final class NumericArguments {
  private NumericArguments() {}

  /** The numbers among the values and in their sequences, at any depth. Nulls are left out. */
  static List<Number> spread(String function, List<@Nullable Object> values) {
    List<Number> numbers = new ArrayList<>(values.size());
    addAll(function, values, numbers, 0);
    return numbers;
  }

  private static void addAll(
      String function, Iterable<@Nullable Object> values, List<Number> numbers, int depth) {
    for (Object value : values) {
      if (value instanceof Seq members) {
        addAll(function, members, numbers, Texts.deeper(depth));
      } else if (value != null) {
        numbers.add(number(function, value));
      }
    }
  }

  /** The members of a lone sequence, or else the arguments themselves. */
  static Iterable<@Nullable Object> listed(List<@Nullable Object> values) {
    return values.size() == 1 && values.get(0) instanceof Seq members ? members : values;
  }

  static Number number(String function, @Nullable Object value) {
    if (value instanceof Number number) {
      return number;
    }
    throw Misuse.wrongType(function, "a number", value);
  }
}
