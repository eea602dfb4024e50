package dev.spar.core.data;

import dev.spar.core.tuning.Thresholds;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Copies the rows that a result keeps out of a run's temporary stores (see {@link Store#ownedBy})
 * into one new store for each shape. The result is then columnar, however many batches it came in,
 * and does not keep those batches alive. It works like a copying collector: a record that is
 * reached twice is still one record afterwards, and records of any other store are left as they
 * are.
 */
public final class Materializer {

  /** The new store for one shape, and the columns that will fill it. */
  private static final class Target {
    final Store store;
    final List<List<Column>> parts = new ArrayList<>();
    final Map<Long, Integer> rowOfOrigin = new HashMap<>();
    int size;

    Target(Store store) {
      this.store = store;
      for (int field = 0; field < store.shape().size(); field++) {
        parts.add(new ArrayList<>());
      }
    }

    boolean holdsOnlyScalars() {
      return parts.stream()
          .flatMap(List::stream)
          .noneMatch(part -> part.mayHold(Type.RECORD) || part.mayHold(Type.SEQUENCE));
    }
  }

  /**
   * Where the rows of one temporary store go: all in a run from {@code base}, or one by one.
   *
   * @param pages of new rows plus one, each made when it is first needed, since every batch of a
   *     huge store may keep just a few rows
   */
  private record Move(Target target, int base, int @Nullable [] @Nullable [] pages) {}

  /** Rows that have their new numbers and are still to be copied; null for all of them. */
  private record Pending(Store source, Target target, @Nullable Ints rows) {}

  private final Object run;
  private final @Nullable Object heir;
  private final Map<Shape, Target> targets = new HashMap<>();
  private final Map<Store, Move> moves = new HashMap<>();
  private final Deque<Pending> pending = new ArrayDeque<>();
  private final Set<Seq> visited = new HashSet<>();
  private final Set<Lists> copiedLists = new HashSet<>();

  /** Those that several fields of one store hold. */
  private final Set<Lists> sharedLists = new HashSet<>();

  private final Set<Store> staying;

  private Materializer(List<Column> parts, Object run, @Nullable Object heir) {
    staying = NestedTables.storesUnder(parts, run);
    this.run = run;
    this.heir = heir;
  }

  /**
   * Joins parts that may refer to the temporary stores of {@code run}.
   *
   * @param heir the owner of the result's stores: null to hand them to the script
   */
  public static Column materialize(List<Column> parts, Object run, @Nullable Object heir) {
    if (parts.size() == 1 && !isWasteful(parts.get(0), run)) {
      handOver(parts.get(0), run, heir);
      return parts.get(0);
    }
    Column slice = parts.size() == 1 ? copyOfRange(parts.get(0), run, heir) : null;
    return slice != null ? slice : copy(parts, run, heir);
  }

  /**
   * Consecutive rows that refer to no temporaries, as a small fetch takes them; else null. Unlike
   * {@link #copy}, it costs nothing for the rest of their store.
   */
  private static @Nullable Column copyOfRange(Column part, Object run, @Nullable Object heir) {
    if (!(part instanceof CodedColumn rows
        && rows.explicitCodes() == null
        && rows.pool() instanceof Store store
        && store.origins == null)) {
      return null;
    }
    Column[] fields = Columns.fields(rows, store.shape());
    for (int field = 0; field < fields.length; field++) {
      if (holdsTemporaries(fields[field], run)) {
        return null;
      }
      if (isSparseText(fields[field])) {
        fields[field] = TextColumns.detached((CodedColumn) fields[field]);
      }
    }
    return CodedColumn.allOf(new Store(store.shape(), fields, rows.size).ownedBy(heir));
  }

  /** Likewise, but it always leaves the temporary stores to {@code run}, which may go on. */
  public static Column copy(List<Column> parts, Object run, @Nullable Object heir) {
    return drain(new ArrayList<>(parts), run, heir);
  }

