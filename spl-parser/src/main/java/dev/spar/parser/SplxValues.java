package dev.spar.parser;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** The tagged values in which a {@code .splx} file keeps the defaults of parameters. */
final class SplxValues {
  /** Stands for a serialized Java object, which is stepped over and never loaded. */
  static final Object SKIPPED = new Object();

  private static final int OBJECT = 0x00;
  private static final int STRING = 0x01;
  private static final int DECIMAL = 0x02;
  private static final int OLD_DATETIME = 0x03;
  private static final int INT = 0x04;
  private static final int LONG = 0x05;
  private static final int BOOLEAN = 0x06;
  private static final int BIG_INTEGER = 0x07;
  private static final int BLOB = 0x08;
  private static final int DOUBLE = 0x09;
  private static final int FLOAT = 0x0A;
  private static final int BYTE = 0x0B;
  private static final int SHORT = 0x0C;
  private static final int LONG_STRING = 0x0D;
  private static final int DATETIME = 0x1F;
  private static final int TIME = 0x20;
  private static final int DATE = 0x21;
  private static final int NULL = 0xFF;

  private static final int MAX_SHORT_STRING = 0xFFFF;

  /** Printing or adding a decimal takes memory in proportion to its scale. */
  private static final int MAX_SCALE = 100_000;

  private SplxValues() {}

  static @Nullable Object read(SplxInput in) {
    int tag = in.u8();
    return switch (tag) {
      case NULL -> null;
      case STRING -> in.shortString();
      case LONG_STRING -> in.string();
      case BOOLEAN -> in.u8() != 0;
      case BYTE -> (int) in.i8();
      case SHORT -> (int) in.i16();
      case INT -> in.i32();
      case LONG -> in.i64();
      case FLOAT -> (double) Float.intBitsToFloat(in.i32());
      case DOUBLE -> Double.longBitsToDouble(in.i64());
      case DECIMAL -> decimal(in.i32(), in.block());
      case BIG_INTEGER -> decimal(0, in.block());
      case BLOB -> in.block().rest();
      case DATE -> moment(in).toLocalDate();
      case TIME -> moment(in).toLocalTime();
      case DATETIME, OLD_DATETIME -> moment(in);
      case OBJECT -> skipObject(in);
      default -> throw SplxInput.damaged("a parameter has a default of unknown type " + tag);
    };
  }

  private static BigDecimal decimal(int scale, SplxInput unscaled) {
    if (unscaled.remaining() == 0 || Math.abs((long) scale) > MAX_SCALE) {
      throw SplxInput.damaged("a parameter's default is not a valid decimal");
    }
    return new BigDecimal(new BigInteger(unscaled.rest()), scale);
  }

  private static LocalDateTime moment(SplxInput in) {
    return LocalDateTime.ofInstant(Instant.ofEpochMilli(in.i64()), ZoneId.systemDefault());
  }

  private static Object skipObject(SplxInput in) {
    in.string();
    in.block();
    return SKIPPED;
  }

  static void write(@Nullable Object value, SplxOutput out) {
    if (value == null) {
      out.u8(NULL);
    } else if (value instanceof String string) {
      writeString(SplxOutput.modifiedUtf8(string), out);
    } else if (value instanceof Boolean truth) {
      out.u8(BOOLEAN).u8(truth ? 1 : 0);
    } else if (value instanceof Integer number) {
      out.u8(INT).i32(number);
    } else if (value instanceof Long number) {
      out.u8(LONG).i64(number);
    } else if (value instanceof Double number) {
      out.u8(DOUBLE).i64(Double.doubleToLongBits(number));
    } else if (value instanceof BigDecimal number) {
      out.u8(DECIMAL).i32(number.scale()).block(number.unscaledValue().toByteArray());
    } else if (value instanceof byte[] blob) {
      out.u8(BLOB).block(blob);
    } else if (value instanceof LocalDate date) {
      out.u8(DATE).i64(millis(date.atStartOfDay()));
    } else if (value instanceof LocalTime time) {
      out.u8(TIME).i64(millis(time.atDate(LocalDate.EPOCH)));
    } else if (value instanceof LocalDateTime moment) {
      out.u8(DATETIME).i64(millis(moment));
    } else {
      throw new ScriptFormatException("a .splx file cannot hold the default " + value);
    }
  }

  private static void writeString(byte[] coded, SplxOutput out) {
    if (coded.length <= MAX_SHORT_STRING) {
      out.u8(STRING).i16(coded.length).raw(coded);
    } else {
      out.u8(LONG_STRING).block(coded);
    }
  }

  private static long millis(LocalDateTime moment) {
    return moment.atZone(ZoneId.systemDefault()).toInstant().toEpochMilli();
  }
}
