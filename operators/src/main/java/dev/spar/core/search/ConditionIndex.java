package dev.spar.core.search;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Ranks;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Logic;
import dev.spar.core.job.Job;
import dev.spar.core.key.KeyTable;
import dev.spar.core.search.SearchCondition.Bound;
import dev.spar.core.sort.Ordering;
import dev.spar.core.tuning.Thresholds;
import dev.spar.core.value.Spellings;
import dev.spar.core.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A range of a table's rows, less those that a condition's filters refuse, dealt out by key and
 * sorted within each key. The rows that one search finds then lie side by side. It never changes,
 * so all threads may use it.
 */
final class ConditionIndex {
  private static final int TEMPORAL =
      Type.DATE.bit() | Type.TIME.bit() | Type.DATETIME.bit() | Type.INSTANT.bit();
  private static final int INTEGERS = Type.INT.bit() | Type.LONG.bit();
  private static final int NUMBERS = INTEGERS | Type.FLOAT.bit() | Type.DECIMAL.bit();

  /** The range of the table that it covers. */
  final int from;

  final int to;
  final int[] rows;
  final DataVersion version;

  /** Whether the rows of each key are in the table's order. */
  final boolean ascending;

  private final KeyTable ids;
  private final int[] keyTypes;
  private final int[] offsets;

  /** What the rows of each key are sorted by. */
  final @Nullable Column order;

  /** For each row, the greatest reach among the rows of its key so far. */
  private final @Nullable Column reach;

  private final Map<Object, RangeSummary.Slot> summaries = new ConcurrentHashMap<>(2);
  private @Nullable List<List<KeyedRows>> byKeyRange;

