package dev.spar.core.join;

import dev.spar.core.data.Column;
import dev.spar.core.data.ParallelOwner;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.job.Job;
import dev.spar.core.key.KeyTable;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.tuning.Thresholds;
import dev.spar.core.value.Values;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which members of a sequence have each key. Once it is built, any thread may search it. */
final class KeyIndex {

  private final int keyCount;
  private final int size;
  private final IntPredicate matchesCodes;

  /** Whether the keys are the integers from {@code first} on, so that a subtraction finds one. */
  private final boolean counts;

  private final long first;

  /** If the keys count, it is made only for a search among values that are not integers. */
  private volatile @Nullable KeyTable table;

  /** Where each id's members start in {@code rows}; null if no key repeats, and ids are rows. */
  private final int @Nullable [] starts;

  private final int[] rows;

  KeyIndex(Column[] keys, int memberCount) {
    this(keys, memberCount, key -> true, ParallelOwner.ALONE);
  }

  /**
   * @param matchesCodes for each key, whether an integer matches the string of its digits
   */
  KeyIndex(Column[] keys, int memberCount, IntPredicate matchesCodes, ParallelOwner threads) {
    this.matchesCodes = matchesCodes;
    keyCount = keys.length;
    long[] integers = keyCount == 1 && memberCount > 0 ? integersOf(keys[0]) : null;
    first = integers == null ? 0 : integers[0];
    counts = integers != null && countsUp(integers, memberCount);
    KeyTable numbered = counts ? null : new KeyTable(keyCount, matchesCodes);
    int[] ids = numbered == null ? new int[0] : numbered.add(keys, memberCount, threads);
    table = numbered;
    size = numbered == null ? memberCount : numbered.size();
    if (size == memberCount) {
      starts = null;
      rows = new int[0];
      return;
    }
    int[] next = new int[size + 2];
    for (int id : ids) {
      next[id + 2]++;
    }
    for (int i = 2; i < next.length; i++) {
      next[i] += next[i - 1];
    }
    rows = new int[memberCount];
    for (int row = 0; row < memberCount; row++) {
      rows[next[ids[row] + 1]++] = row;
    }
    starts = next;
  }

  private static long @Nullable [] integersOf(Column values) {
    return values instanceof WordColumn words && words.tags() == null && words.type().isInteger()
        ? words.words()
        : null;
  }

  private static boolean countsUp(long[] integers, int count) {
    for (int i = 1; i < count; i++) {
      if (integers[i] != integers[i - 1] + 1) {
        return false;
      }
    }
    return integers[0] <= integers[count - 1];
  }

  /**
   * The index on some expressions: the job's last one, if they are fields that have not changed.
   */
  static KeyIndex of(Seq members, List<MemberExpr> keys) {
    List<Column> sources =
        members.size() < Thresholds.REMEMBERED_INDEX_ROWS ? null : sourcesOf(members, keys);
    ParallelOwner threads = (count, work) -> keys.get(0).caller().job().inParallel(count, work);
    Supplier<KeyIndex> builder =
        () -> new KeyIndex(Loops.values(members, keys), members.size(), key -> true, threads);
    if (sources == null) {
      return builder.get();
    }
    Job job = keys.get(0).caller().job();
    return job.service(Recent.class, Recent::new).find(members.column().share(), sources, builder);
  }

  /** The stored columns that the keys are read from, or null if they may depend on more. */
  private static @Nullable List<Column> sourcesOf(Seq members, List<MemberExpr> keys) {
    if (keys.size() == 1 && keys.get(0).isMember()) {
      return members.column().mayHold(Type.SEQUENCE) ? null : List.of();
    }
    Store store = members.column().store();
    List<Column> sources = new ArrayList<>(keys.size());
    for (MemberExpr key : keys) {
      int field = store == null ? -1 : key.fieldIn(store.shape());
      if (store == null || field < 0 || store.column(field).mayHold(Type.SEQUENCE)) {
        return null;
      }
      sources.add(store.column(field).share());
    }
    return sources.isEmpty() ? null : sources;
  }

  int keyCount() {
    return keyCount;
  }

  /** How many distinct keys there are. */
  int size() {
    return size;
  }

  boolean isUnique() {
    return starts == null;
  }

