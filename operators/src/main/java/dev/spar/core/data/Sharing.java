package dev.spar.core.data;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes values safe for several threads to read and write. A sequence or store starts unguarded,
 * and its readers pay nothing. Before a second thread can reach it, through {@code env}, {@code
 * fork} or the Java API, it is guarded for good, with all that it holds and is later given. From
 * then on readers get columns that never change, and a writer that would change one takes a copy.
 */
public final class Sharing {
  private static final int HOLDERS = Type.RECORD.bit() | Type.SEQUENCE.bit();

  private Sharing() {}

  /** Guards a value or a column. It must be guarded already, or in reach of this thread alone. */
  public static void guard(@Nullable Object root) {
    if (!needsGuard(root)) {
      return;
    }
    Deque<Object> pending = new ArrayDeque<>(); // A chain of records can outgrow the stack.
    for (Object next = root; next != null; next = pending.poll()) {
      for (Object held : guardOne(next)) {
        if (held != null && needsGuard(held)) {
          pending.push(held);
        }
      }
    }
  }

  /** Some members, less those that left between two snapshots, and then those that came. */
  static Column withChanges(Column members, Seq before, Seq now) {
    Map<@Nullable Object, Integer> gains = new HashMap<>();
    now.forEach(member -> gains.merge(member, 1, Integer::sum));
    before.forEach(member -> gains.merge(member, -1, Integer::sum));
    ColumnBuilder result = new ColumnBuilder(members.size());
    for (Object member : members.toArray()) {
      if (gains.getOrDefault(member, 0) < 0) {
        gains.merge(member, 1, Integer::sum);
      } else {
        result.add(member);
      }
    }
    for (Object member : now) {
      if (gains.merge(member, -1, Integer::sum) >= 0) {
        result.add(member);
      }
    }
    return result.build();
  }

  private static boolean needsGuard(@Nullable Object value) {
    if (value instanceof Rec record) {
      return !record.store().isGuarded();
    } else if (value instanceof Seq members) {
      return !members.live().isGuarded();
    } else if (value instanceof Column column) {
      return (column.types() & HOLDERS) != 0;
    }
    return value instanceof Store || value instanceof Lists;
  }

  /** Gives what it holds, unless it was guarded before. */
  private static @Nullable Object[] guardOne(Object value) {
    if (value instanceof Rec record) {
      return record.store().guard();
    } else if (value instanceof Seq members) {
      return members.guard();
    } else if (value instanceof Store store) {
      return store.guard();
    } else if (value instanceof Lists lists) {
      return lists.guard();
    }
    return value instanceof CodedColumn coded
        ? new Object[] {coded.pool()}
        : ((Column) value).toArray();
  }
}
