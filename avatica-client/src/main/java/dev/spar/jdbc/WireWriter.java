package dev.spar.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds one message of the {@link Wire}. */
public final class WireWriter {
  private static final int LARGEST = Integer.MAX_VALUE - 16;

  private ByteBuffer out = ByteBuffer.allocate(256);

  private ByteBuffer room(long bytes) {
    if (out.remaining() < bytes) {
      out =
          ByteBuffer.allocate((int) Math.min(LARGEST, 2 * (out.position() + bytes)))
              .put(out.flip());
    }
    return out;
  }

  public void writeTo(OutputStream target) throws IOException {
    target.write(out.array(), 0, out.position());
  }

  public WireWriter flag(boolean value) {
    return tag(value ? 1 : 0);
  }

  private WireWriter tag(int tag) {
    room(1).put((byte) tag);
    return this;
  }

  public WireWriter number(int value) {
    room(Integer.BYTES).putInt(value);
    return this;
  }

  WireWriter word(long value) {
    room(Long.BYTES).putLong(value);
    return this;
  }

  public WireWriter text(String value) {
    return bytes(value.getBytes(UTF_8));
  }

  private WireWriter bytes(byte[] value) {
    room(Integer.BYTES + (long) value.length).putInt(value.length).put(value);
    return this;
  }

  public WireWriter value(@Nullable Object value) throws SQLException {
    if (value == null) {
      return tag(Kind.NULL.ordinal());
    } else if (value instanceof String text) {
      return tag(Kind.STRING.ordinal()).text(text);
    } else if (value instanceof Boolean truth) {
      return tag(Kind.BOOLEAN.ordinal()).flag(truth);
    } else if (value instanceof Integer number) {
      return tag(Kind.INT.ordinal()).number(number);
    } else if (value instanceof Long number) {
      return tag(Kind.LONG.ordinal()).word(number);
    } else if (value instanceof Double number) {
      return tag(Kind.FLOAT.ordinal()).word(Double.doubleToRawLongBits(number));
    } else if (value instanceof BigDecimal number) {
      return tag(Kind.DECIMAL.ordinal())
          .number(number.scale())
          .bytes(number.unscaledValue().toByteArray());
    } else if (value instanceof byte[] bytes) {
      return tag(Kind.BLOB.ordinal()).bytes(bytes);
    } else if (value instanceof OffsetDateTime instant) {
      return tag(Kind.INSTANT.ordinal())
          .word(WallClock.micros(instant.toLocalDateTime()))
          .number(instant.getOffset().getTotalSeconds());
    } else if (value instanceof LocalDate
        || value instanceof LocalTime
        || value instanceof LocalDateTime) {
      Kind kind =
          value instanceof LocalDate
              ? Kind.DATE
              : value instanceof LocalTime ? Kind.TIME : Kind.DATETIME;
      return tag(kind.ordinal()).word(WallClock.micros(Conversions.moment(value)));
    }
    return compound(value);
  }

  private WireWriter compound(Object value) throws SQLException {
    if (value instanceof List<?> members) {
      tag(Wire.LIST).number(members.size());
      for (Object member : members) {
        value(member);
      }
      return this;
    } else if (value instanceof Map<?, ?> fields) {
      tag(Wire.MAP).number(fields.size());
      for (Map.Entry<?, ?> field : fields.entrySet()) {
        text(String.valueOf(field.getKey())).value(field.getValue());
      }
      return this;
    } else if (value instanceof Request.Table table) {
      return tag(Wire.TABLE).value(table.names()).value(table.rows());
    }
    throw Failures.unsupported("sending a " + value.getClass().getName() + " to a server");
  }

  WireWriter request(Request request) throws SQLException {
    text(request.text()).value(request.values()).value(request.named());
    return word(request.maxRows()).number(request.fetchSize()).number(request.timeoutSeconds());
  }

  public WireWriter outcomes(List<Outcome> outcomes) throws SQLException {
    number(outcomes.size());
    for (Outcome outcome : outcomes) {
      number(outcome.headings().size());
      outcome.headings().forEach(heading -> text(heading.name()).tag(heading.kind().ordinal()));
      Block first = outcome.first();
      flag(first != null);
      if (first != null) {
        block(first);
      }
      word(outcome.updateCount());
    }
    return this;
  }

  /** Each column is its kinds, its words if it has any, their qualifiers, and its other values. */
  public WireWriter block(Block block) throws SQLException {
    int rows = block.rows();
    room(10L * rows * block.columns().size());
    number(rows).number(block.columns().size());
    for (Vector column : block.columns()) {
      room(rows).put(column.kinds);
      boolean hasWords = false;
      for (int row = 0; row < rows && !hasWords; row++) {
        hasWords = column.words[row] != 0;
      }
      flag(hasWords);
      if (hasWords) {
        room((long) Long.BYTES * rows).asLongBuffer().put(column.words);
        out.position(out.position() + Long.BYTES * rows);
      }
      qualifiers(column, rows);
      for (int row = 0; row < rows; row++) {
        if (!column.kind(row).isWord()) {
          value(column.object(row));
        }
      }
    }
    return flag(block.last());
  }

  /** Runs of equal ones, since a column mostly has one scale or a few offsets. */
  private void qualifiers(Vector column, int rows) {
    int[] qualifiers = column.qualifiers;
    flag(qualifiers != null);
    for (int start = 0, end = 0; qualifiers != null && start < rows; start = end) {
      while (end < rows
          && (qualifiers[end] == qualifiers[start] || column.kind(end) == Kind.NULL)) {
        end++;
      }
      number(end).number(qualifiers[start]);
    }
  }
}
