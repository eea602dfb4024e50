package dev.spar.adapters.btx;

import dev.spar.adapters.binary.ByteOutput;
import dev.spar.adapters.binary.ColumnarRows;
import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.DecimalColumn;
import dev.spar.core.data.Decimals;
import dev.spar.core.data.InstantColumn;
import dev.spar.core.data.Instants;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Strings;
import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Values;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/** Encodes values, each in the shortest coding that holds it exactly. */
final class ValueWriter {
  private static final int MOST_DIGITS = 30;
  private static final long U16 = 0xFFFF;
  private static final long U32 = 0xFFFF_FFFFL;

  private final ByteOutput out;
  private final DatetimeZone zone;
  private int field;
  private int instantFields;

  ValueWriter(ByteOutput out, ZoneId zone) {
    this.out = out;
    this.zone = new DatetimeZone(zone);
  }

  /** The {@link Coding#instantBit} of each field in which it has written an instant. */
  int instantFields() {
    return instantFields;
  }

  void write(ColumnarRows rows, int row, int position) {
    field = position;
    Column column = rows.column(position);
    if (column instanceof WordColumn words) {
      word(words.typeAt(row), words.words()[row]);
    } else if (column instanceof InstantColumn instants && !instants.isNull(row)) {
      instant(instants.physical().words()[row]);
    } else if (column instanceof DecimalColumn decimals
        && !decimals.isNull(row)
        && decimals.ownScale(row) >= 0) {
      int scale = decimals.ownScale(row);
      decimal(decimals.physical().words()[row] / Decimals.power(decimals.scale() - scale), scale);
    } else if (column instanceof CodedColumn coded
        && coded.pool() instanceof Strings strings
        && !coded.isNull(row)
        && isPlainAscii(strings, coded.code(row))) {
      text(strings.bytes(), strings.start(coded.code(row)), strings.end(coded.code(row)));
    } else {
      write(column.get(row), 0);
    }
  }

  private static boolean isPlainAscii(Strings strings, int code) {
    byte[] bytes = strings.bytes();
    for (int i = strings.start(code); i < strings.end(code); i++) {
      if (bytes[i] <= 0) {
        return false;
      }
    }
    return true;
  }

  void names(Shape shape) {
    integer(shape.size());
    shape.names().forEach(this::string);
  }

  private void write(@Nullable Object value, int depth) {
    if (depth >= Coding.DEEPEST) {
      throw Coding.tooDeep()
          .hint("Records that refer to one another in a circle cannot be stored.");
    }
    Type type = Type.of(value);
    if (type.isWord()) {
      word(type, type.word(value));
    } else if (value instanceof ZonedDateTime instant) {
      instant(Instants.micros(instant));
    } else if (value instanceof String text) {
      string(text);
    } else if (value instanceof BigDecimal decimal) {
      decimal(decimal);
    } else if (value instanceof byte[] blob) {
      out.write(Coding.BLOB);
      integer(blob.length);
      out.write(blob);
    } else if (value instanceof Rec record) {
      out.write(Coding.RECORD);
      names(record.shape());
      fields(record, depth);
    } else if (value instanceof Seq members) {
      sequence(members, depth);
    } else {
      throw SplException.typeMismatch(Values.describe(value) + " cannot be stored in a .btx file");
    }
  }

  private void fields(Rec record, int depth) {
    for (Object value : record.values()) {
      write(value, depth + 1);
    }
  }

  private void sequence(Seq members, int depth) {
    Shape shape = members.shape();
    for (int i = 0; shape != null && i < members.size(); i++) {
      if (!(members.get(i) instanceof Rec record && record.shape().hasSameNames(shape))) {
        shape = null;
      }
    }
    out.write(shape == null ? Coding.SEQUENCE : Coding.TABLE);
    if (shape != null) {
      names(shape);
    }
    integer(members.size());
    for (Object member : members) {
      if (shape != null && member instanceof Rec record) {
        fields(record, depth);
      } else {
        write(member, depth + 1);
      }
    }
  }

  private void word(Type type, long word) {
    switch (type) {
      case BOOL -> out.write(word != 0 ? Coding.TRUE : Coding.FALSE);
      case INT -> integer((int) word);
      case LONG -> longInteger(word);
      case FLOAT -> floating(word);
      case DATE -> date(word);
      case TIME -> time(millis(word));
      case DATETIME -> wallClock(word);
      default -> out.write(Coding.NULL);
    }
  }

  private void integer(int value) {
    if (value < 0 || value > U16) {
      coded(Coding.INT_32, value, 4);
    } else if (value < 16) {
      out.write(Coding.INT_4 | value);
    } else if (value < 4096) {
      coded(Coding.INT_12 | value >> 8, value, 1);
    } else {
      coded(Coding.INT_16, value, 2);
    }
  }

  private void longInteger(long value) {
    if (value == 0) {
      out.write(Coding.LONG_ZERO);
    } else if (value > 0 && value <= U16) {
      coded(Coding.LONG_16, value, 2);
    } else if ((int) value == value) {
      coded(Coding.LONG_32, value, 4);
    } else {
      coded(Coding.LONG_64, value, 8);
    }
  }

  private void floating(long bits) {
    double value = Double.longBitsToDouble(bits);
    if (bits == 0) {
      out.write(Coding.FLOAT_ZERO);
    } else if (!(value > 0 && value < 1 << 30 && shortFloat(value))) {
      coded(Coding.FLOAT_64, bits, 8);
    }
  }

  private boolean shortFloat(double value) {
    long whole = (long) value;
    if ((double) whole == value) {
      return whole % 100 == 0 ? shortFloat(value, 3, whole / 100) : shortFloat(value, 0, whole);
    }
    return shortFloat(value, 1, Math.round(value * 100))
        || shortFloat(value, 2, Math.round(value * 10000));
  }

