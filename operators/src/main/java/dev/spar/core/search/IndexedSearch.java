package dev.spar.core.search;

import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Current;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Neighbour;
import dev.spar.core.job.Settings;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One search of a table by conditions that an index can serve. Where it has no answer, the caller
 * scans.
 */
public final class IndexedSearch {
  final List<MemberExpr> conditions;
  final SearchLoops loops;
  final SearchCondition condition;
  private final GrowingIndex growing;

  /** A search for each branch of an {@code ||}, if the rows are found by those. */
  private final List<IndexedSearch> alternatives = new ArrayList<>(0);

  /** The index that found {@link #rows}, if it covers all the table. */
  private @Nullable ConditionIndex index;

  private int[] rows = {};
  private IndexRange found = new IndexRange(0, 0);

  private IndexedSearch(List<MemberExpr> conditions, SearchLoops loops, SearchCondition condition) {
    this.conditions = conditions;
    this.loops = loops;
    this.condition = condition;
    Seq table = loops.table();
    growing =
        Lookups.cache(table)
            .index(
                condition.layout(),
                GrowingIndex.class,
                known -> known.isCurrent(table),
                () -> new GrowingIndex(table));
  }

  /** Whether a search of this table, made here, might ever repay an index. */
  public static boolean mayPay(Seq table, Context caller) {
    return table.size() >= Thresholds.SEARCHED_MEMBERS
        && caller.job().settings().planning() != Settings.Planning.NEVER
        && (caller.isRepeated()
            || (!caller.job().isExplaining() && Lookups.cache(table).wasSearched()));
  }

  /**
   * Null if no index can serve it.
   *
   * @param loop the first condition's loop over all the table
   * @param conditions each filters what the one before it lets through
   */
  public static @Nullable IndexedSearch of(Context loop, List<MemberExpr> conditions) {
    Seq table = loop.members();
    Shape shape = table.isGuarded() ? null : TableCache.shapeOf(table);
    for (int i = 0; i < conditions.size(); i++) {
      if (conditions.get(i).traits().isSequential()) {
        return null;
      }
    }
    if (shape == null) {
      return null;
    }
    SearchLoops loops = new SearchLoops(loop, shape);
    try {
      SearchCondition condition = SearchCondition.of(conditions, loops);
      // In a try block no error may be skipped, as one in a term that the index leaves out would
      // be.
      boolean skipsTerms = !condition.isExact() || !condition.filters.isEmpty();
      if (skipsTerms && loop.scope().isStrict()) {
        return null;
      } else if (!condition.alternatives.isEmpty()) {
        return ofAlternatives(conditions, loops, condition);
      }
      return condition.isIndexable() && (loops.outer().isRepeated() || condition.hasParameter())
          ? new IndexedSearch(conditions, loops, condition)
          : null;
    } catch (SplException failure) {
      rethrowIfCancelled(failure);
      return null;
    }
  }

  private static @Nullable IndexedSearch ofAlternatives(
      List<MemberExpr> conditions, SearchLoops loops, SearchCondition condition) {
    IndexedSearch search = new IndexedSearch(conditions, loops, condition);
    for (Expr branch : condition.alternatives) {
      IndexedSearch one = of(loops.of(true), List.of(conditions.get(0).with(branch)));
      if (one == null) {
        return null;
      }
      search.alternatives.add(one);
    }
    return search;
  }

  /** An error in work that a scan might never have done is left for the scan to raise. */
  public static void rethrowIfCancelled(Throwable failure) {
    if (failure instanceof SplException error && error.code() == ErrorCode.CANCELLED) {
      throw error;
    }
  }

  /** Counts the rows that the caller has scanned for want of the index. */
  public void charge(long scanned) {
    if (alternatives.isEmpty()) {
      growing.charge(scanned);
    }
    alternatives.forEach(alternative -> alternative.charge(scanned));
  }

  /** Looks the fixed values up; false if the caller must scan. */
  public boolean probe() {
    if (!alternatives.isEmpty()) {
      return probeAlternatives();
    }
    ConditionIndex[] parts = growing.parts(condition, loops);
    @Nullable Object[] values = parts.length == 0 || namesOuterGroup(parts) ? null : probeValues();
    if (values == null) {
      return false;
    }
    int size = loops.table().size();
    int covered = GrowingIndex.covered(parts);
    boolean isWhole = parts.length == 1 && covered == size;
    if (isWhole && !condition.firstKeyIsInList) {
      IndexRange stretch = parts[0].find(condition, values, loops.outer().job());
      if (stretch != null) {
        index = parts[0];
        rows = parts[0].rows;
        found = stretch;
      }
      return stretch != null;
    }
    Ints all = new Ints();
    if (!(condition.firstKeyIsInList ? findEach(parts, values, all) : find(parts, values, all))) {
      return false;
    }
    for (int row = covered; row < size; row++) {
      all.add(row);
    }
    growing.charge(isWhole ? 0 : all.size() + parts.length);
    return keep(all);
  }

