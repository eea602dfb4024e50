package dev.spar.core.search;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.DecimalColumn;
import dev.spar.core.data.Decimals;
import dev.spar.core.data.InstantColumn;
import dev.spar.core.data.Instants;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Rec;
import dev.spar.core.data.WordColumn;
import dev.spar.core.key.Codes;
import dev.spar.core.value.Values;
import java.math.BigDecimal;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/** Looks for a value in a column, without boxing integers or records. */
public final class Scans {
  private Scans() {}

  /** The first index in a range whose value equals the wanted one, or -1. */
  public static int first(Column values, @Nullable Object wanted, int from, int to) {
    if (wanted instanceof Number number
        && Values.isInteger(number)
        && values instanceof WordColumn column
        && column.type().isInteger()) {
      long[] words = column.words();
      long word = number.longValue();
      for (int i = from; i < to; i++) {
        if (words[i] == word && !column.isNull(i)) {
          return i;
        }
      }
      return -1;
    }
    if (values instanceof DecimalColumn decimals
        && wanted instanceof BigDecimal exact
        && exact.scale() <= decimals.scale()
        && Decimals.fits(exact)) {
      long digits = Decimals.unscaled(exact);
      int places = decimals.scale() - exact.scale();
      return Decimals.canShift(digits, places)
          ? first(decimals.physical(), digits * Decimals.power(places), from, to)
          : -1;
    }
    if (values instanceof InstantColumn instants && wanted instanceof ZonedDateTime instant) {
      return first(instants.physical(), Instants.micros(instant), from, to);
    }
    if (wanted instanceof Rec record && values instanceof CodedColumn rows) {
      for (int i = from; i < to && rows.pool() == record.store(); i++) {
        if (rows.code(i) == record.row()) {
          return i;
        }
      }
      return -1;
    }
    for (int i = from; i < to; i++) {
      if (Values.equal(wanted, values.get(i))) {
        return i;
      }
    }
    return -1;
  }

  /** Likewise for a key, which also matches in its other spelling as a code. */
  static int firstKey(Column keys, @Nullable Object wanted, int from, int to) {
    if (!Codes.mayMeet(keys, wanted)) {
      return first(keys, wanted, from, to);
    }
    for (int i = from; i < to; i++) {
      if (Codes.match(wanted, keys.get(i))) {
        return i;
      }
    }
    return -1;
  }

  /** The last index in a range whose value equals the wanted one, or -1. */
  public static int last(Column values, @Nullable Object wanted, int from, int to) {
    for (int i = to - 1; i >= from; i--) {
      if (Values.equal(wanted, values.get(i))) {
        return i;
      }
    }
    return -1;
  }

  /** Likewise all of them, ascending. */
  public static int[] all(Column values, @Nullable Object wanted, int from, int to) {
    Ints found = new Ints();
    for (int i = first(values, wanted, from, to); i >= 0; i = first(values, wanted, i + 1, to)) {
      found.add(i);
    }
    return found.toArray();
  }

  /** Where a run of values first occurs in a column, from an index on; or -1. */
  public static int run(Column values, Column run, int from) {
    int[] fallback = new int[run.size()]; // Knuth, Morris and Pratt's table
    for (int i = 1; i < fallback.length; i++) {
      fallback[i] = extended(run, fallback, fallback[i - 1], run.get(i));
    }
    for (int i = from, matched = 0; i < values.size(); i++) {
      matched = extended(run, fallback, matched, values.get(i));
      if (matched == run.size()) {
        return i - matched + 1;
      }
    }
    return -1;
  }

  private static int extended(Column run, int[] fallback, int matched, @Nullable Object next) {
    int length = matched;
    while (!Values.equal(run.get(length), next)) {
      if (length == 0) {
        return 0;
      }
      length = fallback[length - 1];
    }
    return length + 1;
  }

  /**
   * The indexes of the least or greatest value, ascending.
   *
   * @param sign 1 for the greatest, -1 for the least
   */
  public static int[] extremes(Column values, int sign, boolean withNulls) {
    Ints best = new Ints();
    Object extreme = null;
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      if (value != null || withNulls) {
        int order = best.size() == 0 ? 1 : sign * Values.compare(value, extreme);
        if (order > 0) {
          best.clear();
          extreme = value;
        }
        if (order >= 0) {
          best.add(i);
        }
      }
    }
    return best.toArray();
  }
}
