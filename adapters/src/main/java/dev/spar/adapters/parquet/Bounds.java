package dev.spar.adapters.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.core.data.Instants;
import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.source.KeyRange;
import dev.spar.core.value.Values;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** What the statistics of a chunk or a page tell about its values, in SPL's order. */
final class Bounds {
  private final boolean mayHoldNull;
  private final boolean onlyNull;
  private final boolean text;
  private @Nullable Object least;
  private @Nullable Object greatest;

  /**
   * @param writtenHere whether a greatest float is known to be given only if there is no NaN, which
   *     SPL puts above all numbers and Parquet leaves out of its statistics
   */
  Bounds(Statistics statistics, long count, Node.Leaf leaf, boolean writtenHere) {
    boolean counted = statistics.isSetNull_count();
    mayHoldNull = leaf.defined() > 0 && (!counted || statistics.getNull_count() != 0);
    onlyNull = counted && statistics.getNull_count() == count;
    LogicalMapping meaning = LogicalMapping.of(leaf.element());
    text = meaning.kind() == LogicalMapping.Kind.TEXT;
    if (!statistics.isSetMin_value() || !statistics.isSetMax_value()) {
      return;
    }
    if (text) {
      least = statistics.getMin_value();
      greatest = statistics.getMax_value();
    } else if (keepsItsOrder(leaf.element(), meaning)) {
      least = decode(statistics.getMin_value(), leaf.element());
      greatest = decode(statistics.getMax_value(), leaf.element());
    }
    if (least instanceof Double real) {
      boolean noNaN =
          writtenHere || (statistics.isSetNan_count() && statistics.getNan_count() == 0);
      least = real.isNaN() ? null : least;
      greatest = noNaN ? greatest : null;
    }
  }

  private static boolean keepsItsOrder(SchemaElement element, LogicalMapping meaning) {
    return switch (element.getType()) {
      case INT96, BYTE_ARRAY -> false;
      case FIXED_LEN_BYTE_ARRAY ->
          meaning.kind() == LogicalMapping.Kind.DECIMAL && element.getType_length() > 0;
      default -> true;
    };
  }

  private static @Nullable Object decode(byte[] value, SchemaElement element) {
    PlainDecoder plain = new PlainDecoder(element, ZoneOffset.UTC);
    try {
      return value.length == Math.max(1, plain.width())
          ? plain.decode(ByteBuffer.wrap(value).order(LITTLE_ENDIAN), 1, null).get(0)
          : null;
    } catch (SplException beyondAnyValue) {
      return null;
    }
  }

  /** Null if it is not known. Text may be cut short, and an instant shows in UTC. */
  @Nullable Object least() {
    return least instanceof byte[] utf8 ? new String(utf8, UTF_8) : least;
  }

  @Nullable Object greatest() {
    return greatest instanceof byte[] utf8 ? new String(utf8, UTF_8) : greatest;
  }

  boolean mayMeet(List<KeyRange> ranges) {
    return ranges.stream().anyMatch(this::mayMeet);
  }

  private boolean mayMeet(KeyRange range) {
    if (range.low() == null && mayHoldNull) {
      return true;
    }
    return !onlyNull
        && compare(greatest, range.low(), 1) >= 0
        && compare(least, range.high(), -1) <= 0;
  }

  /**
   * 0 also where it cannot tell.
   *
   * @param side 1 for the greatest value, -1 for the least
   */
  private int compare(@Nullable Object stored, @Nullable Object bound, int side) {
    if (stored instanceof ZonedDateTime instant && !(bound instanceof ZonedDateTime)) {
      // Such a bound goes by the wall clock, which in any zone is within a day of UTC.
      return bound != null && Type.of(bound).isTemporal()
          ? Long.compare(Instants.micros(instant) + side * Temporals.DAY, Temporals.micros(bound))
          : 0;
    }
    if (text) {
      // Below the surrogates, SPL's order of UTF-16 units is Parquet's order of UTF-8 bytes.
      return stored instanceof byte[] utf8
              && bound instanceof String string
              && string.chars().allMatch(unit -> unit < Character.MIN_SURROGATE)
          ? Arrays.compareUnsigned(utf8, string.getBytes(UTF_8))
          : 0;
    }
    Type mine = Type.of(stored);
    Type other = Type.of(bound);
    boolean alike =
        (mine.isNumber() && other.isNumber())
            || (mine.isTemporal() && other.isTemporal())
            || (mine == Type.BOOL && other == Type.BOOL);
    return alike ? Values.compare(stored, bound) : 0;
  }
}
