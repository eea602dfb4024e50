package dev.spar.adapters.arrow;

import static org.apache.arrow.flatbuf.Type.Bool;
import static org.apache.arrow.flatbuf.Type.Date;
import static org.apache.arrow.flatbuf.Type.Decimal;
import static org.apache.arrow.flatbuf.Type.Duration;
import static org.apache.arrow.flatbuf.Type.FloatingPoint;
import static org.apache.arrow.flatbuf.Type.Int;
import static org.apache.arrow.flatbuf.Type.Interval;
import static org.apache.arrow.flatbuf.Type.Time;
import static org.apache.arrow.flatbuf.Type.Timestamp;

import dev.spar.adapters.binary.ShortestFloat;
import dev.spar.adapters.binary.StoredText;
import dev.spar.core.data.Column;
import dev.spar.core.data.DecimalColumn;
import dev.spar.core.data.Decimals;
import dev.spar.core.data.InstantColumn;
import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntFunction;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Interval;
import org.apache.arrow.flatbuf.IntervalUnit;
import org.apache.arrow.flatbuf.Precision;
import org.apache.arrow.flatbuf.Time;
import org.apache.arrow.flatbuf.TimeUnit;
import org.apache.arrow.flatbuf.Timestamp;
import org.jspecify.annotations.Nullable;

/** Reads an array's values of a fixed width: numbers, times, and the indexes of other layouts. */
final class WordDecoder {
  private static final int LARGEST_SCALE = 10_000;

  private final StoredArray array;
  private final InputField field;
  private final ArrowInput in;
  private final int size;
  private final @Nullable ByteBuffer validity;

  WordDecoder(StoredArray array, ArrowInput in, int size) {
    this.array = array;
    this.in = in;
    this.size = size;
    field = array.field();
    validity = array.hasNulls() ? array.buffer(0) : null;
  }

  Column column() {
    return switch (field.kind()) {
      case Bool -> booleans();
      case Int -> integers(field.type(new Int()));
      case FloatingPoint -> floats(field.type(new FloatingPoint()).precision());
      case Decimal ->
          decimals(field.type(new Decimal()).bitWidth(), field.type(new Decimal()).scale());
      case Duration -> decimals(Long.SIZE, 3 * field.type(new Duration()).unit());
      case Date -> dates(field.type(new Date()).unit());
      case Time -> times(field.type(new Time()));
      case Timestamp -> timestamps(field.type(new Timestamp()));
      case Interval -> intervals(field.type(new Interval()).unit());
      default -> throw in.damaged("column " + field.name() + " has an unknown type");
    };
  }

  private static int bit(ByteBuffer bitmap, int index) {
    return (bitmap.get(index >> 3) >> (index & 7)) & 1;
  }

  boolean isNull(int index) {
    return validity != null && bit(validity, index) == 0;
  }

  static long[] signed(ByteBuffer data, int bits, int count) {
    Objects.checkFromIndexSize(0, (long) count * bits / Byte.SIZE, data.remaining());
    long[] words = new long[count];
    switch (bits) {
      case Long.SIZE -> data.asLongBuffer().get(words);
      case Integer.SIZE -> Arrays.setAll(words, i -> data.getInt(Integer.BYTES * i));
      case Short.SIZE -> Arrays.setAll(words, i -> data.getShort(Short.BYTES * i));
      case Byte.SIZE -> Arrays.setAll(words, data::get);
      default -> throw new IllegalArgumentException();
    }
    return words;
  }

  /** Its values as signed integers, with 0 for whatever lies under a null. */
  long[] words(int bits) {
    long[] words = signed(array.buffer(1), bits, size);
    for (int i = 0; validity != null && i < size; i++) {
      words[i] &= -bit(validity, i);
    }
    return words;
  }

  private WordColumn tagged(Type type, long[] words) {
    byte[] tags = validity == null ? null : new byte[size];
    for (int i = 0; tags != null && i < size; i++) {
      tags[i] = isNull(i) ? 0 : type.tag();
    }
    return new WordColumn(type, words, size, tags);
  }

  Column boxed(IntFunction<Object> value) {
    in.claim(size, 64);
    @Nullable Object[] values = new Object[size];
    for (int i = 0; i < size; i++) {
      values[i] = isNull(i) ? null : value.apply(i);
    }
    return Column.of(values);
  }

  private Column booleans() {
    ByteBuffer bits = array.buffer(1);
    long[] words = new long[size];
    Arrays.setAll(words, i -> isNull(i) ? 0 : bit(bits, i));
    return tagged(Type.BOOL, words);
  }

