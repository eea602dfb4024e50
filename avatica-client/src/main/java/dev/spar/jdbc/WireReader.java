package dev.spar.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a {@link WireWriter} wrote. A malformed message gives an unchecked exception, and
 * cannot make it allocate more than the message's own size suggests.
 */
public final class WireReader {
  private final ByteBuffer in;

  public WireReader(byte[] message) {
    in = ByteBuffer.wrap(message);
  }

  int size() {
    return in.limit();
  }

  public boolean flag() {
    return in.get() != 0;
  }

  public int number() {
    return in.getInt();
  }

  public long word() {
    return in.getLong();
  }

  private int count() {
    return Objects.checkIndex(in.getInt(), in.remaining() + 1);
  }

  public String text() {
    int length = count();
    in.position(in.position() + length);
    return new String(in.array(), in.position() - length, length, UTF_8);
  }

  private byte[] bytes() {
    byte[] bytes = new byte[count()];
    in.get(bytes);
    return bytes;
  }

  public @Nullable Object value() {
    return value(0);
  }

  private @Nullable Object value(int depth) {
    Objects.checkIndex(depth, 2 * Arguments.DEEPEST);
    int tag = in.get();
    if (tag == Wire.LIST) {
      return members(depth);
    } else if (tag == Wire.MAP) {
      return fields(depth);
    } else if (tag == Wire.TABLE) {
      in.get();
      return new Request.Table(members(depth).stream().map(String::valueOf).toList(), rows(depth));
    }
    return switch (Kind.of(tag)) {
      case NULL, OTHER -> null;
      case BOOLEAN -> flag();
      case INT -> (Object) number();
      case LONG -> (Object) word();
      case FLOAT -> (Object) Double.longBitsToDouble(word());
      case DATE -> WallClock.date(word());
      case TIME -> WallClock.time(word());
      case DATETIME -> WallClock.datetime(word());
      case INSTANT -> WallClock.datetime(word()).atOffset(ZoneOffset.ofTotalSeconds(number()));
      case SCALED, DECIMAL -> decimal(number());
      case STRING -> text();
      case BLOB -> bytes();
    };
  }

  private BigDecimal decimal(int scale) {
    return new BigDecimal(new BigInteger(bytes()), scale);
  }

  private List<@Nullable Object> members(int depth) {
    List<@Nullable Object> members = new ArrayList<>();
    for (int left = count(); left > 0; left--) {
      members.add(value(depth + 1));
    }
    return members;
  }

  private Map<String, @Nullable Object> fields(int depth) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (int left = count(); left > 0; left--) {
      fields.put(text(), value(depth + 1));
    }
    return fields;
  }

  /** A value that is known to be a list of lists. */
  List<List<@Nullable Object>> rows(int depth) {
    in.get();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int left = count(); left > 0; left--) {
      in.get();
      rows.add(members(depth + 1));
    }
    return rows;
  }

  public Request request() {
    String text = text();
    Map<Integer, @Nullable Object> values = new HashMap<>();
    in.get();
    fields(0).forEach((position, value) -> values.put(Integer.valueOf(position), value));
    in.get();
    return new Request(text, values, fields(0), word(), number(), number());
  }

  List<Outcome> outcomes() {
    List<Outcome> outcomes = new ArrayList<>();
    for (int left = count(); left > 0; left--) {
      List<Heading> headings = new ArrayList<>();
      for (int columns = count(); columns > 0; columns--) {
        headings.add(new Heading(text(), Kind.of(in.get())));
      }
      outcomes.add(new Outcome(headings, flag() ? block() : null, word()));
    }
    return outcomes;
  }

  Block block() {
    int rows = number();
    List<Vector> columns = new ArrayList<>();
    for (int left = number(); left > 0; left--) {
      Vector column = new Vector(Objects.checkIndex(rows, in.remaining()));
      in.get(column.kinds);
      if (flag()) {
        in.asLongBuffer().get(column.words);
        in.position(in.position() + Long.BYTES * rows);
      }
      column.qualifiers = flag() ? qualifiers(rows) : null;
      for (int row = 0; row < rows; row++) {
        if (!column.kind(row).isWord()) {
          column.setObject(row, column.kind(row), value());
        }
      }
      columns.add(column);
    }
    return new Block(rows, columns, flag());
  }

  private int[] qualifiers(int rows) {
    int[] qualifiers = new int[rows];
    int start = 0;
    while (start < rows) {
      int end = number();
      Arrays.fill(qualifiers, start, end, number());
      start = end;
    }
    return qualifiers;
  }
}
