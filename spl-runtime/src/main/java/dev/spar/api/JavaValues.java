package dev.spar.api;

import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Instants;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Sharing;
import dev.spar.core.data.Store;
import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import dev.spar.core.value.Texts;
import dev.spar.core.value.Typing;
import dev.spar.runtime.parameter.ArgumentText;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Converts values between SPL and plain Java. */
public final class JavaValues {
  private JavaValues() {}

  /** A value as plain Java, while its job is still running. */
  public static @Nullable Object view(@Nullable Object value) {
    return Viewer.PLAIN.view(value);
  }

  /**
   * The value that a constant cell with this text has: a number, a date, a list, or else the text.
   */
  public static @Nullable Object constant(String text) {
    return SparException.guard(() -> Viewer.EXACT.view(Typing.constant(text)));
  }

  /**
   * The value of an argument that comes as text. It is typed as a {@link #constant}, except that
   * nothing is lost: a code such as {@code 007} stays text, a number with more digits than a float
   * holds is a decimal, and an ISO datetime keeps its offset. After a leading apostrophe, the rest
   * is text.
   */
  public static @Nullable Object argument(String text) {
    return text.startsWith("'")
        ? text.substring(1)
        : SparException.guard(() -> Viewer.EXACT.view(ArgumentText.value(text)));
  }

  /** A table for a script. A row may be shorter than the names. */
  public static Members table(List<String> names, List<List<@Nullable Object>> rows) {
    Store store = new Store(Shape.of(names));
    rows.forEach(row -> store.append(row.stream().map(JavaValues::toSpl).toArray()));
    return new Members(Seq.table(store), Viewer.PLAIN);
  }

  /** A value's text, as the function {@code string} gives it. */
  public static String text(Object value) {
    return SparException.guard(() -> Texts.of(Objects.requireNonNull(toSpl(value))));
  }

  /** A value's text in a printed result, with all of a time and no needless exponent. */
  public static String exactText(Object value) {
    return SparException.guard(() -> Texts.exact(Objects.requireNonNull(toSpl(value))));
  }

  /** Collections and arrays are copied into sequences, and maps into records. */
  public static @Nullable Object toSpl(@Nullable Object value) {
    return toSpl(value, null);
  }

  /** Likewise for a job, in whose zone the instants will show. With null, they keep their own. */
  public static @Nullable Object toSpl(@Nullable Object value, @Nullable Supplier<ZoneId> zone) {
    Type type = Type.of(value);
    if (value instanceof ZonedDateTime instant) {
      return Instants.of(instant.toInstant(), zone == null ? instant.getZone() : zone.get());
    } else if (value == null || type != Type.OTHER) {
      return value != null && type.isTemporal()
          ? Temporals.of(type, Temporals.micros(value))
          : value;
    } else if (value instanceof Members view) {
      Seq members = (Seq) shared(view.members.live());
      Supplier<ZoneId> own = view.viewer.zone();
      return zone == null || (own != null && own.get().equals(zone.get()))
          ? members
          : Rezoning.of(members, zone.get());
    } else if (value instanceof Fields view) {
      return shared(view.record);
    } else if (value instanceof Rows view) {
      return view.cursor;
    } else if (value instanceof Number number) {
      return number(number);
    } else if (value instanceof CharSequence || value instanceof Character) {
      return value.toString();
    } else if (value instanceof Map<?, ?> fields) {
      return Rec.of(shapeOf(fields), valuesOf(fields, zone));
    } else if (value instanceof Collection<?> members) {
      return sequence(members, zone);
    } else if (value.getClass().isArray()) {
      List<@Nullable Object> members = new ArrayList<>();
      for (int i = 0; i < Array.getLength(value); i++) {
        members.add(Array.get(value, i));
      }
      return sequence(members, zone);
    }
    return temporal(value, zone);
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
  private static Seq sequence(Collection<?> members, @Nullable Supplier<ZoneId> zone) {
    Object first = members.isEmpty() ? null : members.iterator().next();
    if (first instanceof Map<?, ?> fields && !(first instanceof Fields)) {
      Shape shape = shapeOf(fields);
      if (members.stream()
          .allMatch(member -> member instanceof Map<?, ?> other && shapeOf(other).equals(shape))) {
        Store store = new Store(shape);
        members.forEach(member -> store.append(valuesOf((Map<?, ?>) member, zone)));
        return Seq.table(store);
      }
    }
    ColumnBuilder values = new ColumnBuilder(members.size());
    members.forEach(member -> values.add(toSpl(member, zone)));
    return new Seq(values.build());
  }

  private static @Nullable Object[] valuesOf(Map<?, ?> fields, @Nullable Supplier<ZoneId> zone) {
    return fields.values().stream().map(value -> toSpl(value, zone)).toArray();
  }

  private static Shape shapeOf(Map<?, ?> fields) {
    return Shape.of(fields.keySet().stream().map(String::valueOf).toList());
  }

  /** Anything that is no kind of time stays an opaque object. */
  private static @Nullable Object temporal(Object value, @Nullable Supplier<ZoneId> zone) {
    if (value instanceof java.sql.Date date) {
      return date.toLocalDate();
    } else if (value instanceof java.sql.Time time) {
      return new java.sql.Timestamp(time.getTime()).toLocalDateTime().toLocalTime();
    } else if (value instanceof java.sql.Timestamp moment) {
      return toSpl(moment.toLocalDateTime());
    } else if (value instanceof Date moment) {
      return temporal(moment.toInstant(), zone);
    } else if (value instanceof OffsetDateTime moment) {
      return toSpl(moment.toZonedDateTime(), zone);
    }
    return value instanceof Instant instant
        ? Instants.of(instant, zone == null ? ZoneId.systemDefault() : zone.get())
        : value;
  }
}
