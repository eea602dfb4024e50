package dev.spar.core.data;

import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Instants as microseconds since 1970 UTC, with the one zone in which they show. */
public final class InstantColumn extends LogicalColumn {
  private final ZoneId zone;

  /** Takes over a column of longs and nulls. */
  public InstantColumn(WordColumn micros, ZoneId zone) {
    super(micros);
    this.zone = zone;
  }

  /** The parts end to end; null unless all hold nulls or instants of one zone. */
  static @Nullable Column concat(List<Column> parts, int total) {
    List<Column> micros = new ArrayList<>();
    ZoneId zone = null;
    for (Column part : parts) {
      if (part instanceof InstantColumn instants && (zone == null || zone.equals(instants.zone))) {
        zone = instants.zone;
        micros.add(instants.physical);
      } else if (part instanceof WordColumn && part.type() == Type.NULL) {
        micros.add(part);
      } else {
        return null;
      }
    }
    return zone == null ? null : new InstantColumn(Columns.concatWords(micros, total), zone);
  }

  public ZoneId zone() {
    return zone;
  }

  /** The datetimes that the zone's clocks show. */
  public WordColumn wallClocks() {
    ZoneClock clock = ZoneClock.of(zone);
    long[] words = new long[size];
    byte[] tags = physical.tags() == null ? null : new byte[size];
    for (int i = 0; i < size; i++) {
      if (!isNull(i)) {
        words[i] = clock.wallClock(physical.words()[i]);
        if (tags != null) {
          tags[i] = Type.DATETIME.tag();
        }
      }
    }
    return new WordColumn(Type.DATETIME, words, size, tags);
  }

  @Override
  public boolean comparesWith(Column other) {
    return other instanceof InstantColumn;
  }

  @Override
  public @Nullable Object get(int index) {
    return isNull(index) ? null : Instants.of(physical.words()[index], zone);
  }

  @Override
  public int types() {
    return Type.INSTANT.bit() | nullBit();
  }

  @Override
  public Column gather(int[] indexes, int count) {
    return new InstantColumn((WordColumn) physical.gather(indexes, count), zone);
  }

  @Override
  public long bytes() {
    return physical.bytes();
  }

  @Override
  Column onSameArrays() {
    return new InstantColumn((WordColumn) physical.onSameArrays(), zone);
  }

  @Override
  Column copy(int from, int to) {
    return new InstantColumn((WordColumn) physical.copy(from, to), zone);
  }

  @Override
  Column write(int index, @Nullable Object value) {
    if (value == null) {
      writePhysical(index, Type.NULL, 0);
    } else if (value instanceof ZonedDateTime instant && instant.getZone().equals(zone)) {
      writePhysical(index, Type.LONG, Instants.micros(instant));
    } else {
      return writeBoxed(index, value);
    }
    return this;
  }
}
