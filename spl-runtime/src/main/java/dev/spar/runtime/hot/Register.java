package dev.spar.runtime.hot;

import dev.spar.core.arithmetic.Arithmetic;
import dev.spar.core.arithmetic.NumericOperator;
import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.data.Unboxed;
import dev.spar.core.data.WordColumn;
import dev.spar.core.expr.Comparison;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Field;
import dev.spar.core.expr.MemberAccess;
import dev.spar.core.expr.Operation.Kind;
import dev.spar.core.expr.Tabular;
import dev.spar.core.function.Conversion;
import dev.spar.core.value.Rope;
import dev.spar.core.value.Values;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Holds any value, and a number or boolean without boxing it. Operators set it from two others. */
public final class Register implements Unboxed {
  private static final int INT = 0;
  private static final int LONG = 1;
  private static final int FLOAT = 2;
  private static final int BOOL = 3;
  private static final int OBJECT = 4;

  /** A store and a row, so that a loop over a table makes no handle for each record. */
  private static final int RECORD = 5;

  private static final Type[] WORD_TYPES = {Type.INT, Type.LONG, Type.FLOAT, Type.BOOL};

  private static final int[] TAG_OF_TYPE =
      Arrays.stream(Type.values())
          .mapToInt(List.of(WORD_TYPES)::indexOf)
          .map(tag -> tag < 0 ? OBJECT : tag)
          .toArray();

  private int tag = OBJECT;
  private long bits;
  private @Nullable Object object;

  /**
   * The field that it was last loaded from. For a store that threads share it is a view, each new
   * one of which costs a lock.
   */
  private @Nullable Column source;

  private @Nullable Store sourceStore;
  private @Nullable Shape sourceShape;
  private int sourceField;
  private boolean sourceIsView;

  /** Whether it has been assigned since its cell or variable last was. */
  boolean dirty;

  public void load(@Nullable Object value) {
    if (value instanceof Long integer) {
      set(LONG, integer);
    } else if (value instanceof Integer integer) {
      set(INT, integer);
    } else if (value instanceof Double real) {
      setFloat(real);
    } else if (value instanceof Boolean truth) {
      setBoolean(truth);
    } else {
      setObject(value);
    }
  }

  /** For what is known to be no int, long, float or boolean. */
  public void setObject(@Nullable Object value) {
    tag = OBJECT;
    // Storing a reference costs a barrier.
    if (object != value) {
      object = value;
    }
  }

  /** Its value, or null if that is held unboxed. */
  public @Nullable Object object() {
    return tag >= OBJECT ? boxed() : null;
  }

  /** Whether both hold the same sequence. */
  public boolean holdsSameSequence(Register other) {
    return holdsSequence() && other.tag == OBJECT && other.object == object;
  }

  public static boolean eitherHoldsRope(Register a, Register b) {
    return a.holdsRope() || b.holdsRope();
  }

  boolean holdsSequence() {
    return tag == OBJECT && object instanceof Seq;
  }

  public boolean holdsRope() {
    return tag == OBJECT && object instanceof Rope;
  }

  /** Sets it to the length of the rope that another holds. */
  public void measure(Register text) {
    setInteger(((Rope) Objects.requireNonNull(text.object)).length());
  }

  /** Its value for a parameter that the conversion checks; 0 for null. */
  public long asLong(Object conversion) {
    return tag <= LONG
        ? bits
        : ((Conversion) conversion).apply(boxed()) instanceof Number number
            ? number.longValue()
            : 0;
  }

  public double asDouble(Object conversion) {
    return tag <= FLOAT
        ? real()
        : ((Conversion) conversion).apply(boxed()) instanceof Number number
            ? number.doubleValue()
            : 0;
  }

  public void setLong(long value) {
    set(LONG, value);
  }

  @Override
  public @Nullable Type wordType() {
    return tag >= OBJECT ? null : WORD_TYPES[tag];
  }

  @Override
  public long word() {
    return bits;
  }

  @Override
  public @Nullable Object boxed() {
    return Rope.plain(boxedRope());
  }

