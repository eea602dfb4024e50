package dev.spar.core.key;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.DecimalColumn;
import dev.spar.core.data.Decimals;
import dev.spar.core.data.InstantColumn;
import dev.spar.core.data.Instants;
import dev.spar.core.data.ParallelOwner;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Store;
import dev.spar.core.data.Strings;
import dev.spar.core.data.Swar;
import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.data.ZoneClock;
import dev.spar.core.tuning.Thresholds;
import dev.spar.core.value.ValueKey;
import dev.spar.core.value.Values;
import java.math.BigDecimal;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Ids of the values of one key column. Each kind of value has a table of its own, made on first
 * use, and all draw on one counter, so a mixed column needs no special mode.
 */
final class ValueIds extends IdCounter {
  private static final int INTEGERS = 0;
  private static final int DAYS = 1;

  /**
   * Instants go by their wall clocks, except for these: the second pass of an hour that clocks
   * repeat.
   */
  private static final int REPEATED_MOMENTS = 2;

  private static final int BOOLEANS = 3;
  private static final int FRACTIONS = 0;
  private static final int MOMENTS = 1;
  private static final int BYTES_A_BOXED_KEY = 160;
  private static final LongIds NONE = new LongIds(new IdCounter());
  private static final CodedWords NO_CODES = new CodedWords(new IdCounter());

  /** What is known of the codes of the pool last seen. Threads that race write equal values. */
  private static final class Translation {
    final Strings pool;
    long rowsSeen;

    /** An id plus one; or, for an absent string, the complement of the size at that time. */
    volatile int @Nullable [] byCode;

    Translation(Strings pool) {
      this.pool = pool;
    }
  }

  private final @Nullable LongIds[] words = new LongIds[BOOLEANS + 1];
  private final @Nullable CodedWords[] coded = new CodedWords[MOMENTS + 1];
  private final boolean matchesCodes;
  private int nullId = -1;
  private @Nullable TextIds texts;
  private @Nullable Translation translation;
  private @Nullable Map<Store, LongIds> records;
  private @Nullable Map<ValueKey, Integer> others;

  ValueIds(boolean matchesCodes) {
    this.matchesCodes = matchesCodes;
  }

  int[] add(Column keys, int count, ParallelOwner helpers) {
    incoming = count;
    threads = helpers;
    int[] ids = ids(keys, count, true);
    threads = ParallelOwner.ALONE;
    return ids;
  }

  int[] ids(Column keys, int count, boolean adding) {
    int[] ids = new int[count];
    if (keys instanceof WordColumn column) {
      wordIds(column, ids, adding);
    } else if (keys instanceof DecimalColumn column) {
      decimalIds(column, ids, adding);
    } else if (keys instanceof InstantColumn column) {
      ZoneClock clock = ZoneClock.of(column.zone());
      long[] micros = column.physical().words();
      for (int i = 0; i < count; i++) {
        ids[i] = column.isNull(i) ? nullId(adding) : instantId(micros[i], clock, adding);
      }
    } else if (keys instanceof CodedColumn column && column.pool() instanceof Strings pool) {
      textIds(column, pool, ids, adding);
    } else if (keys instanceof CodedColumn column && column.pool() instanceof Store store) {
      LongIds rows = rowsOf(store, adding);
      for (int i = 0; i < count; i++) {
        int row = column.code(i);
        ids[i] = row < 0 ? nullId(adding) : rows.id(row, adding);
      }
    } else if (next > Thresholds.BOXED_STRING_KEYS
        && count >= Thresholds.BULK_KEYS
        && TextIds.encoded(keys, count) instanceof CodedColumn column) {
      untranslatedIds(column, (Strings) column.pool(), ids, adding);
    } else {
      for (int i = 0; i < count; i++) {
        ids[i] = id(keys.get(i), adding);
      }
    }
    return ids;
  }

