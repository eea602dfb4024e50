package dev.spar.core.search;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.expr.Context;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The state of all the sequences and fields that some work can reach, which tells later whether any
 * has changed. It is taken before the work, and is only read once it is complete.
 */
public final class DataVersion {
  private static final int SCALARS = Type.STRING.bit() * 2 - 1;

  private record SequenceState(Seq members, int edits, int size, @Nullable Store home) {}

  private record StoreState(Store store, Shape shape, int[] fields, int[] writes) {}

  private final Set<String> names;
  private final List<SequenceState> sequences = new ArrayList<>(1);
  private final List<StoreState> stores = new ArrayList<>(1);
  private final List<CodedColumn> lists = new ArrayList<>(0);
  private final Set<Seq> nested = new HashSet<>(0);

  /** For each sequence and pool that was reached, whether all fields below it are covered. */
  private final IdentityHashMap<Object, Boolean> reached = new IdentityHashMap<>(4);

  private boolean complete = true;

  /**
   * @param names the fields that matter, beside keys, unless a value is added whole
   */
  public DataVersion(Set<String> names) {
    this.names = names;
  }

  /** Whether no value of a column has an identity or can change. */
  public static boolean isScalar(Column values) {
    return (values.types() & ~SCALARS) == 0;
  }

  /** Covers a sequence, a store or the values of a column, and what they refer to. */
  public void add(Object root, boolean whole) {
    Deque<Object> pending = new ArrayDeque<>(); // A chain of records can outgrow the stack.
    for (Object next = root; next != null; next = pending.poll()) {
      if (next instanceof Column column) {
        addColumn(column, whole, pending);
      } else if (next instanceof Seq members && isNew(members.live(), whole)) {
        Seq still = members.snapshot();
        sequences.add(new SequenceState(members.live(), still.edits(), still.size(), still.home()));
        pending.add(still.column());
        if (members.home() != null) {
          pending.add(members.home());
        }
      } else if (next instanceof Store store && isNew(store, whole)) {
        addStore(store, whole, pending);
      }
    }
  }

  private boolean isNew(Object holder, boolean whole) {
    Boolean wasWhole = reached.get(holder);
    boolean isNew = wasWhole == null || (whole && !wasWhole);
    if (isNew) {
      reached.put(holder, whole);
    }
    return isNew;
  }

  private void addColumn(Column column, boolean whole, Deque<Object> pending) {
    Store store = column.store();
    Lists groups = Lists.behind(column);
    if (store != null) {
      pending.add(store);
    } else if (groups != null) {
      if (isNew(groups, whole)) {
        lists.add(CodedColumn.allOf(groups));
        pending.add(groups.items());
      }
    } else if (!isScalar(column)) {
      for (int i = 0; i < column.size(); i++) {
        Object value = column.get(i);
        if (value instanceof Rec record) {
          pending.add(record.store());
        } else if (value instanceof Seq members) {
          nested.add(members.live());
          pending.add(members);
        } else if (!Type.of(value).isScalar()) {
          complete = false;
        }
      }
    }
  }

  private void addStore(Store store, boolean whole, Deque<Object> pending) {
    Shape shape = store.shape();
    store.watchFields();
    Ints fields = new Ints();
    Ints writes = new Ints();
    for (int field = 0; field < shape.size(); field++) {
      if (whole || names.contains(shape.name(field)) || isKey(shape, field)) {
        fields.add(field);
        writes.add(store.writes(field));
        pending.add(store.column(field));
      }
    }
    stores.add(new StoreState(store, shape, fields.toArray(), writes.toArray()));
  }

  /** Records compare by their keys. */
  private static boolean isKey(Shape shape, int field) {
    for (int key : shape.key()) {
      if (key == field) {
        return true;
      }
    }
    return false;
  }

  /** False if it reached an object whose changes cannot be seen, such as a cursor. */
  public boolean isComplete() {
    return complete;
  }

  /** Whether a sequence or a store existed, and was in reach, when it was taken. */
  public boolean covers(Object holder) {
    return reached.containsKey(holder);
  }

  /**
   * Whether one of these loops may run over a sequence that a column holds. {@code x.F} then means
   * the field of that loop's member, not of the first.
   */
  public boolean mayHoldSequenceOf(Context innermost) {
    if (lists.isEmpty() && nested.isEmpty()) {
      return false;
    }
    for (Context loop = innermost; loop != null && loop.isLoop(); loop = loop.outer()) {
      Seq members = loop.members().live();
      if (nested.contains(members) || (!lists.isEmpty() && Lists.mayInclude(null, members))) {
        return true;
      }
    }
    return false;
  }

  public boolean isCurrent() {
    for (int i = 0; i < sequences.size(); i++) {
      SequenceState state = sequences.get(i);
      Seq members = state.members;
      if (members.edits() != state.edits
          || members.size() != state.size
          || members.home() != state.home) {
        return false;
      }
    }
    for (int i = 0; i < stores.size(); i++) {
      StoreState state = stores.get(i);
      if (state.store.shape() != state.shape) {
        return false;
      }
      for (int field = 0; field < state.fields.length; field++) {
        if (state.store.writes(state.fields[field]) != state.writes[field]) {
          return false;
        }
      }
    }
    for (int i = 0; i < lists.size(); i++) {
      if (Lists.behind(lists.get(i)) == null) {
        return false;
      }
    }
    return true;
  }
}
