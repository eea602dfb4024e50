package dev.spar.runtime.hot;

import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.expr.Comparison;
import dev.spar.core.expr.Members;
import dev.spar.core.expr.Operation.Kind;
import dev.spar.core.expr.Tabular;
import dev.spar.core.value.Arithmetic;
import dev.spar.core.value.Values;
import org.jspecify.annotations.Nullable;

/** Holds any value, and a number or boolean without boxing it. Operators set it from two others. */
public final class Register {
  private static final int INT = 0;
  private static final int LONG = 1;
  private static final int FLOAT = 2;
  private static final int BOOL = 3;
  private static final int OBJECT = 4;

  private int tag = OBJECT;
  private long bits;
  private @Nullable Object object;

  /** Whether it has been assigned since its cell or variable last was. */
  boolean dirty;

  public void load(@Nullable Object value) {
    if (value instanceof Long integer) {
      set(LONG, integer);
    } else if (value instanceof Integer integer) {
      set(INT, integer);
    } else if (value instanceof Double real) {
      setFloat(real);
    } else {
      tag = OBJECT;
      object = value;
    }
  }

  public @Nullable Object boxed() {
    return switch (tag) {
      case INT -> (Object) (int) bits;
      case LONG -> (Object) bits;
      case FLOAT -> (Object) real();
      case BOOL -> (Object) (bits != 0);
      default -> object;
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
    if (tag == OBJECT) {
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

  public void add(Register a, Register b) {
    if (areIntegers(a, b)) {
      set(LONG, Arithmetic.add(a.bits, b.bits));
    } else if (areNumbers(a, b)) {
      setFloat(a.real() + b.real());
    } else {
      apply(Kind.ADD, a, b);
    }
  }

  public void subtract(Register a, Register b) {
    if (areIntegers(a, b)) {
      setLike(a, b, Arithmetic.subtract(a.bits, b.bits));
    } else if (areNumbers(a, b)) {
      setFloat(a.real() - b.real());
    } else {
      apply(Kind.SUBTRACT, a, b);
    }
  }

  public void multiply(Register a, Register b) {
    if (areIntegers(a, b)) {
      set(LONG, Arithmetic.multiply(a.bits, b.bits));
    } else if (areNumbers(a, b)) {
      setFloat(a.real() * b.real());
    } else {
      apply(Kind.MULTIPLY, a, b);
    }
  }

  public void divide(Register a, Register b) {
    if (areNumbers(a, b)) {
      setFloat(a.real() / b.real());
    } else {
      apply(Kind.DIVIDE, a, b);
    }
  }

  public void quotient(Register a, Register b) {
    if (areIntegers(a, b)) {
      setLike(a, b, Arithmetic.quotient(a.bits, b.bits));
    } else {
      apply(Kind.QUOTIENT, a, b);
    }
  }

  public void remainder(Register a, Register b) {
    if (areIntegers(a, b)) {
      setLike(a, b, Arithmetic.remainder(a.bits, b.bits));
    } else {
      apply(Kind.REMAINDER, a, b);
    }
  }

  public void apply(Kind operator, Register a, Register b) {
    load(operator.apply(a.boxed(), b.boxed()));
  }

  public static boolean equal(Register a, Register b) {
    return areIntegers(a, b) ? a.bits == b.bits : Comparison.Kind.EQUAL.holds(a.boxed(), b.boxed());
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
    Object target = sequence.boxed();
    if (position.tag <= LONG
        && target instanceof Seq members
        && position.bits >= 1
        && position.bits <= members.size()) {
      loadMember(members, (int) position.bits - 1);
    } else {
      load(
          Members.at(target instanceof Tabular table ? table.asTable() : target, position.boxed()));
    }
  }

  public void loadMember(Seq members, int index) {
    if (!members.isGuarded()
        && members.column() instanceof WordColumn words
        && words.typeAt(index).isNumber()) {
      Type type = words.typeAt(index);
      set(type == Type.INT ? INT : type == Type.LONG ? LONG : FLOAT, words.words()[index]);
    } else {
      load(members.get(index));
    }
  }

  public boolean isNull() {
    return tag == OBJECT && object == null;
  }

  private void set(int newTag, long newBits) {
    tag = newTag;
    bits = newBits;
  }

  private void setFloat(double value) {
    set(FLOAT, Double.doubleToRawLongBits(value));
  }

  /** Ints give an int where the result fits one. */
  private void setLike(Register a, Register b, long value) {
    set(a.tag | b.tag | ((int) value == value ? INT : LONG), value);
  }

  private double real() {
    return tag == FLOAT ? Double.longBitsToDouble(bits) : (double) bits;
  }

  private static boolean areIntegers(Register a, Register b) {
    return (a.tag | b.tag) <= LONG;
  }

  private static boolean areNumbers(Register a, Register b) {
    return a.tag <= FLOAT && b.tag <= FLOAT;
  }
}