  int id(@Nullable Object value, boolean adding) {
    if (value instanceof String text) {
      return textId(text, adding);
    }
    Type type = Type.of(value);
    if (type.isWord()) {
      return wordId(type, type.word(value), adding);
    }
    if (value instanceof ZonedDateTime instant) {
      return instantId(Instants.micros(instant), ZoneClock.of(instant.getZone()), adding);
    }
    if (value instanceof Rec record) {
      return rowsOf(record.store(), adding).id(record.row(), adding);
    }
    return value instanceof BigDecimal exact ? decimalId(exact, adding) : otherId(value, adding);
  }

  private void wordIds(WordColumn column, int[] ids, boolean adding) {
    long[] values = column.words();
    Type type = column.type();
    if (type.isInteger() && !mayHaveAsText()) {
      bulkIds(INTEGERS, values, column, ids, adding);
    } else if (type == Type.DATE) {
      long[] days = new long[ids.length];
      for (int i = 0; i < days.length; i++) {
        days[i] = values[i] / Temporals.DAY;
      }
      bulkIds(DAYS, days, column, ids, adding);
    } else {
      IntUnaryOperator single = row -> wordId(column.typeAt(row), values[row], adding);
      if (ids.length >= Thresholds.BULK_KEYS && type.isTemporal()) {
        coded(MOMENTS, adding).ids(column, ids, adding, word -> word % Temporals.DAY != 0, single);
      } else if (ids.length >= Thresholds.BULK_KEYS && type == Type.FLOAT) {
        coded(FRACTIONS, adding).ids(column, ids, adding, ValueIds::isFraction, single);
      } else {
        Arrays.setAll(ids, single);
      }
    }
  }

  /** False also for a NaN, which has many words. */
  private static boolean isFraction(long word) {
    double value = Double.longBitsToDouble(word);
    return Math.abs(value - Math.rint(value)) > 0;
  }

  /** A null is sought as the value before it, which adds nothing, and gets its own id after. */
  private void bulkIds(int kind, long[] keys, WordColumn column, int[] ids, boolean adding) {
    byte[] tags = column.tags();
    LongIds table = table(kind, adding);
    if (tags == null || !column.mayHold(Type.NULL)) {
      table.ids(keys, ids, adding);
      return;
    }
    int from = Swar.indexOf(tags, 0, ids.length, Type.NULL.tag());
    int[] before = new int[from];
    table.ids(keys, before, adding);
    System.arraycopy(before, 0, ids, 0, from);
    for (; from < ids.length && tags[from] == Type.NULL.tag(); from++) {
      ids[from] = nullId(adding);
    }
    long[] rest = new long[ids.length - from];
    long last = 0;
    for (int i = 0; i < rest.length; i++) {
      last = tags[from + i] == Type.NULL.tag() ? last : keys[from + i];
      rest[i] = last;
    }
    int[] after = new int[rest.length];
    table.ids(rest, after, adding);
    for (int i = 0, ofNull = nullId; i < after.length; i++) {
      ids[from + i] = tags[from + i] == Type.NULL.tag() ? ofNull : after[i];
    }
  }

  private int wordId(Type type, long word, boolean adding) {
    if (type.isInteger()) {
      return integerId(word, adding);
    } else if (type.isTemporal()) {
      long day = word / Temporals.DAY;
      return day * Temporals.DAY == word
          ? table(DAYS, adding).id(day, adding)
          : coded(MOMENTS, adding).id(word, adding);
    } else if (type == Type.FLOAT) {
      return floatId(Double.longBitsToDouble(word), adding);
    }
    return type == Type.NULL ? nullId(adding) : table(BOOLEANS, adding).id(word, adding);
  }

  /** Whether an integer may be here already, as the string of its digits. */
  private boolean mayHaveAsText() {
    return matchesCodes && texts != null;
  }

  /** Whether a string may be here already, as the integer that it spells. */
  private boolean mayHaveAsInteger() {
    return matchesCodes && words[INTEGERS] != null;
  }

