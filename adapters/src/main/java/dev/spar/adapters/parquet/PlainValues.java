package dev.spar.adapters.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.adapters.binary.ByteOutput;
import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.DecimalColumn;
import dev.spar.core.data.InstantColumn;
import dev.spar.core.data.Instants;
import dev.spar.core.data.Strings;
import dev.spar.core.data.StringsBuilder;
import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Function;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** Values that are not null, in the form in which they are stored: numbers, or runs of bytes. */
sealed interface PlainValues {
  /** Equal just where the stored values are; null if a dictionary is not worth trying. */
  @Nullable Column keys();

  void write(int index, ByteOutput out);

  default void write(int from, int to, ByteOutput out) {
    for (int i = from; i < to; i++) {
      write(i, out);
    }
  }

  /** Adds the least and the greatest of a run that is not empty, unless they would mislead. */
  void bound(int from, int to, Statistics into);

  static PlainValues of(Column present, ColumnType type) {
    if (type.type() == Type.STRING) {
      return new Binaries(
          present instanceof CodedColumn text ? text : pooled(present, PlainValues::utf8), type);
    } else if (type.type() == Type.BLOB) {
      return new Binaries(pooled(present, byte[].class::cast), type);
    } else if (type.type() == Type.DECIMAL && type.precision() > ColumnType.LONG_DIGITS) {
      int width = type.decimalBytes();
      return new Binaries(pooled(present, value -> padded(unscaled(value, type), width)), type);
    }
    return new Numbers(words(present, type), type.type());
  }

  /** The array may be the column's own. */
  private static long[] words(Column present, ColumnType type) {
    Column physical = present;
    if (present instanceof InstantColumn instants) {
      physical = instants.physical();
    } else if (present instanceof DecimalColumn decimals && decimals.scale() <= type.scale()) {
      physical = Objects.requireNonNull(decimals.physicalAt(type.scale()));
    }
    if (physical instanceof WordColumn unboxed && type.type() != Type.DATE) {
      long[] own = unboxed.words();
      return own.length == present.size() ? own : Arrays.copyOf(own, present.size());
    }
    long[] words = new long[present.size()];
    for (int i = 0; i < words.length; i++) {
      long word =
          physical instanceof WordColumn unboxed ? unboxed.words()[i] : word(present.get(i), type);
      words[i] = type.type() == Type.DATE ? word / Temporals.DAY : word;
    }
    return words;
  }

  private static long word(@Nullable Object value, ColumnType type) {
    if (value instanceof ZonedDateTime instant) {
      return Instants.micros(instant);
    }
    return value instanceof BigDecimal
        ? unscaled(value, type).longValueExact()
        : type.type().word(value);
  }

  private static BigInteger unscaled(Object value, ColumnType type) {
    return ((BigDecimal) value).setScale(type.scale()).unscaledValue();
  }

  private static byte[] padded(BigInteger value, int width) {
    byte[] shortest = value.toByteArray();
    byte[] bytes = new byte[width];
    Arrays.fill(bytes, (byte) (value.signum() < 0 ? -1 : 0));
    System.arraycopy(shortest, 0, bytes, width - shortest.length, shortest.length);
    return bytes;
  }

  private static byte[] utf8(Object value) {
    String text = (String) value;
    byte[] bytes = text.getBytes(UTF_8);
    if (!new String(bytes, UTF_8).equals(text)) {
      throw new SplException(
          ErrorCode.BAD_DATA, "a string holds half a character, which charset UTF-8 cannot encode");
    }
    return bytes;
  }

  private static CodedColumn pooled(Column present, Function<Object, byte[]> encoding) {
    StringsBuilder pool = new StringsBuilder();
    for (int i = 0; i < present.size(); i++) {
      byte[] bytes = encoding.apply(Objects.requireNonNull(present.get(i)));
      pool.add(bytes, 0, bytes.length);
    }
    return CodedColumn.allOf(pool.build());
  }

  /** Values of a bit, or of four or eight bytes. */
  final class Numbers implements PlainValues {
    private final long[] words;
    private final Type type;
    private final int width;