  private boolean probeAlternatives() {
    Ints all = new Ints();
    for (IndexedSearch one : alternatives) {
      if (!one.probe() || !add(one.rows, one.found, all)) {
        return false;
      }
    }
    return keep(all);
  }

  /** Finds the rows for each value in the list that the first probe gave. */
  private boolean findEach(ConditionIndex[] parts, @Nullable Object[] values, Ints all) {
    if (!(values[0] instanceof Seq list) || isTooMany(list.size())) {
      return false;
    }
    for (Object value : list) {
      values[0] = value;
      if (!find(parts, values, all)) {
        return false;
      }
    }
    return true;
  }

  private boolean find(ConditionIndex[] parts, @Nullable Object[] values, Ints all) {
    for (ConditionIndex part : parts) {
      IndexRange stretch = part.find(condition, values, loops.outer().job());
      if (stretch == null || !add(part.rows, stretch, all)) {
        return false;
      }
    }
    return true;
  }

  private boolean add(int[] some, IndexRange stretch, Ints all) {
    if (isTooMany(all.size() + stretch.to() - stretch.from())) {
      return false;
    }
    for (int i = stretch.from(); i < stretch.to(); i++) {
      all.add(some[i]);
    }
    return true;
  }

  /** Whether a scan is quicker than sorting and testing so many rows. */
  private boolean isTooMany(int count) {
    return count > Thresholds.SEARCHED_MEMBERS && count > loops.table().size() / 4;
  }

  /** Takes rows as found, in the table's order and each once. */
  private boolean keep(Ints all) {
    rows = all.toArray();
    Arrays.sort(rows);
    int distinct = 0;
    for (int i = 0; i < rows.length; i++) {
      if (distinct == 0 || rows[i] != rows[distinct - 1]) {
        rows[distinct++] = rows[i];
      }
    }
    found = new IndexRange(0, distinct);
    return true;
  }

  /** {@code ~.F} of a group that an outer loop runs over is not the field that was indexed. */
  private boolean namesOuterGroup(ConditionIndex[] parts) {
    for (ConditionIndex part : parts) {
      if (part.version.mayHoldSequenceOf(loops.outer())) {
        return true;
      }
    }
    return false;
  }

  private @Nullable Object @Nullable [] probeValues() {
    @Nullable Object[] values = new Object[condition.probes.size()];
    try {
      for (int i = 0; i < values.length; i++) {
        values[i] = condition.probes.get(i).value(loops);
      }
      return values;
    } catch (Probe.Varies varies) {
      SearchCondition.analyse(conditions, loops, false);
    } catch (SplException failure) {
      rethrowIfCancelled(failure);
    }
    return null;
  }

  /** Drops the rows that were found outside a stretch of the table. */
  void restrictTo(IndexRange within) {
    if (within.to() - within.from() == loops.table().size()) {
      return;
    } else if (index != null && !index.ascending) {
      rows = Arrays.copyOfRange(rows, found.from(), found.to());
      Arrays.sort(rows);
      found = new IndexRange(0, rows.length);
      index = null;
    }
    found =
        new IndexRange(
            found.firstWhere(i -> rows[i] >= within.from()),
            found.firstWhere(i -> rows[i] >= within.to()));
  }

  /** Whether all the rows that were found are matches. */
  public boolean isExact() {
    return index != null && condition.isExact();
  }

  /** The matches as a stretch of the table, if they are known to be neighbours there; else null. */
  public @Nullable IndexRange asRun() {
    if (index == null || !index.ascending || !isExact() || found.isEmpty()) {
      return null;
    }
    int first = rows[found.from()];
    int end = rows[found.to() - 1] + 1;
    return end - first == found.to() - found.from() ? new IndexRange(first, end) : null;
  }

  /** Where the rows that were found lie in the index. */
  public IndexRange found() {
    return found;
  }

