package dev.spar.core.expr;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Values;
import org.jspecify.annotations.Nullable;

/** Picks a field, by name or by number, and remembers where it was in the last two structures. */
public final class Field {
  /** What reading gives where the value has no such field. */
  static final Object MISSING = new Object();

  private record Place(Shape shape, int field) {}

  private static final Place NOWHERE = new Place(Shape.of(), -1);

  private final String name;
  private final int number;
  private Place recent = NOWHERE;
  private Place earlier = NOWHERE;

  private Field(String name, int number) {
    this.name = name;
    this.number = number;
  }

  public static Field named(String name) {
    return new Field(name, -1);
  }

  /** Counts from 1. */
  public static Field numbered(int number) {
    return new Field("#" + number, number);
  }

  public String name() {
    return name;
  }

  public boolean isNumbered() {
    return number >= 0;
  }

  /** Its position in a structure, or -1. */
  public int in(Shape shape) {
    Place place = recent;
    if (place.shape == shape) {
      return place.field;
    }
    Place other = earlier;
    if (other.shape == shape) {
      return other.field;
    }
    int field = isNumbered() ? (number <= shape.size() ? number - 1 : -1) : shape.indexOf(name);
    earlier = place;
    recent = new Place(shape, field);
    return field;
  }

  Traits traits() {
    return isNumbered() ? Traits.of(Traits.Flag.NUMBERED_FIELD) : Traits.naming(name);
  }

  /** The field of a member, without making a handle for its record; or {@link #MISSING}. */
  @Nullable Object read(Column members, int index) {
    if (members instanceof CodedColumn coded) {
      int code = coded.code(index);
      if (code < 0) {
        return null;
      }
      if (coded.pool() instanceof Store store) {
        int field = in(store.shape());
        return field < 0 ? MISSING : store.get(code, field);
      }
      Lists groups = Lists.behind(coded);
      if (groups != null) {
        int first = groups.offsets()[code];
        return first == groups.offsets()[code + 1] ? null : read(groups.items(), first);
      }
    }
    return read(members.get(index));
  }

  /** Likewise in a loop's sequence, whose column would be a snapshot if it is guarded. */
  @Nullable Object read(Seq members, int index) {
    return members.isGuarded() ? read(members.get(index)) : read(members.column(), index);
  }

  /** The field of a record, or of a sequence's first record; or {@link #MISSING}. */
  @Nullable Object read(@Nullable Object holder) {
    if (holder instanceof Rec record) {
      int field = in(record.shape());
      return field < 0 ? MISSING : record.get(field);
    }
    if (holder instanceof Seq group) {
      Column members = group.column();
      return members.size() == 0 ? null : read(members, 0);
    }
    return holder == null ? null : MISSING;
  }

  public @Nullable Object require(@Nullable Object holder) {
    Object value = read(holder);
    return value == MISSING ? absentFrom(holder) : value;
  }

  @Nullable Object require(Seq members, int index) {
    Object value = read(members, index);
    return value == MISSING ? absentFrom(members.get(index)) : value;
  }

  private @Nullable Object absentFrom(@Nullable Object holder) {
    if (!isOptionalIn(holder)) {
      throw missingFrom(holder);
    }
    return null;
  }

  boolean isOptionalIn(@Nullable Object holder) {
    return recordOf(holder) instanceof Rec record && record.shape().isOptional(name);
  }

  void write(@Nullable Object holder, @Nullable Object value) {
    Object record = recordOf(holder);
    int field = record instanceof Rec target ? in(target.shape()) : -1;
    if (field >= 0 && record instanceof Rec target) {
      target.set(field, value);
    } else if (record != null) {
      throw missingFrom(record);
    }
  }

  /** What lends its fields: a value itself, or a sequence's first member. */
  public static @Nullable Object recordOf(@Nullable Object holder) {
    return holder instanceof Seq group ? (group.isEmpty() ? null : recordOf(group.get(0))) : holder;
  }

  SplException missingFrom(@Nullable Object holder) {
    return recordOf(holder) instanceof Rec record
        ? SplException.unknownField(name, record.shape().names())
        : new SplException(
            ErrorCode.UNKNOWN_FIELD,
            "no field named " + name + ": " + Values.describe(recordOf(holder)) + " has no fields");
  }
}