  /**
   * Likewise, and it empties the list. A large result then lets go of each field of the parts as
   * soon as that is copied, so that the heap need not hold it twice.
   */
  public static Column drain(List<Column> parts, Object run, @Nullable Object heir) {
    Materializer materializer = new Materializer(parts, run, heir);
    List<Column> adopted = new ArrayList<>(parts.size());
    for (Column part : parts) {
      adopted.add(materializer.adopt(part));
    }
    parts.clear();
    materializer.copyRows();
    materializer.passOnOrigins();
    return materializer.concat(adopted);
  }

  /** Replaces each column by its copy. The rows lose their {@link Origins}. */
  static void copyTogether(Column[] columns, Object run) {
    Materializer materializer = new Materializer(Arrays.asList(columns), run, run);
    Arrays.setAll(columns, i -> materializer.adopt(columns[i]));
    materializer.copyRows();
  }

  private void passOnOrigins() {
    for (Target target : targets.values()) {
      if (!target.rowOfOrigin.isEmpty()) {
        long[] origins = new long[target.size];
        target.rowOfOrigin.forEach((origin, row) -> origins[row] = origin);
        target.store.origins = origins;
      }
    }
  }

  /** Whether the column keeps temporary rows alive that it does not show. */
  public static boolean isWasteful(Column column, Object run) {
    Lists lists = Lists.behind(column);
    if (lists != null) {
      return holdsTemporaries(lists.items(), run)
          && (column.size < lists.size() || isWasteful(lists.items(), run));
    }
    Store store = column.store();
    if (store == null || store.owner() != run) {
      return column instanceof ObjectColumn && holdsTemporaries(column, run);
    }
    boolean wasteful = column.size < store.size();
    for (int field = 0; !wasteful && field < store.shape().size(); field++) {
      Column values = store.column(field);
      wasteful = isWasteful(values, run) || isSparseText(values);
    }
    return wasteful;
  }

  private static boolean isSparseText(Column values) {
    return values instanceof CodedColumn coded
        && coded.pool() instanceof Strings strings
        && !strings.isDictionary()
        && strings.size() <= Thresholds.BATCH_POOL_STRINGS
        && values.size < strings.size() / 2;
  }

  /** Gives the temporary stores that a column reaches to another owner, without copying. */
  public static void handOver(Column column, Object run, @Nullable Object heir) {
    Store store = column.store();
    if (store != null && store.owner() == run && run != heir) {
      store.ownedBy(heir);
      for (int field = 0; field < store.shape().size(); field++) {
        handOver(store.column(field), run, heir);
      }
    } else if (column instanceof CodedColumn coded && coded.pool() instanceof Lists lists) {
      if (lists.isTemporaryOf(run)) {
        lists.ownedBy(heir);
      }
      handOver(lists.items(), run, heir);
    } else if (run != heir && column instanceof ObjectColumn && holdsTemporaries(column, run)) {
      for (int i = 0; i < column.size; i++) {
        Store holder = storeOf(column.get(i));
        if (holder != null) {
          handOver(CodedColumn.allOf(holder), run, heir);
        }
      }
    }
  }

  /** Stops treating as temporary the tables among some values, and all that they reach. */
  public static void pinTables(Column values, Object run) {
    if (values.mayHold(Type.SEQUENCE)) {
      NestedTables.storesUnder(List.of(values), run).forEach(store -> store.ownedBy(null));
    }
  }

  /** Stops treating as temporary what the members refer to, but not their own records. */
  public static void pinReferences(Column members, Object run) {
    Store store = members.store();
    if (store == null) {
      handOver(members, run, null);
    } else if (store.owner() == run) {
      for (int field = 0; field < store.shape().size(); field++) {
        handOver(store.column(field), run, null);
      }
    }
  }

  /**
   * Stops treating as temporary the records that two members may share, so that the members can be
   * settled apart.
   */
  public static void pinShared(Column members, Object run) {
    if (!holdsTemporaries(members, run)) {
      return;
    }
    if (!(members instanceof CodedColumn coded) || repeats(coded)) {
      handOver(members, run, null);
    } else if (coded.pool() instanceof Lists lists) {
      pinShared(lists.items(), run);
    } else if (coded.pool() instanceof Store store) {
      for (int field = 0; field < store.shape().size(); field++) {
        pinShared(store.column(field), run);
      }
    }
  }

