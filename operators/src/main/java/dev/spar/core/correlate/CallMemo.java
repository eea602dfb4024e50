package dev.spar.core.correlate;

import dev.spar.core.data.Column;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.OuterReads;
import dev.spar.core.function.Shortcut;
import dev.spar.core.search.DataVersion;
import dev.spar.core.search.IndexedSearch;
import dev.spar.core.search.Lookups;
import dev.spar.core.search.TableCache;
import dev.spar.core.tuning.Thresholds;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the results of one pure expression by the values of its {@link MemoInputs}, for as long
 * as the tables that it reads stay the same. One that does not depend on the member thus runs once
 * for a whole loop, and one that depends on a key runs once for each key. A failure is never
 * remembered, and nothing runs before a member needs it.
 */
final class CallMemo {
  /** After calls that gained nothing, only one in up to so many looks for a result. */
  private static final int LONGEST_PAUSE = 1024;

  private static final int FAILURES_A_PAUSE = 8;

  private final Expr expr;
  private final Function<Context, @Nullable Object> evaluator;
  private final boolean readsNamedFields;

  /** Null once the expression has read what no key can hold. */
  private volatile @Nullable MemoInputs inputs;

  /** Only a guide, so threads may lose a count. */
  private int failures;

  CallMemo(Expr expr, Function<Context, @Nullable Object> evaluator) {
    this.expr = expr;
    this.evaluator = evaluator;
    readsNamedFields = RecordUse.readsNamedFields(expr);
    inputs = MemoInputs.of(expr);
  }

  /** Tells jobs apart, and holds the results that depend on no sequence. */
  private static final class JobMemos {
    final Object id = new Object();
    final TableCache cache = new TableCache();
  }

  private record Place(CallMemo memo, Object job) {}

  private static final class Entry {
    volatile @Nullable Object value = Shortcut.NONE;
    boolean seen;
  }

  /** The results for one state of one list of tables. */
  private static final class Results {
    final MemoInputs inputs;
    final List<Object> objects;
    final boolean inLoop;
    final DataVersion version;
    final Map<List<@Nullable Object>, Entry> entries = new ConcurrentHashMap<>(4);

    /** The members that remembered sequences may still have, all told. */
    final AtomicLong room = new AtomicLong(Thresholds.MEMO_ENTRIES);

    volatile boolean closed;
    boolean used;

    Results(MemoInputs inputs, MemoInputs.Key key, Context context, DataVersion version) {
      this.inputs = inputs;
      this.objects = key.objects;
      this.inLoop = context.isLoop();
      this.version = version;
      for (Object object : objects) {
        room.addAndGet(object instanceof Seq members ? 2L * members.size() : 0);
      }
      closed = !version.isComplete();
    }

    boolean serve(MemoInputs now, MemoInputs.Key key, Context context) {
      return inputs == now
          && inLoop == context.isLoop()
          && objects.equals(key.objects)
          && version.isCurrent();
    }
  }

  /** How far to go for a result that is not remembered. */
  enum Effort {
    NONE,
    /** Compute it if it is asked for the second time, since a plan might need only part of it. */
    WHEN_REPEATED,
    ALWAYS
  }

  /** The expression's value, or {@link Shortcut#NONE} if the caller must evaluate it. */
  @Nullable Object value(Context context, Use use, Effort effort) {
    MemoInputs known = inputs;
    int pause = failures / FAILURES_A_PAUSE;
    if (known == null || (pause > 0 && ThreadLocalRandom.current().nextInt(pause + 1) > 0)) {
      return Shortcut.NONE;
    }
    MemoInputs.Key key = keyAt(known, context);
    Results results = key == null ? null : resultsFor(known, key, context);
    if (key == null
        || results == null
        || (known.readsFieldsOfGroups() && results.version.mayHoldSequenceOf(context))) {
      return failed();
    }
    Entry entry = results.entries.get(key.values);
    if (entry != null && entry.value != Shortcut.NONE) {
      if (failures != 0) {
        failures = 0;
      }
      return handedOut(entry.value, use);
    } else if (effort == Effort.NONE) {
      return Shortcut.NONE;
    } else if (results.closed || results.entries.size() >= Thresholds.MEMO_ENTRIES) {
      return failed();
    }
    if (!results.used) {
      results.used = true;
      failed(); // Unless a result is soon used, the tables change too often.
    }
    entry = results.entries.computeIfAbsent(key.values, absent -> new Entry());
    if (effort == Effort.WHEN_REPEATED && !entry.seen) {
      entry.seen = true;
      return Shortcut.NONE;
    }
    return compute(entry, results, context, use);
  }

