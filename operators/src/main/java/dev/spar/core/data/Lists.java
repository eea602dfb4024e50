package dev.spar.core.data;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Many sequences as consecutive ranges of one column: the groups of a {@code group}, or the arrays
 * of a JSON field. A list becomes a {@link Seq} when a script first holds it, and is that same
 * object from then on. Once any such sequence is edited, the ranges no longer tell the truth.
 */
public final class Lists implements Pool {
  private final Column items;
  private final int[] offsets;
  private final int size;
  private final boolean tables;
  private @Nullable Seq @Nullable [] handles;
  private volatile boolean edited;
  private boolean guarded;

  private transient @Nullable Object owner;
  private transient @Nullable Gathered gathered;

  /** Where its items start among those of the lists whose {@link #gathered} it shares. */
  private transient int gatheredFrom;

  private @Nullable Column originals;

  /**
   * Takes over its arguments.
   *
   * @param offsets where each list starts, then where the last one ends
   * @param tables whether each list that is not empty is a table; the items are then of one store
   */
  public Lists(Column items, int[] offsets, int size, boolean tables) {
    this.items = items.share();
    this.offsets = offsets;
    this.size = size;
    this.tables = tables;
    Store store = items.store();
    if (tables && store != null) {
      store.markCommon();
    }
  }

  public Lists(Column items, int[] offsets) {
    this(items, offsets, offsets.length - 1, false);
  }

  /** The lists behind a column, if it has such and they may be read as ranges. */
  public static @Nullable Lists behind(Column column) {
    return column instanceof CodedColumn coded
            && coded.pool() instanceof Lists lists
            && !lists.edited
        ? lists
        : null;
  }

  /** Marks them as temporaries of one run, like {@link Store#ownedBy}. */
  public Lists ownedBy(@Nullable Object run) {
    owner = run;
    return this;
  }

  /** Says that they are copies of these sequences. */
  public Lists copying(Column sequences) {
    originals = sequences;
    return this;
  }

  /** Whether a script could know one of any lists, these or others, as this sequence. */
  public static boolean mayInclude(@Nullable Lists lists, Seq sequence) {
    Column originals = lists == null ? null : lists.originals;
    boolean found = sequence.isList();
    for (int i = 0; !found && originals != null && i < originals.size(); i++) {
      found = originals.get(i) == sequence;
    }
    return found;
  }

  /** Whether that run may copy them: no list has been handed out as a sequence. */
  synchronized boolean isTemporaryOf(Object run) {
    return owner == run && handles == null;
  }

  public Column items() {
    return items;
  }

  /** For reading only. */
  public int[] offsets() {
    return offsets;
  }

  /** A field, which is a column of their store, of a range of the items. */
  public Column field(Column field, int from, int to) {
    return gathered().of((CodedColumn) items, gatheredFrom, field, from, to);
  }

  private Gathered gathered() {
    Gathered known = gathered;
    if (known == null) {
      known = new Gathered();
      gathered = known;
    }
    return known;
  }

  public boolean holdsTables() {
    return tables;
  }

  /** New lists, one for each of a range of codes; a null counts as an empty list. */
  public Lists pick(CodedColumn codes, int from, int to) {
    int[] ends = new int[to - from + 1];
    for (int i = from; i < to; i++) {
      int code = codes.code(i);
      int length = code < 0 ? 0 : offsets[code + 1] - offsets[code];
      ends[i - from + 1] = Math.addExact(ends[i - from], length);
    }
    if (codes.explicitCodes() == null) {
      Column run = items.slice(offsets[codes.first() + from], offsets[codes.first() + to]);
      Lists picked = new Lists(run, ends, to - from, tables);
      if (run.store() != null) {
        picked.gathered = gathered();
        picked.gatheredFrom = gatheredFrom + offsets[codes.first() + from];
      }
      return picked;
    }
    int[] indexes = new int[ends[to - from]];
    for (int i = 0; i < to - from; i++) {
      int shift = ends[i] == ends[i + 1] ? 0 : offsets[codes.code(from + i)] - ends[i];
      for (int at = ends[i]; at < ends[i + 1]; at++) {
        indexes[at] = at + shift;
      }
    }
    return new Lists(items.gather(indexes), ends, to - from, tables);
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public synchronized Seq value(int code) {
    if (handles == null) {
      handles = new Seq[size];
    }
    Seq handle = handles[code];
    if (handle == null) {
      Column members = items.slice(offsets[code], offsets[code + 1]);
      handle = new Seq(members, tables && members.size() > 0 ? items.store() : null, this);
      if (guarded) {
        Sharing.guard(handle);
      }
      handles[code] = handle;
    }
    return handle;
  }

  @Override
  public Type valueType() {
    return Type.SEQUENCE;
  }

  /** See {@link Sharing}. */
  synchronized @Nullable Object[] guard() {
    if (guarded) {
      return new Object[0];
    }
    guarded = true;
    int count = handles == null ? 0 : handles.length;
    @Nullable Object[] held =
        handles == null ? new Object[1] : Arrays.copyOf(handles, count + 1, Object[].class);
    held[count] = items;
    return held;
  }

  void markEdited() {
    edited = true;
  }
}
