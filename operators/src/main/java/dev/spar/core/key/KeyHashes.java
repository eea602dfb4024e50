package dev.spar.core.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.DecimalColumn;
import dev.spar.core.data.Decimals;
import dev.spar.core.data.InstantColumn;
import dev.spar.core.data.Strings;
import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.value.Values;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Hashes of keys, for parting rows: keys that a {@link KeyTable} matches, as codes or not, hash
 * alike.
 */
public final class KeyHashes {
  private static final long MIX = 0x9E3779B97F4A7C15L;

  private KeyHashes() {}

  /** A hash for each row. Each seed gives others. */
  public static long[] of(Column[] keys, int count, int seed) {
    long[] hashes = new long[count];
    Arrays.fill(hashes, seed);
    for (Column key : keys) {
      Column plain = key instanceof InstantColumn instants ? instants.wallClocks() : key;
      for (int row = 0; row < count; row++) {
        hashes[row] = mix(mix(hashes[row] + 1) ^ (plain.isNull(row) ? 0 : of(plain, row)));
      }
    }
    return hashes;
  }

  private static long of(Column values, int row) {
    if (values instanceof WordColumn words) {
      return ofWord(words.typeAt(row), words.words()[row]);
    } else if (values instanceof DecimalColumn decimals) {
      return ofNumber(Decimals.toDouble(decimals.physical().words()[row], decimals.scale()));
    } else if (values instanceof CodedColumn coded && coded.pool() instanceof Strings pool) {
      return ofText(pool, coded.code(row));
    }
    return of(values.get(row));
  }

  private static long ofWord(Type type, long word) {
    return !type.isNumber()
        ? word
        : ofNumber(type == Type.FLOAT ? Double.longBitsToDouble(word) : (double) word);
  }

  private static long of(@Nullable Object value) {
    Object key = Codes.canonical(value);
    if (key instanceof String text) {
      byte[] utf8 = text.getBytes(UTF_8);
      return ofBytes(utf8, 0, utf8.length);
    }
    if (key instanceof Number number) {
      return ofNumber(number.doubleValue());
    }
    Type type = Type.of(key);
    if (key != null && type.isTemporal()) {
      return Temporals.micros(key);
    }
    return type == Type.BOOL ? type.word(key) : Values.hash(key);
  }

  private static long ofNumber(double value) {
    return Double.doubleToLongBits(value + 0.0);
  }

  private static long ofText(Strings pool, int code) {
    byte[] bytes = pool.bytes();
    int from = pool.start(code);
    int to = pool.end(code);
    boolean mayBeInteger = from < to && bytes[from] >= '-' && bytes[from] <= '9';
    return mayBeInteger ? of(pool.value(code)) : ofBytes(bytes, from, to);
  }

  private static long ofBytes(byte[] bytes, int from, int to) {
    long hash = 1;
    for (int at = from; at < to; at++) {
      hash = (hash + bytes[at]) * MIX;
    }
    return hash;
  }

  private static long mix(long word) {
    long mixed = (word ^ word >>> 32) * MIX;
    mixed = (mixed ^ mixed >>> 29) * MIX;
    return mixed ^ mixed >>> 32;
  }
}
