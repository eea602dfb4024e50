package dev.spar.api;

import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Sharing;
import dev.spar.core.data.Store;
import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import dev.spar.core.stream.Cursor;
import dev.spar.core.value.Texts;
import dev.spar.core.value.Typing;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Converts values between SPL and plain Java. */
public final class JavaValues {
  private JavaValues() {}

  /** A value as plain Java, while its job is still running. */
  public static @Nullable Object view(@Nullable Object value) {
    return toJava(value, null);
  }

  /**
   * The value that a constant cell with this text has: a number, a date, a list, or else the text.
   */
  public static @Nullable Object constant(String text) {
    return SparException.guard(() -> view(Typing.constant(text)));
  }

  /** A table for a script. A row may be shorter than the names. */
  public static Members table(List<String> names, List<List<@Nullable Object>> rows) {
    Store store = new Store(Shape.of(names));
    rows.forEach(row -> store.append(row.stream().map(JavaValues::toSpl).toArray()));
    return new Members(Seq.table(store), null);
  }

  /** A value's text, as the function {@code string} gives it. */
  public static String text(Object value) {
    return SparException.guard(() -> Texts.of(Objects.requireNonNull(toSpl(value))));
  }

  static @Nullable Object toJava(@Nullable Object value, @Nullable Result result) {
    if (value instanceof Seq members) {
      return new Members(members, result);
    } else if (value instanceof Rec record) {
      return new Fields(record, result);
    }
    return value instanceof Cursor cursor ? new Rows(cursor, result) : value;
  }

  /** Collections and arrays are copied into sequences, and maps into records. */
  public static @Nullable Object toSpl(@Nullable Object value) {
    Type type = Type.of(value);
    if (value == null || type != Type.OTHER) {
      return value != null && type.isTemporal()
          ? Temporals.of(type, Temporals.micros(value))
          : value;
    } else if (value instanceof Members view) {
      return shared(view.members.live());
    } else if (value instanceof Fields view) {
      return shared(view.record);
    } else if (value instanceof Rows view) {
      return view.cursor;
    } else if (value instanceof Number number) {
      return number(number);
    } else if (value instanceof CharSequence || value instanceof Character) {
      return value.toString();
    } else if (value instanceof Map<?, ?> fields) {
      return Rec.of(shapeOf(fields), fields.values().stream().map(JavaValues::toSpl).toArray());
    } else if (value instanceof Collection<?> members) {
      return sequence(members);
    } else if (value.getClass().isArray()) {
      List<@Nullable Object> members = new ArrayList<>();
      for (int i = 0; i < Array.getLength(value); i++) {
        members.add(Array.get(value, i));
      }
      return sequence(members);
    }
    return temporal(value);
  }

  /** What one call gave may be passed to many others at once. */
  private static synchronized Object shared(Object value) {
    Sharing.guard(value);
    return value;
  }

  private static Object number(Number number) {
    if (number instanceof BigInteger whole) {
      return new BigDecimal(whole);
    } else if (number instanceof Byte || number instanceof Short) {
      return number.intValue();
    }
    return number instanceof Float
        ? (Object) Double.valueOf(number.toString())
        : (Object) number.doubleValue();
  }

  /** Maps that all have the same names make a table. */
  private static Seq sequence(Collection<?> members) {
    Object first = members.isEmpty() ? null : members.iterator().next();
    if (first instanceof Map<?, ?> fields && !(first instanceof Fields)) {
      Shape shape = shapeOf(fields);
      if (members.stream()
          .allMatch(member -> member instanceof Map<?, ?> other && shapeOf(other).equals(shape))) {
        Store store = new Store(shape);
        members.forEach(
            member ->
                store.append(
                    ((Map<?, ?>) member).values().stream().map(JavaValues::toSpl).toArray()));
        return Seq.table(store);
      }
    }
    ColumnBuilder values = new ColumnBuilder(members.size());
    members.forEach(member -> values.add(toSpl(member)));
    return new Seq(values.build());
  }

  private static Shape shapeOf(Map<?, ?> fields) {
    return Shape.of(fields.keySet().stream().map(String::valueOf).toList());
  }

  /** Anything that is no kind of time stays an opaque object. */
  private static @Nullable Object temporal(Object value) {
    if (value instanceof java.sql.Date date) {
      return date.toLocalDate();
    } else if (value instanceof java.sql.Time time) {
      return new java.sql.Timestamp(time.getTime()).toLocalDateTime().toLocalTime();
    } else if (value instanceof Date moment) {
      return toSpl(new java.sql.Timestamp(moment.getTime()).toLocalDateTime());
    } else if (value instanceof OffsetDateTime moment) {
      return temporal(moment.toInstant());
    } else if (value instanceof ZonedDateTime moment) {
      return temporal(moment.toInstant());
    }
    return value instanceof Instant instant
        ? toSpl(LocalDateTime.ofInstant(instant, ZoneId.systemDefault()))
        : value;
  }
}
