package dev.spar.adapters.dataset;

import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.value.Texts;
import dev.spar.core.value.Values;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The one type of a column that files store under different types. */
final class TypeUnion {
  private static final long EXACT_IN_A_FLOAT = 1L << 53;

  private TypeUnion() {}

  /** The type that holds the values of both; {@link Type#OTHER} if they stay as they are. */
  static Type of(Type a, Type b) {
    if (a == b || a == Type.NULL || b == Type.NULL) {
      return a == Type.NULL ? b : a;
    } else if (!a.isScalar() || !b.isScalar() || a == Type.BLOB || b == Type.BLOB) {
      return Type.OTHER;
    } else if (a.isNumber() && b.isNumber()) {
      return Collections.max(List.of(a, b)); // Numbers are declared from narrow to wide.
    } else if (Set.of(a, b).equals(Set.of(Type.DATE, Type.DATETIME))) {
      return Type.DATETIME;
    }
    return a.isTemporal() && b.isTemporal() ? Type.OTHER : Type.STRING;
  }

  /** Whether every value that is converted to the type then has it. */
  static boolean isCertain(Type type) {
    return type != Type.FLOAT && type != Type.DECIMAL;
  }

  static Column convert(Column values, Type type) {
    if (type == Type.OTHER || type == Type.NULL || values.type() == type) {
      return values;
    } else if (values.type() == Type.NULL) {
      return Column.nulls(type, values.size());
    } else if (values instanceof WordColumn ints
        && ints.types() == Type.INT.bit()
        && type == Type.LONG) {
      return new WordColumn(type, Arrays.copyOf(ints.words(), ints.size()));
    }
    ColumnBuilder converted = new ColumnBuilder(values.size());
    for (int i = 0; i < values.size(); i++) {
      converted.add(convert(values.get(i), type));
    }
    return converted.build();
  }

  /** A number that the type cannot hold exactly stays as it is. */
  static @Nullable Object convert(@Nullable Object value, Type type) {
    if (value instanceof Integer || value instanceof Long) {
      long integer = ((Number) value).longValue();
      if (type == Type.LONG) {
        return integer;
      } else if (type == Type.FLOAT
          && -EXACT_IN_A_FLOAT <= integer
          && integer <= EXACT_IN_A_FLOAT) {
        return (double) integer;
      }
    }
    if (type == Type.DECIMAL
        && value instanceof Number number
        && Double.isFinite(number.doubleValue())) {
      return Values.decimal(number);
    } else if (type == Type.DATETIME && value instanceof LocalDate date) {
      return date.atStartOfDay();
    }
    return type == Type.STRING && value != null ? Texts.inFile(value) : value;
  }
}