  /** Fails as the condition's own parts do, or if their values cannot be indexed. */
  ConditionIndex(SearchCondition condition, SearchLoops loops, int from, int to) {
    this.from = from;
    this.to = to;
    Seq table = loops.table();
    int[] passing = Ints.range(from, to);
    Seq some =
        new Seq(
            table.column() instanceof CodedColumn run && run.explicitCodes() == null
                ? CodedColumn.range(run.pool(), run.first() + from, run.first() + to)
                : table.column().gather(passing));
    version = SearchLoops.versionOf(condition.ownParts(), some);
    require(version.isComplete());
    if (!condition.filters.isEmpty()) {
      Expr filter = Logic.all(Location.NOWHERE, condition.filters);
      passing = pick(passing, Values.whereTrue(loops.ownValues(filter, some)));
      some = table.gather(passing);
    }
    Column[] keys = new Column[condition.keys.size()];
    keyTypes = new int[keys.length];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = loops.ownValues(condition.keys.get(i), some);
      keyTypes[i] = keys[i].types();
      require(!keys[i].mayHold(Type.SEQUENCE) && !keys[i].mayHold(Type.OTHER));
    }
    ids = new KeyTable(keys.length);
    int[] keyOfRow = ids.add(keys, passing.length);
    offsets = new int[ids.size() + 1];
    int[] places = dealOut(keyOfRow, offsets);
    Column sorted = null;
    if (condition.order != null) {
      Column values = comparable(loops.ownValues(condition.order, some));
      Column[] dealt = {values.gather(places)};
      places =
          pick(
              places, Ordering.ASCENDING.sortEach(dealt, offsets, ids.size(), loops.outer().job()));
      sorted = values.gather(places);
    }
    order = sorted;
    reach =
        condition.reach == null
            ? null
            : runningMaxima(
                comparable(loops.ownValues(condition.reach, some)).gather(places), offsets);
    rows = pick(passing, places);
    ascending = ascendsWithin(rows, offsets);
  }

  private static void require(boolean indexable) {
    if (!indexable) {
      throw SplException.typeMismatch("these values cannot be indexed");
    }
  }

  /** The values, if they have one order among themselves. */
  static Column comparable(Column values) {
    int types = values.types() & ~Type.NULL.bit();
    require(
        (types & ~NUMBERS) == 0
            || (types & ~(TEMPORAL & ~Type.INSTANT.bit())) == 0
            || types == Type.INSTANT.bit()
            || types == Type.STRING.bit());
    return values;
  }

  private static int[] pick(int[] values, int[] places) {
    int[] picked = new int[places.length];
    for (int i = 0; i < picked.length; i++) {
      picked[i] = values[places[i]];
    }
    return picked;
  }

  /** The places in order of their keys; fills in where each key starts. */
  private static int[] dealOut(int[] keys, int[] offsets) {
    for (int key : keys) {
      offsets[key + 1]++;
    }
    for (int key = 1; key < offsets.length; key++) {
      offsets[key] += offsets[key - 1];
    }
    int[] next = offsets.clone();
    int[] places = new int[keys.length];
    for (int place = 0; place < keys.length; place++) {
      places[next[keys[place]]++] = place;
    }
    return places;
  }

  private static Column runningMaxima(Column values, int[] offsets) {
    Column[] keys = {values};
    int[] greatest = new int[values.size()];
    for (int key = 0; key + 1 < offsets.length; key++) {
      for (int i = offsets[key], best = i; i < offsets[key + 1]; i++) {
        best = Ordering.ASCENDING.compare(keys, i, keys, best) > 0 ? i : best;
        greatest[i] = best;
      }
    }
    return values.gather(greatest);
  }

  private static boolean ascendsWithin(int[] rows, int[] offsets) {
    for (int key = 0; key + 1 < offsets.length; key++) {
      for (int i = offsets[key] + 1; i < offsets[key + 1]; i++) {
        if (rows[i] < rows[i - 1]) {
          return false;
        }
      }
    }
    return true;
  }

  /** Where in {@link #rows} one search's rows lie; null if only a scan can compare the values. */
  @Nullable IndexRange find(SearchCondition condition, @Nullable Object[] probes, Job job) {
    @Nullable Object[] values = probes.clone();
    for (int i = 0; i < values.length; i++) {
      int types = typesFor(condition, i);
      int present = types & ~Type.NULL.bit();
      if (values[i] instanceof String text && present == Type.BOOL.bit()) {
        values[i] = Spellings.read(text, Type.BOOL, job.zone());
      } else if (values[i] instanceof String text && present != 0 && (present & ~TEMPORAL) == 0) {
        values[i] = Spellings.read(text, Type.DATETIME, job.zone());
      }
      if (!agrees(types, Type.of(values[i]).bit(), i < keyTypes.length)
          || (i < keyTypes.length && isInexact(values[i], types))) {
        return null;
      }
    }
    int id = keyTypes.length == 0 ? ids.size() - 1 : ids.findRow(values);
    IndexRange found = id < 0 ? new IndexRange(0, 0) : new IndexRange(offsets[id], offsets[id + 1]);
    for (int i = keyTypes.length; i < values.length && !found.isEmpty(); i++) {
      found = narrow(found, columnFor(condition, i), boundFor(condition, i), values[i]);
    }
    return found;
  }

  /** The id of each of many searches' keys, or -1; null if only scans can compare the values. */
  int @Nullable [] findKeys(SearchCondition condition, Column[] probes, int count) {
    for (int i = 0; i < probes.length; i++) {
      int types = typesFor(condition, i);
      boolean isKey = i < keyTypes.length;
      if (!agrees(types, probes[i].types(), isKey)) {
        return null;
      }
      boolean mixes = isKey && mixesIntegersAndFloats(types | probes[i].types());
      for (int row = 0; mixes && row < count; row++) {
        if (isInexact(probes[i].get(row), types)) {
          return null;
        }
      }
    }
    return ids.find(Arrays.copyOf(probes, keyTypes.length), count);
  }

  /** The rows of those searches start and end in {@link #rows} at what it puts into the arrays. */
  void findRanges(
      SearchCondition condition, Column[] probes, int[] keys, int[] starts, int[] ends) {
    for (int row = 0; row < keys.length; row++) {
      starts[row] = offsets[Math.max(keys[row], 0)];
      ends[row] = offsets[keys[row] + 1];
    }
    for (int i = keyTypes.length; i < probes.length; i++) {
      narrowAll(columnFor(condition, i), boundFor(condition, i), probes[i], starts, ends);
    }
  }

  /** A batch of rows in the table's order, with their keys counted from the first of a range. */
  record KeyedRows(int[] rows, int[] keys) {}

  /**
   * Its rows for each of some ranges of keys, so few that a total for each stays in the cache. A
   * range's first batch has the first row of every key.
   */
  synchronized List<List<KeyedRows>> byKeyRange() {
    if (byKeyRange == null) {
      int[] keyOfRow = new int[to];
      Arrays.fill(keyOfRow, -1);
      for (int key = 0; key < ids.size(); key++) {
        for (int place = offsets[key] + 1; place < offsets[key + 1]; place++) {
          keyOfRow[rows[place]] = key;
        }
      }
      long ranges = (ids.size() - 1L) / Thresholds.CACHED_TOTALS + 1;
      List<List<KeyedRows>> all = new ArrayList<>();
      for (long range = 0; range < ranges; range++) {
        int first = (int) (ids.size() * range / ranges);
        all.add(inBatches(first, (int) (ids.size() * (range + 1) / ranges), keyOfRow));
      }
      byKeyRange = all;
    }
    return byKeyRange;
  }

  private List<KeyedRows> inBatches(int firstKey, int endKey, int[] keyOfRow) {
    List<KeyedRows> batches = new ArrayList<>();
    int[] firsts = pick(rows, Arrays.copyOfRange(offsets, firstKey, endKey));
    batches.add(new KeyedRows(firsts, Ints.range(0, firsts.length)));
    int[] some = new int[Thresholds.BATCH_ROWS];
    int[] keys = new int[some.length];
    for (int row = 0, count = 0; row < to; row++) {
      some[count] = row;
      keys[count] = keyOfRow[row] - firstKey;
      count += (~keys[count] & (keyOfRow[row] - endKey)) >>> 31;
      if (count == some.length || (count > 0 && row == to - 1)) {
        batches.add(new KeyedRows(Arrays.copyOf(some, count), Arrays.copyOf(keys, count)));
        count = 0;
      }
    }
    return batches;
  }

  int keyCount() {
    return ids.size();
  }

  boolean hasUniqueKeys() {
    return ids.size() == rows.length;
  }

  private int typesFor(SearchCondition condition, int probe) {
    return probe < keyTypes.length ? keyTypes[probe] : columnFor(condition, probe).types();
  }

  private Column columnFor(SearchCondition condition, int probe) {
    return Objects.requireNonNull(
        probe - keyTypes.length < condition.bounds.size() ? order : reach);
  }

  private Bound boundFor(SearchCondition condition, int probe) {
    int bound = probe - keyTypes.length;
    return bound < condition.bounds.size()
        ? condition.bounds.get(bound)
        : Objects.requireNonNull(condition.reachBound);
  }

  /** Whether hashing, or bisecting, values of these types gives what the operators would. */
  private static boolean agrees(int held, int wanted, boolean hashes) {
    if (!hashes) {
      int all = (held | wanted) & ~Type.NULL.bit();
      return (all & ~NUMBERS) == 0
          || all == Type.STRING.bit()
          || ((all & ~TEMPORAL) == 0
              && !meet(held, wanted, Type.INSTANT.bit(), TEMPORAL & ~Type.INSTANT.bit()));
    }
    return (wanted & Type.OTHER.bit()) == 0
        && !meet(held, wanted, Type.STRING.bit(), TEMPORAL | Type.BOOL.bit())
        && !meet(held, wanted, Type.FLOAT.bit(), Type.DECIMAL.bit())
        && !meet(held, wanted, Type.INSTANT.bit(), TEMPORAL & ~Type.INSTANT.bit());
  }

  private static boolean meet(int held, int wanted, int some, int others) {
    return ((held & some) != 0 && (wanted & others) != 0)
        || ((held & others) != 0 && (wanted & some) != 0);
  }

  private static boolean mixesIntegersAndFloats(int types) {
    return (types & Type.LONG.bit()) != 0 && (types & Type.FLOAT.bit()) != 0;
  }

  /** From 2^53 on, several integers equal one float. */
  private static boolean isInexact(@Nullable Object wanted, int held) {
    return wanted instanceof Number number
        && mixesIntegersAndFloats(held | Type.of(wanted).bit())
        && Math.abs(number.doubleValue()) >= 0x1p53;
  }

  private static IndexRange narrow(
      IndexRange within, Column sorted, Bound bound, @Nullable Object limit) {
    int least = leastOrderPast(bound);
    Type type = Type.of(limit);
    int cut =
        hasWordsLike(sorted, type)
            ? cut(
                ((WordColumn) sorted).words(), within.from(), within.to(), type.word(limit), least)
            : within.firstWhere(i -> Values.compare(sorted.get(i), limit) >= least);
    return bound.upper() ? new IndexRange(within.from(), cut) : new IndexRange(cut, within.to());
  }

  private static void narrowAll(
      Column sorted, Bound bound, Column limits, int[] starts, int[] ends) {
    if (limits instanceof WordColumn words
        && !limits.mayHold(Type.NULL)
        && hasWordsLike(sorted, limits.type())) {
      long[] values = ((WordColumn) sorted).words();
      int[] moved = bound.upper() ? ends : starts;
      int least = leastOrderPast(bound);
      for (int row = 0; row < starts.length; row++) {
        moved[row] = cut(values, starts[row], ends[row], words.words()[row], least);
      }
      return;
    }
    for (int row = 0; row < starts.length; row++) {
      IndexRange found =
          narrow(new IndexRange(starts[row], ends[row]), sorted, bound, limits.get(row));
      starts[row] = found.from();
      ends[row] = found.to();
    }
  }

  /** 0 if a value that equals the limit lies after the cut, and 1 if it lies before. */
  private static int leastOrderPast(Bound bound) {
    return bound.upper() == bound.strict() ? 0 : 1;
  }

  private static boolean hasWordsLike(Column sorted, Type type) {
    Type family = Ranks.family(sorted);
    return (family == Type.LONG || family == Type.DATETIME)
        && family == Ranks.family(type)
        && !sorted.mayHold(Type.NULL);
  }

  private static int cut(long[] sorted, int from, int to, long limit, int least) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (Long.compare(sorted[middle], limit) >= least) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  /** Where the summary of some values in the order of {@link #rows} is kept. */
  RangeSummary.Slot summary(Object key) {
    return summaries.computeIfAbsent(key, absent -> new RangeSummary.Slot());
  }
}