  /** Stops treating the members as temporary if one of them occurs twice. */
  public static void pinRepeated(Column members, Object run) {
    if (members instanceof CodedColumn coded && holdsTemporaries(coded, run) && repeats(coded)) {
      handOver(members, run, null);
    }
  }

  private static boolean repeats(CodedColumn column) {
    BitSet seen = new BitSet();
    for (int i = 0; column.explicitCodes() != null && i < column.size; i++) {
      int code = column.code(i);
      if (code >= 0 && seen.get(code)) {
        return true;
      } else if (code >= 0) {
        seen.set(code);
      }
    }
    return false;
  }

  /** The store of a record, or of a sequence of records. */
  static @Nullable Store storeOf(@Nullable Object value) {
    return value instanceof Rec record
        ? record.store()
        : value instanceof Seq inner ? inner.column().store() : null;
  }

  static boolean holdsTemporaries(Column column, Object run) {
    if (column instanceof CodedColumn coded) {
      return coded.pool() instanceof Lists lists
          ? lists.isTemporaryOf(run) || holdsTemporaries(lists.items(), run)
          : coded.pool() instanceof Store store && store.owner() == run;
    }
    if (column.mayHold(Type.RECORD) || column.mayHold(Type.SEQUENCE)) {
      for (int i = 0; i < column.size; i++) {
        Store store = storeOf(column.get(i));
        if (store != null && store.owner() == run) {
          return true;
        }
      }
    }
    return false;
  }

  private Column adopt(Column column) {
    if (!holdsTemporaries(column, run)) {
      return isSparseText(column) ? TextColumns.detached((CodedColumn) column) : column;
    }
    Store store = column.store();
    if (store != null) {
      return staying.contains(store) ? column : adoptRecords((CodedColumn) column, store);
    }
    Lists lists = Lists.behind(column);
    // Copying a list that is reached twice would make two of it.
    if (lists != null
        && !column.mayHold(Type.NULL)
        && !lists.holdsTables()
        && !sharedLists.contains(lists)
        && !repeats((CodedColumn) column)) {
      Lists picked = lists.pick((CodedColumn) column, 0, column.size);
      Lists copied = new Lists(adopt(picked.items()), picked.offsets()).ownedBy(heir);
      copiedLists.add(copied);
      return CodedColumn.allOf(copied);
    }
    ColumnBuilder values = new ColumnBuilder(column.size);
    for (int i = 0; i < column.size; i++) {
      values.add(adopt(column.get(i)));
    }
    return values.build();
  }

  private @Nullable Object adopt(@Nullable Object value) {
    if (value instanceof Rec record
        && record.store().owner() == run
        && !staying.contains(record.store())) {
      Move move = moveOf(record.store(), false);
      return move.target.store.value(newRow(record.store(), move, record.row()));
    }
    if (value instanceof Seq inner && holdsTemporaries(inner.column(), run) && visited.add(inner)) {
      if (!inner.isTable()) { // A table keeps the store that gives it a structure of its own.
        inner.replaceAll(adopt(inner.column()));
      }
    }
    return value;
  }

  private Column adoptRecords(CodedColumn records, Store source) {
    Move move = moveOf(source, records.isWholePool() && source.origins == null);
    if (move.pages == null && records.explicitCodes() == null) {
      int first = move.base + records.first();
      return CodedColumn.range(move.target.store, first, first + records.size);
    }
    int first = move.target.size;
    int[] rows = new int[records.size];
    boolean consecutive = true;
    for (int i = 0; i < rows.length; i++) {
      rows[i] = records.isNull(i) ? -1 : newRow(source, move, records.code(i));
      consecutive &= rows[i] == first + i;
    }
    return consecutive
        ? CodedColumn.range(move.target.store, first, first + rows.length)
        : new CodedColumn(move.target.store, rows, rows.length, records.mayHold(Type.NULL));
  }