  /** One that is too large for a long is a decimal, as in text. */
  private Column integers(Int type) {
    int bits = type.bitWidth();
    long[] words = words(bits);
    if (!type.isSigned() && bits < Long.SIZE) {
      Arrays.setAll(words, i -> words[i] & ((1L << bits) - 1));
    } else if (!type.isSigned() && Arrays.stream(words).anyMatch(word -> word < 0)) {
      return boxed(
          i -> words[i] >= 0 ? (Object) words[i] : new BigDecimal(Long.toUnsignedString(words[i])));
    }
    return tagged(bits + (type.isSigned() ? 0 : 1) > Integer.SIZE ? Type.LONG : Type.INT, words);
  }

  private Column floats(short precision) {
    long[] words = words(Short.SIZE << precision);
    for (int i = 0; precision != Precision.DOUBLE && i < size; i++) {
      int bits = (int) words[i];
      words[i] =
          Double.doubleToRawLongBits(
              precision == Precision.HALF
                  ? ShortestFloat.half(bits)
                  : ShortestFloat.widen(Float.intBitsToFloat(bits)));
    }
    return tagged(Type.FLOAT, words);
  }

  /** They stay unboxed if all have at most 18 digits. */
  private Column decimals(int bits, int scale) {
    Objects.checkIndex(scale + LARGEST_SCALE, 2 * LARGEST_SCALE);
    int parts = 1 + Objects.checkIndex((bits - 1) / Long.SIZE, 4);
    long[] all =
        signed(
            array.buffer(1), Math.min(bits, Long.SIZE), in.claim((long) size * parts, Long.BYTES));
    long limit = Decimals.power(Decimals.MOST_DIGITS);
    long[] words = new long[size];
    boolean fit = true;
    for (int i = 0; i < size; i++) {
      if (!isNull(i)) {
        words[i] = all[i * parts];
        fit &= words[i] < limit && words[i] > -limit;
        for (int part = 1; part < parts; part++) {
          fit &= all[i * parts + part] == words[i] >> 63;
        }
      }
    }
    if (fit) {
      return DecimalColumn.of(tagged(Type.LONG, words), scale);
    }
    return boxed(
        i -> {
          ByteBuffer bigEndian = ByteBuffer.allocate(parts * Long.BYTES);
          for (int part = parts - 1; part >= 0; part--) {
            bigEndian.putLong(all[i * parts + part]);
          }
          return new BigDecimal(new BigInteger(bigEndian.array()), scale);
        });
  }

  private Column dates(short unit) {
    long[] words = words(unit == DateUnit.DAY ? Integer.SIZE : Long.SIZE);
    long aDay = unit == DateUnit.DAY ? 1 : Temporals.toMillis(Temporals.DAY);
    Arrays.setAll(words, i -> Temporals.midnight(Math.floorDiv(words[i], aDay)));
    return tagged(Type.DATE, words);
  }

  private Column times(Time type) {
    long[] words = micros(words(type.bitWidth()), type.unit());
    if (Arrays.stream(words).anyMatch(word -> word < 0 || word >= Temporals.DAY)) {
      throw outOfRange("a time outside the day");
    }
    return tagged(Type.TIME, words);
  }

  private Column timestamps(Timestamp type) {
    long[] words = micros(words(Long.SIZE), type.unit());
    return type.timezone() == null || type.timezone().isEmpty()
        ? tagged(Type.DATETIME, words)
        : new InstantColumn(tagged(Type.LONG, words), in.job().zone());
  }

  private long[] micros(long[] words, short unit) {
    if (unit == TimeUnit.NANOSECOND) {
      for (int i = 0; i < size; i++) {
        if (words[i] % 1000 != 0) {
          throw outOfRange("nanoseconds, but times are kept to the microsecond")
              .hint("Round them first, as pandas does with .dt.floor(\"us\").");
        }
        words[i] /= 1000;
      }
      return words;
    }
    long factor = Decimals.power(3 * (TimeUnit.MICROSECOND - unit));
    long farthest = Temporals.midnight(Temporals.FARTHEST_DAY) / factor;
    for (int i = 0; i < size; i++) {
      if (words[i] > farthest || words[i] < -farthest) {
        throw outOfRange("a date beyond the calendar");
      }
      words[i] *= factor;
    }
    return words;
  }

  private SplException outOfRange(String what) {
    return new SplException(
        ErrorCode.OUT_OF_RANGE, "column " + field.name() + " of " + in.name() + " holds " + what);
  }

  private Column intervals(short unit) {
    ByteBuffer data = array.buffer(1);
    return boxed(
        i ->
            switch (unit) {
              case IntervalUnit.YEAR_MONTH ->
                  StoredText.interval(data.getInt(4 * i), 0, BigDecimal.ZERO);
              case IntervalUnit.DAY_TIME ->
                  StoredText.interval(
                      0, data.getInt(8 * i), BigDecimal.valueOf(data.getInt(8 * i + 4), 3));
              default ->
                  StoredText.interval(
                      data.getInt(16 * i),
                      data.getInt(16 * i + 4),
                      BigDecimal.valueOf(data.getLong(16 * i + 8), 9));
            });
  }
}