  private int integerId(long value, boolean adding) {
    int id = mayHaveAsText() ? texts().id(Long.toString(value), false) : -1;
    return id >= 0 ? id : table(INTEGERS, adding).id(value, adding);
  }

  private int textId(String text, boolean adding) {
    Long integer = mayHaveAsInteger() ? Codes.integerOf(text) : null;
    int id = integer == null ? -1 : table(INTEGERS, false).id(integer, false);
    return id >= 0 || (texts == null && !adding) ? id : texts().id(text, adding);
  }

  private int floatId(double value, boolean adding) {
    return value == Math.rint(value) && value >= -0x1p63 && value < 0x1p63
        ? integerId((long) value, adding)
        : coded(FRACTIONS, adding).id(Double.doubleToLongBits(value), adding);
  }

  private int instantId(long micros, ZoneClock clock, boolean adding) {
    long wall = clock.wallClock(micros);
    // Only a day on which clocks have gone back can repeat a time.
    boolean first =
        clock.wallClock(micros - Temporals.DAY) + Temporals.DAY <= wall
            || clock.instant(wall) == micros;
    return first
        ? wordId(Type.DATETIME, wall, adding)
        : table(REPEATED_MOMENTS, adding).id(micros, adding);
  }

  /** A decimal has the id of the integer or the float that it equals, whatever its scale. */
  private void decimalIds(DecimalColumn column, int[] ids, boolean adding) {
    long[] digits = column.physical().words();
    int scale = column.scale();
    if (scale == 0) {
      wordIds(column.physical(), ids, adding);
      return;
    }
    long[] floats = new long[ids.length];
    boolean allShort = !column.mayHold(Type.NULL);
    for (int i = 0; allShort && i < floats.length; i++) {
      allShort = Decimals.isShort(digits[i]);
      floats[i] = Double.doubleToRawLongBits(Decimals.toDouble(digits[i], scale));
    }
    if (allShort) {
      wordIds(new WordColumn(Type.FLOAT, floats), ids, adding);
      return;
    }
    for (int i = 0; i < ids.length; i++) {
      if (column.isNull(i)) {
        ids[i] = nullId(adding);
      } else if (Decimals.isShort(digits[i])) {
        ids[i] = floatId(Decimals.toDouble(digits[i], scale), adding);
      } else {
        ids[i] = decimalId(BigDecimal.valueOf(digits[i], scale), adding);
      }
    }
  }

  private int decimalId(BigDecimal value, boolean adding) {
    BigDecimal plain = value.stripTrailingZeros();
    if (plain.scale() <= 0 && plain.precision() - plain.scale() <= 19) {
      long whole = plain.longValue();
      if (plain.compareTo(BigDecimal.valueOf(whole)) == 0) {
        return integerId(whole, adding);
      }
    }
    double nearest = plain.doubleValue();
    return Values.equal(plain, nearest) ? floatId(nearest, adding) : otherId(plain, adding);
  }

  private void textIds(CodedColumn column, Strings pool, int[] ids, boolean adding) {
    boolean mayRepeat = pool.isDictionary() || column.explicitCodes() != null;
    int[] byCode = mayRepeat ? translationOf(pool, ids.length) : null;
    if (byCode == null) {
      untranslatedIds(column, pool, ids, adding);
      return;
    }
    int[] codes = column.codes();
    for (int from = 0; from < ids.length; from += Thresholds.KEY_BLOCK) {
      int to = Math.min(ids.length, from + Thresholds.KEY_BLOCK);
      // The loop without a call is the fast one, and nearly always the only one.
      boolean complete = lookUp(byCode, codes, ids, from, to) >= 0;
      for (int i = from; !complete && i < to; i++) {
        int known = byCode[codes[i] + 1];
        ids[i] = known > 0 ? known - 1 : translate(pool, codes[i], byCode, adding);
      }
    }
  }

  /** Returns the ids or-ed together, which is negative if any is not known. */
  private static int lookUp(int[] byCode, int[] codes, int[] ids, int from, int to) {
    int signs = 0;
    for (int i = from; i < to; i++) {
      int id = byCode[codes[i] + 1] - 1;
      ids[i] = id;
      signs |= id;
    }
    return signs;
  }

