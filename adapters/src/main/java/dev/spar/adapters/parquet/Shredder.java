package dev.spar.adapters.parquet;

import dev.spar.adapters.parquet.Entries.Levels;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Takes a field's records and sequences apart into stored columns with levels. */
final class Shredder {
  /** A stored column, with the highest levels that it can have. */
  record Shred(List<String> path, ColumnType type, Entries entries, int defined, int repeated) {}

  private static final long EXACT_INTEGERS = 1L << 53;

  private final List<Shred> shreds = new ArrayList<>();

  private final ZoneId zone;

  private Shredder(ZoneId zone) {
    this.zone = zone;
  }

  static List<Shred> shred(String name, ColumnType type, Column values, ZoneId zone) {
    Shredder shredder = new Shredder(zone);
    Levels zeros = new Levels(new int[values.size()]);
    shredder.add(List.of(name), type, new Entries(values, zeros, zeros), 0, 0);
    return shredder.shreds;
  }

  /** Where something around a value is null or empty, the value is null too. */
  private void add(List<String> path, ColumnType type, Entries outer, int defined, int repeated) {
    Column values =
        switch (type.type()) {
          case FLOAT -> floats(outer.values(), path.get(0));
          case DATETIME, INSTANT -> datetimes(outer.values(), type.type(), path.get(0));
          default -> outer.values();
        };
    int[] levels = outer.definitions().array().clone();
    boolean nulls = values.mayHold(Type.NULL);
    for (int i = 0; i < levels.length; i++) {
      levels[i] += nulls && values.isNull(i) ? 0 : 1;
    }
    Entries own = new Entries(values, new Levels(levels), outer.repetitions());
    if (type.type() == Type.RECORD) {
      Column[] fields = Columns.fields(values, type.shape());
      for (int i = 0; i < fields.length; i++) {
        Entries field = new Entries(fields[i], own.definitions(), own.repetitions());
        add(below(path, type.shape().name(i)), type.parts().get(i), field, defined + 1, repeated);
      }
    } else if (type.type() == Type.SEQUENCE) {
      List<String> member = below(below(path, SchemaWriter.LIST), SchemaWriter.MEMBER);
      add(member, type.parts().get(0), spread(own, repeated + 1), defined + 2, repeated + 1);
    } else {
      shreds.add(new Shred(path, type, own, defined + 1, repeated));
    }
  }

  /** The values with each integer as a float, which must be exactly it. */
  private static Column floats(Column values, String name) {
    if (!values.mayHold(Type.INT) && !values.mayHold(Type.LONG)) {
      return values;
    }
    ColumnBuilder floats = new ColumnBuilder(values.size());
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      if (value instanceof Long whole && (whole > EXACT_INTEGERS || whole < -EXACT_INTEGERS)) {
        throw ColumnType.mixture(name, "floats", "an integer too long for one (" + whole + ")");
      }
      floats.add(value instanceof Number number ? (Object) number.doubleValue() : null);
    }
    return floats.build();
  }

  /** The values as all instants or all wall-clock times, each of which must stand for just it. */
  private Column datetimes(Column values, Type kind, String name) {
    if (!values.mayHold(kind == Type.INSTANT ? Type.DATETIME : Type.INSTANT)) {
      return values;
    }
    ColumnBuilder alike = new ColumnBuilder(values.size());
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      if (kind == Type.INSTANT && value instanceof LocalDateTime time) {
        if (zone.getRules().getValidOffsets(time).isEmpty()) {
          throw ColumnType.mixture(name, "instants", "a time that the clocks skip (" + time + ")");
        }
        value = time.atZone(zone);
      } else if (kind == Type.DATETIME && value instanceof ZonedDateTime instant) {
        if (!instant.equals(instant.withEarlierOffsetAtOverlap())) {
          throw ColumnType.mixture(
              name,
              "wall-clock datetimes",
              "an instant in the hour that the clocks repeat (" + instant.toOffsetDateTime() + ")");
        }
        value = instant.toLocalDateTime();
      }
      alike.add(value);
    }
    return alike.build();
  }

  private static List<String> below(List<String> path, String name) {
    return Stream.concat(path.stream(), Stream.of(name)).toList();
  }

  /** An entry for each member, and one for a sequence that has none. */
  private static Entries spread(Entries lists, int repeated) {
    Ints places = new Ints();
    Ints definitions = new Ints();
    Ints repetitions = new Ints();
    int members = 0;
    for (int i = 0; i < lists.size(); i++) {
      int size = lists.values().get(i) instanceof Seq list ? list.size() : 0;
      for (int member = 0; member < Math.max(1, size); member++) {
        places.add(size == 0 ? -1 : members++);
        definitions.add(lists.definitions().at(i) + (size == 0 ? 0 : 1));
        repetitions.add(member == 0 ? lists.repetitions().at(i) : repeated);
      }
    }
    return new Entries(
        members(lists.values()).gather(places.toArray()),
        new Levels(definitions.toArray()),
        new Levels(repetitions.toArray()));
  }

  /** The members of all the sequences, end to end. */
  static Column members(Column lists) {
    List<Column> parts = new ArrayList<>();
    for (int i = 0; i < lists.size(); i++) {
      if (lists.get(i) instanceof Seq list) {
        parts.add(list.column());
      }
    }
    return Columns.concat(parts);
  }

  /** The values that are not null. */
  static Column present(Column values) {
    return values.mayHold(Type.NULL) ? values.gather(Columns.present(values)) : values;
  }
}