  private Move moveOf(Store source, boolean whole) {
    Move move = moves.get(source);
    if (move == null) {
      Target target =
          targets.computeIfAbsent(
              source.shape(), shape -> new Target(new Store(shape).ownedBy(heir)));
      move =
          new Move(
              target,
              target.size,
              whole ? null : new int[source.size() / Thresholds.MOVED_PAGE_ROWS + 1][]);
      moves.put(source, move);
      noteSharedLists(source);
      if (whole) {
        target.size += source.size();
        pending.add(new Pending(source, target, null));
      }
    }
    return move;
  }

  private void noteSharedLists(Store source) {
    List<Lists> seen = new ArrayList<>();
    for (int field = 0; field < source.shape().size(); field++) {
      if (source.column(field) instanceof CodedColumn coded
          && coded.pool() instanceof Lists lists) {
        (seen.contains(lists) ? sharedLists : seen).add(lists);
      }
    }
  }

  private int newRow(Store source, Move move, int row) {
    if (move.pages == null) {
      return move.base + row;
    }
    int[] known = move.pages[row / Thresholds.MOVED_PAGE_ROWS];
    if (known == null) {
      known = new int[Math.min(source.size(), Thresholds.MOVED_PAGE_ROWS)];
      move.pages[row / Thresholds.MOVED_PAGE_ROWS] = known;
    }
    int at = row % Thresholds.MOVED_PAGE_ROWS;
    long[] origins = source.origins;
    if (known[at] == 0 && origins != null && row < origins.length && origins[row] != Origins.NONE) {
      Integer copy = move.target.rowOfOrigin.putIfAbsent(origins[row], move.target.size);
      known[at] = copy == null ? 0 : copy + 1;
    }
    if (known[at] == 0) {
      Pending last = pending.peekLast();
      Ints rows = last != null && last.source == source ? last.rows : null;
      if (rows == null) {
        rows = new Ints();
        pending.add(new Pending(source, move.target, rows));
      }
      rows.add(row);
      known[at] = ++move.target.size;
    }
    return known[at] - 1;
  }

  private void copyRows() {
    for (Pending next = pending.poll(); next != null; next = pending.poll()) {
      int[] rows = next.rows == null ? null : next.rows.toArray();
      for (int field = 0; field < next.target.parts.size(); field++) {
        Column values = next.source.column(field);
        next.target.parts.get(field).add(adopt(rows == null ? values : values.gather(rows)));
      }
    }
    moves.clear();
    for (Target target : targets.values()) {
      Column[] columns = new Column[target.parts.size()];
      IntConsumer join = field -> columns[field] = concat(target.parts.set(field, List.of()));
      if (target.size >= Thresholds.PARALLEL_COPY_ROWS
          && run instanceof ParallelOwner threads
          && target.holdsOnlyScalars()
          && (long) Long.BYTES * columns.length * target.size
              < Runtime.getRuntime().maxMemory() / 4) {
        threads.inParallel(columns.length, join);
      } else {
        IntStream.range(0, columns.length).forEach(join);
      }
      target.store.appendAll(columns, target.size);
    }
  }

  /** Also joins the lists that {@link #adopt} has just made, which nobody holds yet. */
  private Column concat(List<Column> parts) {
    if (parts.isEmpty()) {
      return Columns.concat(parts);
    }
    List<Column> items = new ArrayList<>();
    Ints offsets = new Ints();
    offsets.add(0);
    for (Column part : parts) {
      Lists lists = Lists.behind(part);
      if (lists == null || !copiedLists.contains(lists)) {
        return Columns.concat(parts);
      }
      int before = offsets.get(offsets.size() - 1);
      for (int i = 1; i <= lists.size(); i++) {
        offsets.add(before + lists.offsets()[i]);
      }
      items.add(lists.items());
    }
    return CodedColumn.allOf(new Lists(concat(items), offsets.toArray()).ownedBy(heir));
  }
}