  private void untranslatedIds(CodedColumn column, Strings pool, int[] ids, boolean adding) {
    TextIds known = adding ? texts() : texts;
    IntUnaryOperator single = row -> textId(pool, column.code(row), adding);
    if (known == null
        || mayHaveAsInteger()
        || ids.length < Thresholds.BULK_KEYS
        || !known.ids(column, ids, adding, single)) {
      Arrays.setAll(ids, single);
    }
  }

  private int translate(Strings pool, int code, int[] byCode, boolean adding) {
    if (!adding && byCode[code + 1] == ~next) {
      return -1;
    }
    int id = textId(pool, code, adding);
    byCode[code + 1] = id < 0 ? ~next : id + 1;
    return id;
  }

  private int textId(Strings pool, int code, boolean adding) {
    if (code < 0) {
      return nullId(adding);
    }
    if (mayHaveAsInteger()) {
      return textId(pool.value(code), adding);
    }
    return texts == null && !adding ? -1 : texts().id(pool, code, adding);
  }

  /** Null until enough rows have used the pool to pay for an array over its codes. */
  private int @Nullable [] translationOf(Strings pool, int rows) {
    Translation last = translation;
    if (last == null || last.pool != pool) {
      last = new Translation(pool);
      translation = last;
    }
    int[] byCode = last.byCode;
    if (byCode == null) {
      last.rowsSeen += rows;
      if (pool.size() < (pool.isDictionary() ? 16 * last.rowsSeen : last.rowsSeen / 2)) {
        byCode = new int[pool.size() + 1];
        last.byCode = byCode;
      }
    }
    return byCode;
  }

  private int nullId(boolean adding) {
    if (nullId < 0 && adding) {
      nullId = next++;
    }
    return nullId;
  }

  private LongIds table(int kind, boolean adding) {
    LongIds table = words[kind];
    if (table == null && adding) {
      table = new LongIds(this);
      words[kind] = table;
    }
    return table == null ? NONE : table;
  }

  private CodedWords coded(int kind, boolean adding) {
    CodedWords table = coded[kind];
    if (table == null && adding) {
      table = new CodedWords(this);
      coded[kind] = table;
    }
    return table == null ? NO_CODES : table;
  }

  private TextIds texts() {
    if (texts == null) {
      texts = new TextIds(this);
    }
    return texts;
  }

  private LongIds rowsOf(Store store, boolean adding) {
    if (!adding) {
      return records == null ? NONE : records.getOrDefault(store, NONE);
    }
    if (records == null) {
      records = new HashMap<>();
    }
    return records.computeIfAbsent(store, unused -> new LongIds(this));
  }

  private int otherId(@Nullable Object value, boolean adding) {
    ValueKey key = new ValueKey(matchesCodes ? Codes.canonical(value) : value);
    if (!adding) {
      return others == null ? -1 : others.getOrDefault(key, -1);
    }
    if (others == null) {
      others = new HashMap<>();
    }
    return others.computeIfAbsent(key, unused -> next++);
  }

  boolean outgrowsCache() {
    boolean outgrows = texts != null && texts.outgrowsCache();
    for (LongIds table : words) {
      outgrows |= table != null && table.outgrowsCache();
    }
    for (CodedWords table : coded) {
      outgrows |= table != null && table.outgrowsCache();
    }
    return outgrows;
  }

  long bytes() {
    long total = texts == null ? 0 : texts.bytes();
    for (LongIds table : words) {
      total += table == null ? 0 : table.bytes();
    }
    for (CodedWords table : coded) {
      total += table == null ? 0 : table.bytes();
    }
    if (records != null) {
      for (LongIds rows : records.values()) {
        total += rows.bytes();
      }
    }
    return total + (others == null ? 0 : (long) BYTES_A_BOXED_KEY * others.size());
  }
}