  private boolean shortFloat(double value, int scale, long mantissa) {
    if (mantissa >= 1 << 30 || Coding.scaled(scale, mantissa) != value) {
      return false;
    }
    if (mantissa < 1 << 14) {
      coded(Coding.FLOAT_16, (long) scale << 14 | mantissa, 2);
    } else {
      coded(Coding.FLOAT_32, (long) scale << 30 | mantissa, 4);
    }
    return true;
  }

  private void date(long wallClock) {
    long days = (wallClock - Coding.YEAR_2000) / Temporals.DAY;
    if (days >= 0 && days < 1 << 24) {
      coded(days <= U16 ? Coding.DATE_16 : Coding.DATE_24, days, days <= U16 ? 2 : 3);
      return;
    }
    long instant = zone.instant(wallClock);
    long seconds = (zone.year2000() - instant) / Temporals.SECOND;
    if (days < 0 && seconds <= U32) {
      coded(Coding.DATE_BEFORE_2000, seconds, 4);
    } else {
      coded(Coding.DATE_64, Temporals.toMillis(instant), 8);
    }
  }

  private void time(long millis) {
    if (millis % 1000 != 0) {
      coded(Coding.TIME_32, millis, 4);
    } else {
      coded(millis / 1000 <= U16 ? Coding.TIME_16 : Coding.TIME_17, millis / 1000, 2);
    }
  }

  private static long millis(long micros) {
    if (micros % Temporals.MILLISECOND != 0) {
      throw new SplException(
              ErrorCode.OUT_OF_RANGE, "a .btx file holds milliseconds, but a time has microseconds")
          .hint("Write a .parquet or .ctx file, or cut the value, as with datetime(long(x)).");
    }
    return Temporals.toMillis(micros);
  }

  private void instant(long micros) {
    instantFields |= Coding.instantBit(field);
    datetime(micros);
  }

  /**
   * A time that the clocks skip has no instant of its own. It is told from the one that it moves to
   * by a longer coding than that needs, which other readers take for the same instant.
   */
  private void wallClock(long micros) {
    long instant = zone.instant(micros);
    if (zone.wallClock(instant) == micros) {
      datetime(instant);
    } else if (Coding.isShortDatetime(instant)) {
      coded(Coding.DATETIME_64, millis(instant), 8);
    } else {
      throw new SplException(
              ErrorCode.OUT_OF_RANGE,
              "a .btx file cannot hold %s, which the clocks of %s skip"
                  .formatted(Temporals.datetime(micros), zone.id()))
          .hint("Set spl.timeZone to the zone of the data, or write a .parquet or .ctx file.");
    }
  }

  private void datetime(long instant) {
    if (Coding.isShortDatetime(instant)) {
      int coding = instant < 0 ? Coding.DATETIME_BEFORE_1970 : Coding.DATETIME_32;
      coded(coding, Math.abs(instant / Temporals.SECOND), 4);
    } else {
      coded(Coding.DATETIME_64, millis(instant), 8);
    }
  }

  private void decimal(long unscaled, int scale) {
    if (unscaled == 0 && scale == 0) {
      out.write(Coding.DECIMAL_ZERO);
    } else {
      int width = (Long.SIZE - Long.numberOfLeadingZeros(unscaled ^ unscaled >> 63)) / 8 + 1;
      coded(Coding.DECIMAL, (long) scale << 8 | width, 2);
      out.writeBigEndian(unscaled, width);
    }
  }

  private void decimal(BigDecimal value) {
    if (value.signum() == 0 && value.scale() <= 0) {
      out.write(Coding.DECIMAL_ZERO);
      return;
    }
    boolean plausible = value.scale() <= 255 && value.scale() > -1000;
    BigDecimal stored = plausible && value.scale() < 0 ? value.setScale(0) : value;
    byte[] unscaled = stored.unscaledValue().toByteArray();
    if (!plausible || unscaled.length > 255) {
      throw new SplException(
              ErrorCode.LIMIT, "a .btx file holds decimals of up to 255 places and 255 bytes")
          .hint("Round the value first.");
    }
    coded(Coding.DECIMAL, (long) stored.scale() << 8 | unscaled.length, 2);
    out.write(unscaled);
  }

  private void string(String value) {
    byte[] bytes = ModifiedUtf8.encode(value);
    text(bytes, 0, bytes.length);
  }

  private void text(byte[] bytes, int from, int to) {
    int length = to - from;
    if (length == 1 && bytes[from] >= 'A' && bytes[from] <= 'F') {
      out.write(Coding.HEX_DIGIT | (bytes[from] - 'A' + 10));
    } else if (length > 0 && length <= MOST_DIGITS && areDigits(bytes, from, to)) {
      digits(bytes, from, to);
    } else {
      out.write(length < 32 ? Coding.SHORT_STRING | length : Coding.STRING);
      if (length >= 32) {
        integer(length);
      }
      out.write(bytes, from, length);
    }
  }

  private static boolean areDigits(byte[] bytes, int from, int to) {
    for (int i = from; i < to; i++) {
      if (bytes[i] < '0' || bytes[i] > '9') {
        return false;
      }
    }
    return true;
  }

  private void digits(byte[] bytes, int from, int to) {
    if (to - from == 1) {
      out.write(Coding.HEX_DIGIT | (bytes[from] - '0'));
      return;
    }
    out.write(Coding.DIGITS | (to - from + 1) / 2);
    for (int i = from; i < to; i += 2) {
      out.write((bytes[i] - '0') << 4 | (i + 1 < to ? bytes[i + 1] - '0' : 15));
    }
  }

  private void coded(int first, long value, int width) {
    out.write(first);
    out.writeBigEndian(value, width);
  }
}
