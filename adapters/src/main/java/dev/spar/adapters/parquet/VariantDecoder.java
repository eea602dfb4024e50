package dev.spar.adapters.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.adapters.binary.FileBytes;
import dev.spar.adapters.binary.ShortestFloat;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Instants;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.data.Temporals;
import dev.spar.core.error.SplException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Turns one value of Parquet's variant type, shredded or not, into records, sequences and scalars.
 */
final class VariantDecoder {
  private static final String ENCODED = "value";
  private static final String SHREDDED = "typed_value";
  private static final long NANOS_A_MICRO = 1000;

  private final ZoneId zone;
  private final List<String> names = new ArrayList<>();

  /** Each value takes a byte at least, which stops offsets that lead to one value many times. */
  private int valuesLeft;

  private VariantDecoder(byte[] metadata, ZoneId zone) {
    this.zone = zone;
    ByteBuffer in = ByteBuffer.wrap(metadata);
    int width = (in.get() >> 6 & 3) + 1;
    int[] offsets = unsigned(in, width, unsigned(in, width, 1)[0] + 1);
    for (int i = 0; i + 1 < offsets.length; i++) {
      names.add(
          new String(metadata, in.position() + offsets[i], offsets[i + 1] - offsets[i], UTF_8));
    }
  }

  /** The value of each record of stored parts. */
  static Column decode(Column stored, FileBytes file) {
    ColumnBuilder values = new ColumnBuilder(stored.size());
    ZoneId zone = file.file().job().zone();
    try {
      for (int i = 0; i < stored.size(); i++) {
        values.add(
            stored.get(i) instanceof Rec parts && part(parts, "metadata") instanceof byte[] metadata
                ? new VariantDecoder(metadata, zone).assemble(parts)
                : null);
      }
    } catch (SplException e) {
      throw e;
    } catch (RuntimeException e) {
      throw file.damaged("a variant cannot be decoded");
    }
    return values.build();
  }

  private static @Nullable Object part(Rec parts, String name) {
    int field = parts.shape().indexOf(name);
    return field < 0 ? null : parts.get(field);
  }

  private @Nullable Object assemble(Rec parts) {
    Object decoded = null;
    if (part(parts, ENCODED) instanceof byte[] bytes) {
      valuesLeft = bytes.length;
      decoded = value(ByteBuffer.wrap(bytes), 0, 0);
    }
    Object shredded = part(parts, SHREDDED);
    if (shredded instanceof Seq members) {
      Seq assembled = Seq.empty();
      members.forEach(member -> assembled.add(member instanceof Rec own ? assemble(own) : null));
      return assembled;
    } else if (shredded instanceof Rec object) {
      Map<String, @Nullable Object> fields = new TreeMap<>();
      for (int i = 0; i < object.shape().size(); i++) {
        if (object.get(i) instanceof Rec own
            && (part(own, ENCODED) != null || part(own, SHREDDED) != null)) {
          fields.put(object.shape().name(i), assemble(own));
        }
      }
      for (int i = 0; decoded instanceof Rec rest && i < rest.shape().size(); i++) {
        fields.put(rest.shape().name(i), rest.get(i));
      }
      return record(fields);
    }
    return shredded != null ? shredded : decoded;
  }

  /** An object has no order of its own, so its fields are sorted by name. */
  private static Object record(Map<String, @Nullable Object> fields) {
    Column[] columns =
        fields.values().stream().map(value -> Column.repeat(value, 1)).toArray(Column[]::new);
    return new Store(Shape.of(List.copyOf(fields.keySet())), columns, 1).value(0);
  }

  private @Nullable Object value(ByteBuffer bytes, int position, int depth) {
    Objects.checkIndex(depth, SchemaReader.DEEPEST);
    Objects.checkIndex(--valuesLeft, Integer.MAX_VALUE);
    ByteBuffer in = bytes.duplicate().order(LITTLE_ENDIAN).position(position);
    int first = in.get() & 0xFF;
    int header = first >> 2;
    return switch (first & 3) {
      case 0 -> primitive(header, in);
      case 1 -> new String(take(in, header), UTF_8);
      case 2 -> object(header, in, depth);
      default -> array(header, in, depth);
    };
  }

  private Object object(int header, ByteBuffer in, int depth) {
    int count = unsigned(in, (header & 16) == 0 ? 1 : 4, 1)[0];
    int[] ids = unsigned(in, (header >> 2 & 3) + 1, count);
    int[] offsets = unsigned(in, (header & 3) + 1, count + 1);
    Map<String, @Nullable Object> fields = new TreeMap<>();
    for (int i = 0; i < count; i++) {
      fields.put(names.get(ids[i]), value(in, in.position() + offsets[i], depth + 1));
    }
    return record(fields);
  }

  private Seq array(int header, ByteBuffer in, int depth) {
    int count = unsigned(in, (header & 4) == 0 ? 1 : 4, 1)[0];
    int[] offsets = unsigned(in, (header & 3) + 1, count + 1);
    Seq members = Seq.empty();
    for (int i = 0; i < count; i++) {
      members.add(value(in, in.position() + offsets[i], depth + 1));
    }
    return members;
  }

  /** The numbers are the type ids of the format's specification. */
  private @Nullable Object primitive(int type, ByteBuffer in) {
    return switch (type) {
      case 0 -> null;
      case 1, 2 -> type == 1;
      case 3 -> (int) in.get();
      case 4 -> (int) in.getShort();
      case 5 -> in.getInt();
      case 6 -> in.getLong();
      case 7 -> in.getDouble();
      case 8, 9, 10 -> decimal(in, Integer.BYTES << (type - 8));
      case 11 -> Temporals.date(Temporals.midnight(in.getInt()));
      case 12 -> Instants.of(withinTheCalendar(in.getLong()), zone);
      case 13 -> Temporals.datetime(withinTheCalendar(in.getLong()));
      case 14 -> ShortestFloat.widen(in.getFloat());
      case 15 -> take(in, in.getInt());
      case 16 -> new String(take(in, in.getInt()), UTF_8);
      case 17 -> Temporals.time(Objects.checkIndex(in.getLong(), Temporals.DAY));
      case 18 -> Instants.of(Math.floorDiv(in.getLong(), NANOS_A_MICRO), zone);
      case 19 -> Temporals.datetime(Math.floorDiv(in.getLong(), NANOS_A_MICRO));
      case 20 -> new UUID(in.order(ByteOrder.BIG_ENDIAN).getLong(), in.getLong()).toString();
      default -> throw new IllegalArgumentException("type " + type);
    };
  }

  private static long withinTheCalendar(long micros) {
    return Temporals.plusDays(micros, 0);
  }

  private static BigDecimal decimal(ByteBuffer in, int width) {
    int scale = in.get() & 0xFF;
    byte[] bigEndian = new byte[width];
    for (int i = width - 1; i >= 0; i--) {
      bigEndian[i] = in.get();
    }
    return new BigDecimal(new BigInteger(bigEndian), scale);
  }

  private static byte[] take(ByteBuffer in, int length) {
    byte[] bytes = new byte[Objects.checkIndex(length, in.remaining() + 1)];
    in.get(bytes);
    return bytes;
  }

  /** So many little-endian numbers of a width. */
  private static int[] unsigned(ByteBuffer in, int width, int count) {
    int[] numbers = new int[Objects.checkIndex(count, in.remaining() / width + 1)];
    for (int i = 0; i < count * width; i++) {
      numbers[i / width] |= (in.get() & 0xFF) << (8 * (i % width));
    }
    return numbers;
  }
}