  private Object failed() {
    if (failures < LONGEST_PAUSE * FAILURES_A_PAUSE) {
      failures++;
    }
    return Shortcut.NONE;
  }

  private MemoInputs.@Nullable Key keyAt(MemoInputs known, Context context) {
    try {
      return known.at(context);
    } catch (SplException failure) {
      IndexedSearch.rethrowIfCancelled(failure);
      inputs = MemoInputs.of(expr); // What was learnt may not apply to this run of the script.
      return null;
    }
  }

  private Results resultsFor(MemoInputs known, MemoInputs.Key key, Context context) {
    JobMemos job = context.job().service(JobMemos.class, JobMemos::new);
    TableCache cache = job.cache;
    for (int i = key.objects.size() - 1; i >= 0; i--) {
      cache = key.objects.get(i) instanceof Seq members ? Lookups.cache(members) : cache;
    }
    return cache.memo(
        new Place(this, job.id),
        Results.class,
        results -> results.serve(known, key, context),
        () -> new Results(known, key, context, known.versionOf(key, readsNamedFields)));
  }

  /** Other threads that need the same result wait for it. */
  private @Nullable Object compute(Entry entry, Results results, Context context, Use use) {
    synchronized (entry) {
      if (entry.value != Shortcut.NONE) {
        return handedOut(entry.value, use);
      } else if (!results.closed) {
        OuterReads watch = new OuterReads(context);
        Object value = evaluator.apply(watch.context());
        if (!results.inputs.include(watch)) {
          inputs = results.inputs.with(watch);
          results.closed = true;
        } else if (!isShareable(value, results.version, use)
            || (value instanceof Seq members
                && results.room.addAndGet(-members.size()) < 0
                && results.entries.size() > 1)) {
          results.closed = true;
        } else {
          entry.value = value;
          return handedOut(value, use);
        }
        return value;
      }
    }
    return Shortcut.NONE;
  }

  private static @Nullable Object handedOut(@Nullable Object value, Use use) {
    return use == Use.KEPT && value instanceof Seq members ? members.copy() : value;
  }

  private static boolean isShareable(@Nullable Object value, DataVersion version, Use use) {
    if (value instanceof Seq members) {
      return !version.covers(members)
          && !Lists.mayInclude(null, members)
          && (use != Use.KEPT || !members.isTable())
          && holdsShareable(members.column(), version, use == Use.FIELDS_READ);
    }
    return holdsShareable(Column.of(value), version, use == Use.FIELDS_READ);
  }

  /**
   * Whether it holds only scalars, records that were there before, and perhaps new records of such.
   */
  private static boolean holdsShareable(Column values, DataVersion version, boolean newRecords) {
    Lists groups = Lists.behind(values);
    Store store = (groups != null && newRecords ? groups.items() : values).store();
    if (store != null) {
      return isShareable(store, version, newRecords);
    }
    for (int i = 0; !DataVersion.isScalar(values) && i < values.size(); i++) {
      Object value = values.get(i);
      if (!(value instanceof Rec record
          ? isShareable(record.store(), version, newRecords)
          : Type.of(value).isScalar())) {
        return false;
      }
    }
    return true;
  }

  private static boolean isShareable(Store store, DataVersion version, boolean mayBeNew) {
    return version.covers(store)
        || (mayBeNew
            && IntStream.range(0, store.shape().size())
                .allMatch(field -> holdsShareable(store.column(field), version, false)));
  }
}
