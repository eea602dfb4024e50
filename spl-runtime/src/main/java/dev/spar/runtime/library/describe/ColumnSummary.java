package dev.spar.runtime.library.describe;

import dev.spar.core.data.Column;
import dev.spar.core.data.Type;
import dev.spar.core.value.Values;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one column holds, gathered batch by batch. */
final class ColumnSummary {
  private final Map<Type, Long> counts = new EnumMap<>(Type.class);

  /** The least and the greatest of each group of types that compare with each other. */
  private final Map<Type, Object[]> bounds = new EnumMap<>(Type.class);

  private long nulls;
  private boolean hasFalse;

  void add(Column values) {
    long[] tally = new long[Type.values().length];
    for (int row = 0; row < values.size(); row++) {
      Object value = values.get(row);
      Type type = Type.of(value);
      tally[type.ordinal()]++;
      if (value != null && type.isScalar()) {
        hasFalse |= value.equals(false);
        Object[] range = bounds.computeIfAbsent(family(type), first -> new Object[] {value, value});
        range[0] = Values.compare(value, range[0]) < 0 ? value : range[0];
        range[1] = Values.compare(value, range[1]) > 0 ? value : range[1];
      }
    }
    for (Type type : Type.values()) {
      if (type == Type.NULL) {
        nulls += tally[type.ordinal()];
      } else if (tally[type.ordinal()] > 0) {
        counts.merge(type, tally[type.ordinal()], Long::sum);
      }
    }
  }

  private static Type family(Type type) {
    return type.isNumber()
        ? Type.FLOAT
        : type.isTemporal() && type != Type.TIME ? Type.DATETIME : type;
  }

  /** Such as {@code int}, or {@code 98 int, 2 string} with the commonest first. */
  @Nullable String type() {
    return counts.isEmpty()
        ? null
        : commonestFirst()
            .map(
                type ->
                    (counts.size() > 1 ? counts.get(type) + " " : "")
                        + type.name().toLowerCase(Locale.ROOT))
            .collect(Collectors.joining(", "));
  }

  private Stream<Type> commonestFirst() {
    return counts.entrySet().stream()
        .sorted(Map.Entry.<Type, Long>comparingByValue().reversed())
        .map(Map.Entry::getKey);
  }

  long nulls() {
    return nulls;
  }

  long filled() {
    return counts.values().stream().mapToLong(Long::longValue).sum();
  }

  boolean hasFalse() {
    return hasFalse;
  }

  /**
   * The least or greatest among the values of the commonest type and those that compare with them.
   */
  @Nullable Object bound(boolean greatest) {
    return commonestFirst()
        .findFirst()
        .map(type -> bounds.get(family(type)))
        .map(range -> range[greatest ? 1 : 0])
        .orElse(null);
  }
}