  /** Likewise, but a long text may be a {@link Rope}. */
  @Nullable Object boxedRope() {
    if (tag == OBJECT) {
      return object;
    }
    return switch (tag) {
      case INT -> (Object) (int) bits;
      case LONG -> (Object) bits;
      case FLOAT -> (Object) real();
      case BOOL -> (Object) (bits != 0);
      default -> ((Store) Objects.requireNonNull(object)).value((int) bits);
    };
  }

  /** An int if it fits, else a long. */
  public void setInteger(long value) {
    set((int) value == value ? INT : LONG, value);
  }

  public void setBoolean(boolean value) {
    set(BOOL, value ? 1 : 0);
  }

  public void copy(Register source) {
    set(source.tag, source.bits);
    if (tag >= OBJECT && object != source.object) {
      object = source.object;
    }
  }

  /** Like {@link #copy}, for the register of a cell or variable. */
  public void assign(Register source) {
    copy(source);
    dirty = true;
  }

  public boolean isTrue() {
    return tag == BOOL ? bits != 0 : tag != OBJECT || Values.isTrue(object);
  }

  /** Like its kin, it is not for two integers, which the generated code takes itself. */
  public void add(Register a, Register b) {
    if (areNumbers(a, b)) {
      setFloat(a.real() + b.real());
    } else {
      apply(Kind.ADD, a, b);
    }
  }

  public void subtract(Register a, Register b) {
    if (areNumbers(a, b)) {
      setFloat(a.real() - b.real());
    } else {
      apply(Kind.SUBTRACT, a, b);
    }
  }

  public void multiply(Register a, Register b) {
    if (areNumbers(a, b)) {
      setFloat(a.real() * b.real());
    } else {
      apply(Kind.MULTIPLY, a, b);
    }
  }

  public void divide(Register a, Register b) {
    if (areNumbers(a, b)) {
      setFloat(a.real() / b.real());
    } else if (b.tag == INT
        && a.tag == OBJECT
        && a.object instanceof String text
        && !Rope.isLong(text)) {
      setObject(text + (int) b.bits);
    } else {
      apply(Kind.DIVIDE, a, b);
    }
  }

  public void negate(Register a) {
    load(Arithmetic.negate(a.boxed()));
  }

  /** Takes the other's value if that is greater, or less. Null loses. */
  public void keepExtreme(Register other, boolean greatest) {
    if (isNull() || (!other.isNull() && compare(other, this) * (greatest ? 1 : -1) > 0)) {
      copy(other);
    }
  }

  public void apply(Kind operator, Register a, Register b) {
    load(operator.applyToRopes(a.boxedRope(), b.boxedRope()));
  }

  public static boolean holds(Comparison.Kind kind, Register a, Register b, Context context) {
    if (kind.isEquality() && (a.isNull() || b.isNull())) {
      return (a.isNull() == b.isNull()) == (kind == Comparison.Kind.EQUAL);
    } else if (kind.isEquality()
        && a.tag == OBJECT
        && b.tag == OBJECT
        && a.object instanceof String text
        && b.object instanceof String other) {
      return text.equals(other) == (kind == Comparison.Kind.EQUAL);
    }
    return kind.holds(a.boxed(), b.boxed(), context);
  }

  public static int compare(Register a, Register b) {
    if (areIntegers(a, b)) {
      return Long.compare(a.bits, b.bits);
    }
    return areNumbers(a, b)
        ? Values.compare(a.real(), b.real())
        : Values.compare(a.boxed(), b.boxed());
  }

  /** {@code A(i)}. */
  public void member(Register sequence, Register position) {
    Object target = sequence.tag == OBJECT ? sequence.object : null;
    if (position.tag <= LONG
        && target instanceof Seq members
        && position.bits >= 1
        && position.bits <= members.size()) {
      loadMember(members, (int) position.bits - 1);
    } else {
      target = sequence.boxed();
      load(
          MemberAccess.at(
              target instanceof Tabular table ? table.asTable() : target, position.boxed()));
    }
  }