  /** The id of each key, or -1. Columns beyond its own number are ignored. */
  int[] find(Column[] keys, int count) {
    if (!(counts && keys[0] instanceof WordColumn words && words.type().isInteger())) {
      KeyTable known = table;
      return (known != null ? known : tableOfCount()).find(keys, count);
    }
    long[] integers = words.words();
    int[] ids = new int[count];
    for (int i = 0; i < count; i++) {
      long offset = integers[i] - first;
      ids[i] = offset >= 0 && offset < size ? (int) offset : -1;
    }
    // The word of a null is 0.
    for (int i = 0; first <= 0 && words.mayHold(Type.NULL) && i < count; i++) {
      ids[i] = words.isNull(i) ? -1 : ids[i];
    }

    return ids;
  }

  private synchronized KeyTable tableOfCount() {
    KeyTable known = table;
    if (known == null) {
      known = new KeyTable(1, matchesCodes);
      known.add(Seq.counting(first, size, 1).column());
      table = known;
    }
    return known;
  }

  /** How many members have a key. */
  int count(int id) {
    return id < 0 ? 0 : starts == null ? 1 : starts[id + 1] - starts[id];
  }

  /** The position of one of the members that have a key, which come in their own order. */
  int row(int id, int nth) {
    return starts == null ? id : rows[starts[id] + nth];
  }

  /**
   * The members that have each of a range of keys.
   *
   * @param fewest 1 to give a key without members a pair with none; else 0
   * @param most how many to give for one key at most
   */
  Pairs pairs(int[] ids, int from, int to, int fewest, int most, Job job) {
    long total = 0;
    for (int place = from; place < to; place++) {
      total += Math.max(fewest, Math.min(most, count(ids[place])));
    }
    job.memory().requireRoomFor(16 * total);
    if (total > Integer.MAX_VALUE - 8) {
      throw SplException.outOfMemory();
    }
    int[] places = new int[(int) total];
    int[] found = new int[places.length];
    for (int place = from, at = 0; place < to; place++) {
      int count = Math.min(most, count(ids[place]));
      for (int nth = 0; nth < Math.max(fewest, count); nth++, at++) {
        places[at] = place;
        found[at] = count == 0 ? -1 : row(ids[place], nth);
      }
    }
    return new Pairs(places, found);
  }

  /**
   * Fails if a key repeats.
   *
   * @param keys gives the key columns, for the message
   */
  KeyIndex requireUnique(Supplier<Column[]> keys) {
    for (int id = 0; !isUnique() && id < size(); id++) {
      if (count(id) > 1) {
        throw duplicate(keys.get(), row(id, 0));
      }
    }
    return this;
  }

  static SplException duplicate(Column[] keys, int row) {
    String key =
        Arrays.stream(keys)
            .map(column -> Values.describe(column.get(row)))
            .collect(Collectors.joining(" and "));
    return new SplException(
            ErrorCode.DUPLICATE_KEY, "duplicate key in the table that is looked up: " + key)
        .hint("Each key may occur once there. For several matches, use join(A,x;B,y).");
  }

  /**
   * A job's indexes, each for as long as its members live. A shared column is replaced when it is
   * written to, so the same column objects mean the same keys.
   */
  private static final class Recent {
    private static final int MOST_FOR_A_SEQUENCE = 3;

    private record Entry(List<Column> sources, KeyIndex index) {}

    private final Map<Column, Deque<Entry>> byMembers = new WeakHashMap<>();

    KeyIndex find(Column members, List<Column> sources, Supplier<KeyIndex> builder) {
      synchronized (this) {
        for (Entry entry : entriesOf(members)) {
          if (entry.sources.equals(sources)) {
            return entry.index;
          }
        }
      }
      KeyIndex index = builder.get();
      synchronized (this) {
        Deque<Entry> entries = entriesOf(members);
        entries.addFirst(new Entry(sources, index));
        if (entries.size() > MOST_FOR_A_SEQUENCE) {
          entries.removeLast();
        }
      }
      return index;
    }

    private Deque<Entry> entriesOf(Column members) {
      return byMembers.computeIfAbsent(members, absent -> new ArrayDeque<>(MOST_FOR_A_SEQUENCE));
    }
  }
}
