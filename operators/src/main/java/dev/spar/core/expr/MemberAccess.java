package dev.spar.core.expr;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Store;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Values;
import org.jspecify.annotations.Nullable;

/** Reads and writes the members of a sequence by SPL's positions, which count from 1. */
public final class MemberAccess {
  private MemberAccess() {}

  /** {@code A(i)} and {@code A(p)}. */
  public static @Nullable Object at(@Nullable Object target, @Nullable Object position) {
    if (target == null || position == null) {
      return null;
    }
    Seq members = sequence(target);
    if (position instanceof Seq positions) {
      Seq present = members.snapshot();
      return present.gather(indexes(present, positions.snapshot(), true));
    }
    return members.get(index(members, position));
  }

  /** {@code A(i)=v} and {@code A(p)=B}. */
  public static void assign(
      @Nullable Object target, @Nullable Object position, @Nullable Object value) {
    Seq members = sequence(target);
    if (!(position instanceof Seq positions)) {
      replace(members, index(members, position), value);
      return;
    }
    int[] indexes = indexes(members, positions, false);
    Column values = value instanceof Seq many ? many.column().share() : null;
    if (values != null && values.size() != indexes.length) {
      throw SplException.badArgument(
          "cannot assign " + values.size() + " values to " + indexes.length + " positions");
    }
    for (int i = 0; i < indexes.length; i++) {
      replace(members, indexes[i], values == null ? value : values.get(i));
    }
  }

  /** Writes a member of a loop, or its field. */
  static void write(Context loop, int index, @Nullable Field field, @Nullable Object value) {
    if (index >= loop.members.size()) {
      throw SplException.outOfRange(index + 1L, loop.members.size());
    } else if (field == null) {
      replace(loop.members, index, value);
    } else {
      field.write(loop.members.get(index), value);
    }
  }

  /** The members from one index up to another, or one field of each. */
  static Seq window(Seq members, int from, int to, @Nullable Field field) {
    if (field == null) {
      return members.slice(from, to);
    }
    if (!members.isGuarded()
        && members.column() instanceof CodedColumn rows
        && rows.pool() instanceof Store store) {
      int at = field.in(store.shape());
      if (at >= 0) {
        return new Seq(store.field(rows, at, from, to));
      }
    }
    ColumnBuilder values = new ColumnBuilder(to - from);
    for (int i = from; i < to; i++) {
      values.add(field.require(members, i));
    }
    return new Seq(values.build());
  }

  private static void replace(Seq members, int index, @Nullable Object value) {
    if (members.isTable()) {
      throw SplException.badArgument("a table's records cannot be replaced")
          .hint("Assign to their fields, or use modify.");
    }
    members.set(index, value);
  }

  private static Seq sequence(@Nullable Object target) {
    if (target instanceof Seq members) {
      return members;
    }
    throw SplException.typeMismatch(
        "only a sequence has members by position, not " + Values.describe(target));
  }

  private static int index(Seq members, @Nullable Object position) {
    if (!(position instanceof Number number)) {
      throw SplException.typeMismatch(
          "a position must be a number, not " + Values.describe(position));
    }
    if (number.longValue() < 1 || number.longValue() > members.size()) {
      throw SplException.outOfRange(number.longValue(), members.size());
    }
    return number.intValue() - 1;
  }

  private static int[] indexes(Seq members, Seq positions, boolean nullGivesNull) {
    int[] indexes = new int[positions.size()];
    for (int i = 0; i < indexes.length; i++) {
      Object position = positions.get(i);
      indexes[i] = position == null && nullGivesNull ? -1 : index(members, position);
    }
    return indexes;
  }
}