  /** {@code A(i)=this}. */
  public void storeIn(Register sequence, Register position) {
    if (position.tag <= LONG
        && sequence.object() instanceof Seq members
        && !members.isTable()
        && position.bits >= 1
        && position.bits <= members.size()) {
      if (tag >= OBJECT || !members.trySetWord((int) position.bits - 1, WORD_TYPES[tag], bits)) {
        members.set((int) position.bits - 1, boxed());
      }
    } else {
      MemberAccess.assign(sequence.boxed(), position.boxed(), boxed());
    }
  }

  public void loadMember(Seq members, int index) {
    Column column = members.readyColumn();
    if (column != null && index < column.size()) {
      loadFrom(column, index);
    } else {
      load(members.get(index));
    }
  }

  /** False unless the other holds a record whose field is there and can be read without a lock. */
  boolean loadField(Register holder, Field field) {
    if (holder.tag == RECORD && holder.object instanceof Store store) {
      return loadField(store, (int) holder.bits, field);
    }
    return holder.tag == OBJECT
        && holder.object instanceof Rec record
        && loadField(record.store(), record.row(), field);
  }

  private boolean loadField(Store store, int row, Field field) {
    int at = field.in(store.shape());
    if (at < 0 || store.wasOverwritten()) {
      return false;
    }
    if (!hasSourceFor(store, row)) {
      source = store.column(at);
      sourceStore = store;
      sourceShape = store.shape();
      sourceField = at;
      sourceIsView = store.isGuarded();
    }
    loadFrom(Objects.requireNonNull(source), row);
    return true;
  }

  private boolean hasSourceFor(Store store, int row) {
    if (store != sourceStore || source == null) {
      return false;
    }
    return sourceIsView
        ? !store.wasOverwritten() && row < source.size()
        : !store.isGuarded() && store.shape() == sourceShape && store.column(sourceField) == source;
  }

  /** Like {@link #loadField} for a number from the last store; short, so that it is inlined. */
  public boolean loadWordAgain(Register holder) {
    Store store = sourceStore;
    int row = (int) holder.bits;
    return holder.tag == RECORD
        && store != null
        && holder.object == store
        && source instanceof WordColumn words
        && hasSourceFor(store, row)
        && loadWord(words, row);
  }

  private boolean loadWord(WordColumn words, int index) {
    int kind = TAG_OF_TYPE[words.typeAt(index).ordinal()];
    if (kind != OBJECT) {
      set(kind, words.words()[index]);
    }
    return kind != OBJECT;
  }

  /** False unless it holds a record whose field can take the other's value unboxed. */
  boolean trySetField(Field field, Register value) {
    int at = tag == RECORD && object instanceof Store store ? field.in(store.shape()) : -1;
    return at >= 0
        && value.tag < OBJECT
        && ((Store) Objects.requireNonNull(object))
            .trySetWord((int) bits, at, WORD_TYPES[value.tag], value.bits);
  }

  private void loadFrom(Column column, int index) {
    if (column instanceof WordColumn words) {
      if (loadWord(words, index)) {
        return;
      }
    } else if (column instanceof CodedColumn rows
        && rows.pool() instanceof Store store
        && rows.code(index) >= 0) {
      setObject(store);
      set(RECORD, rows.code(index));
      return;
    }
    load(column.get(index));
  }

  public boolean isNull() {
    return tag == OBJECT && object == null;
  }

  private void set(int newTag, long newBits) {
    tag = newTag;
    bits = newBits;
  }

  public void setFloat(double value) {
    set(FLOAT, Double.doubleToRawLongBits(value));
  }

  /** The result of an operator on two integers. */
  public void setResult(NumericOperator operator, Register a, Register b, long value) {
    set(operator.keepsInts() ? a.tag | b.tag | ((int) value == value ? INT : LONG) : LONG, value);
  }

  private double real() {
    return tag == FLOAT ? Double.longBitsToDouble(bits) : (double) bits;
  }

  public static boolean areIntegers(Register a, Register b) {
    return (a.tag | b.tag) <= LONG;
  }

  public static boolean areNumbers(Register a, Register b) {
    return a.tag <= FLOAT && b.tag <= FLOAT;
  }
}