  /**
   * The indexes of the matches, in the order of a scan that stops at {@code limit} of them; null if
   * so many rows were found that a scan is quicker.
   */
  public int @Nullable [] matches(boolean backwards, int limit) {
    boolean ascending = index == null || index.ascending;
    if (isExact() && limit == 1 && !found.isEmpty()) {
      RangeSummary ends = ends(backwards, found.to() - found.from());
      if (ends != null) {
        return new int[] {ends.indexOf(found.from(), found.to())};
      }
    }
    if (isTooMany(found.to() - found.from()) && !(ascending && isExact())) {
      return null;
    }
    int[] matches = Arrays.copyOfRange(rows, found.from(), found.to());
    if (!ascending) {
      Arrays.sort(matches);
    }
    for (int i = 0; !isExact() && i < conditions.size(); i++) {
      matches = passing(matches, i, backwards || i + 1 < conditions.size() ? Search.ALL : limit);
    }
    matches = backwards ? Search.reversed(matches) : matches;
    return matches.length > limit ? Arrays.copyOf(matches, limit) : matches;
  }

  /** The first {@code limit} of the rows that meet one of the conditions. */
  private int[] passing(int[] candidates, int number, int limit) {
    MemberExpr test = conditions.get(number);
    Seq table = loops.table();
    if (number == 0
        && (candidates.length <= Thresholds.WALKED_MATCHES || readsPlaces(test.expr()))) {
      Context loop = loops.of(true);
      Ints kept = new Ints();
      for (int i = 0; i < candidates.length && kept.size() < limit; i++) {
        loop.job().checkCancelled();
        if (test.holdsAt(loop, candidates[i])) {
          kept.add(candidates[i]);
        }
      }
      return kept.toArray();
    }
    Context loop = test.enterFrom(loops.outer(), Batch.whole(table.gather(candidates)));
    int[] kept =
        test.matches(
            number == 0 ? loop.standingFor(table.live()) : loop, 0, candidates.length, limit);
    Arrays.setAll(kept, i -> candidates[kept[i]]);
    return kept;
  }

  /** Whether any part of it, at any depth, might read a position or a neighbour. */
  public static boolean readsPlaces(Expr expr) {
    return expr instanceof Neighbour
        || (expr instanceof Current current && current.isPosition())
        || expr.operands().stream().anyMatch(IndexedSearch::readsPlaces)
        || expr.loopOperands().stream().anyMatch(IndexedSearch::readsPlaces);
  }

  /**
   * Gives the first or last match in the table among the rows found; null if they must be read.
   *
   * @param length the rows that the caller must then read
   */
  public @Nullable RangeSummary ends(boolean last, long length) {
    ConditionIndex whole = Objects.requireNonNull(index);
    if (whole.ascending) {
      return new RangeSummary.End(whole.rows, last);
    }
    RangeSummary.Kind kind = last ? RangeSummary.Kind.GREATEST : RangeSummary.Kind.LEAST;
    return whole.summary(kind).get(kind, null, whole, loops, length);
  }

  /** Likewise for an aggregate of a value of the matches, which must depend on the member alone. */
  public @Nullable RangeSummary summary(RangeSummary.Kind kind, MemberExpr value, long length) {
    ConditionIndex whole = Objects.requireNonNull(index);
    Expr own = value.expr();
    if (!isOwn(value)) {
      return null;
    }
    Object identity = loops.identityOf(own);
    if (kind == RangeSummary.Kind.FIRST_GREATEST
        && condition.order != null
        && identity.equals(loops.identityOf(condition.order))) {
      return new RangeSummary.GreatestOfSorted(whole.rows, Objects.requireNonNull(whole.order));
    }
    Object key =
        identity == own
            ? List.of(kind, own, loops.outer().job().settings())
            : List.of(kind, identity);
    return whole.summary(key).get(kind, own, whole, loops, length);
  }

  /** Whether a value depends on the searched member alone. */
  boolean isOwn(MemberExpr value) {
    try {
      return value.fieldIn(loops.shape()) >= 0
          || (!value.traits().isSequential()
              && new Dependence(loops.shape()).of(value.expr(), loops.of(false))
                  == Dependence.Kind.OWN);
    } catch (SplException failure) {
      rethrowIfCancelled(failure);
      return false;
    }
  }

  /**
   * The index that covers all the table, once so many searches have been charged to it; null if
   * there is none. {@link #ends} and {@link #summary} then use it.
   */
  @Nullable ConditionIndex wholeIndex(int searches) {
    int size = loops.table().size();
    growing.charge((long) size * searches);
    ConditionIndex[] parts = growing.parts(condition, loops);
    index = parts.length != 1 || parts[0].to != size || namesOuterGroup(parts) ? null : parts[0];
    return index;
  }
}