    Numbers(long[] words, Type type) {
      this.words = words;
      this.type = type;
      width =
          switch (type) {
            case BOOL -> 1;
            case LONG, FLOAT, TIME, DATETIME, INSTANT, DECIMAL -> 8;
            default -> 4;
          };
    }

    @Override
    public @Nullable Column keys() {
      return type == Type.BOOL ? null : new WordColumn(Type.LONG, words);
    }

    @Override
    public void write(int index, ByteOutput out) {
      out.writeLittleEndian(words[index], width);
    }

    @Override
    public void write(int from, int to, ByteOutput out) {
      int at = out.extend(type == Type.BOOL ? (to - from + 7) / 8 : (long) (to - from) * width);
      ByteBuffer bytes = ByteBuffer.wrap(out.array()).position(at).order(LITTLE_ENDIAN);
      if (width == 8) {
        bytes.asLongBuffer().put(words, from, to - from);
        return;
      }
      for (int i = 0; i < to - from; i++) {
        if (width == 4) {
          bytes.putInt((int) words[from + i]);
        } else {
          out.array()[at + i / 8] |= (byte) (words[from + i] << (i % 8));
        }
      }
    }

    @Override
    public void bound(int from, int to, Statistics into) {
      long least = words[from];
      long greatest = least;
      if (type == Type.FLOAT) {
        double low = Double.POSITIVE_INFINITY;
        double high = Double.NEGATIVE_INFINITY;
        for (int i = from; i < to; i++) {
          low = Math.min(low, Double.longBitsToDouble(words[i]));
          high = Math.max(high, Double.longBitsToDouble(words[i]));
        }
        if (Double.isNaN(low)) {
          return;
        }
        least = Double.doubleToRawLongBits(low == 0 ? -0.0 : low);
        greatest = Double.doubleToRawLongBits(high == 0 ? 0.0 : high);
      } else {
        for (int i = from; i < to; i++) {
          least = Math.min(least, words[i]);
          greatest = Math.max(greatest, words[i]);
        }
        into.setIs_min_value_exact(true).setIs_max_value_exact(true);
      }
      into.setMin_value(bytes(least)).setMax_value(bytes(greatest));
    }

    private byte[] bytes(long word) {
      ByteOutput out = new ByteOutput(width);
      out.writeLittleEndian(word, width);
      return out.array();
    }
  }

  /** Text, blobs and long decimals. The pool serves as a plain store of bytes. */
  record Binaries(CodedColumn values, ColumnType type) implements PlainValues {
    private static final int LONGEST_BOUND = 96;

    @Override
    public @Nullable Column keys() {
      return type.type() == Type.STRING ? values : null;
    }

    @Override
    public void write(int index, ByteOutput out) {
      Strings pool = (Strings) values.pool();
      int code = values.code(index);
      if (type.type() != Type.DECIMAL) {
        out.writeLittleEndian((long) pool.end(code) - pool.start(code), 4);
      }
      out.write(pool.bytes(), pool.start(code), pool.end(code) - pool.start(code));
    }

    @Override
    public void bound(int from, int to, Statistics into) {
      int least = values.code(from);
      int greatest = least;
      for (int i = from + 1; i < to; i++) {
        int code = values.code(i);
        if (code != least && code != greatest) {
          least = compare(code, least) < 0 ? code : least;
          greatest = compare(code, greatest) > 0 ? code : greatest;
        }
      }
      byte[] low = bytes(least);
      byte[] high = bytes(greatest);
      if (low.length <= LONGEST_BOUND && high.length <= LONGEST_BOUND) {
        into.setMin_value(low).setMax_value(high);
      }
    }

    private int compare(int a, int b) {
      Strings pool = (Strings) values.pool();
      byte[] bytes = pool.bytes();
      int bySign = type.type() == Type.DECIMAL ? bytes[pool.start(a)] - bytes[pool.start(b)] : 0;
      return bySign != 0
          ? bySign
          : Arrays.compareUnsigned(
              bytes, pool.start(a), pool.end(a), bytes, pool.start(b), pool.end(b));
    }

    private byte[] bytes(int code) {
      Strings pool = (Strings) values.pool();
      return Arrays.copyOfRange(pool.bytes(), pool.start(code), pool.end(code));
    }
  }
}
