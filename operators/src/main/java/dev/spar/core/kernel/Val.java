package dev.spar.core.kernel;

import dev.spar.core.data.Pool;
import dev.spar.core.data.Type;
import org.jspecify.annotations.Nullable;

/** A value as generated code holds it. Its texts are Java expressions that are cheap to repeat. */
sealed interface Val permits Val.Word, Val.Coded, Val.Text, Val.Boxed, View {
  String NEVER = "false";

  static Val ofNull() {
    return new Boxed(Type.NULL, "null", "true");
  }

  /** {@link Type#OTHER} if it is not known. */
  Type type();

  /** The test for null. */
  String isNull();

  /** The value as an {@code Object}. */
  String boxed();

  default String truth() {
    return isNullable() ? "!" + isNull() : "true";
  }

  default boolean isNullable() {
    return !isNull().equals(NEVER);
  }

  static String either(String a, String b) {
    return a.equals(NEVER) ? b : b.equals(NEVER) ? a : "(" + a + " | " + b + ")";
  }

  static String both(String a, String b) {
    return a.equals(NEVER) || b.equals(NEVER)
        ? NEVER
        : a.equals("true") ? b : b.equals("true") ? a : "(" + a + " & " + b + ")";
  }

  /**
   * A {@code boolean}, {@code double} or {@code long}, which is zero when it is null.
   *
   * @param integral the test that it is really of a narrower type: for a float an integer, as
   *     {@code if(c,1.5,0)} may be, and for a long an int
   */
  record Word(Type type, String value, String isNull, String integral) implements Val {
    Word(Type type, String value, String isNull) {
      this(type, value, isNull, NEVER);
    }

    static String javaType(Type type) {
      return type == Type.BOOL ? "boolean" : type == Type.FLOAT ? "double" : "long";
    }

    static String zero(Type type) {
      return type == Type.BOOL ? "false" : type == Type.FLOAT ? "0.0" : "0L";
    }

    /** From the 64 bits that a column holds. */
    static String ofBits(Type type, String bits) {
      return type == Type.BOOL
          ? "(" + bits + " != 0)"
          : type == Type.FLOAT ? "Double.longBitsToDouble(" + bits + ")" : bits;
    }

    /** Whether it is a float that may really be an integer. */
    boolean isMixed() {
      return type == Type.FLOAT && !integral.equals(NEVER);
    }

    /** Whether it is a long that may really be an int. */
    boolean mayBeInt() {
      return type == Type.LONG && !integral.equals(NEVER);
    }

    /** The test that this integer is an int. */
    String isInt() {
      return type == Type.INT ? "true" : integral;
    }

    /** The test that this number is an integer. */
    String isInteger() {
      return type.isInteger() ? "true" : integral;
    }

    /** This number as a double from which an integer can be had back. */
    String exactDouble() {
      return type.isInteger() ? "Primitives.exact(" + value + ")" : value;
    }

    String bits() {
      if (type == Type.FLOAT) {
        String real = "Double.doubleToRawLongBits(" + value + ")";
        return isMixed() ? "(" + integral + " ? (long) " + value + " : " + real + ")" : real;
      }
      return type == Type.BOOL ? "(" + value + " ? 1L : 0L)" : value;
    }

    /** Its Java object, which must not be null. */
    String object() {
      return switch (type) {
        case BOOL -> "Boolean.valueOf(" + value + ")";
        case INT -> "Integer.valueOf((int) " + value + ")";
        case LONG ->
            mayBeInt()
                ? "Primitives.integer(" + value + ", " + integral + ")"
                : "Long.valueOf(" + value + ")";
        case FLOAT ->
            isMixed()
                ? "Primitives.number(" + value + ", " + integral + ")"
                : "Double.valueOf(" + value + ")";
        case DATE -> "Temporals.date(" + value + ")";
        case TIME -> "Temporals.time(" + value + ")";
        default -> "Temporals.datetime(" + value + ")";
      };
    }

    @Override
    public String boxed() {
      return isNullable()
          ? "(" + isNull + " ? null : (Object) " + object() + ")"
          : "((Object) " + object() + ")";
    }

    @Override
    public String truth() {
      return type == Type.BOOL ? value : Val.super.truth();
    }
  }

  /**
   * An {@code int} code, -1 for null, into a pool that a variable holds.
   *
   * @param sample the pool of the batch for which the code is generated
   */
  record Coded(String pool, Pool sample, String code, String isNull, @Nullable Item item)
      implements Val {
    /** It is a record at this index of a column whose fields are gathered. */
    record Item(Input.Gather gather, String index) {}

    Coded(String pool, Pool sample, String code, String isNull) {
      this(pool, sample, code, isNull, null);
    }

    @Override
    public Type type() {
      return sample.valueType();
    }

    @Override
    public String boxed() {
      String value = "(Object) " + pool + ".value(" + code + ")";
      return isNullable() ? "(" + isNull + " ? null : " + value + ")" : "(" + value + ")";
    }
  }

  /** A string in a variable of type {@code Utf8}. */
  record Text(String value, String isNull) implements Val {
    @Override
    public Type type() {
      return Type.STRING;
    }

    @Override
    public String boxed() {
      return Input.unless(isNull, "null", "((Object) " + value + ".string())");
    }
  }

  /**
   * An {@code Object}.
   *
   * @param sample its value in the batch for which the code is generated, if it is set before the
   *     loop
   */
  record Boxed(Type type, String value, String isNull, @Nullable Object sample) implements Val {
    Boxed(Type type, String value, String isNull) {
      this(type, value, isNull, null);
    }

    Boxed(Type type, String variable) {
      this(type, variable, "(" + variable + " == null)");
    }

    @Override
    public String boxed() {
      return "((Object) " + value + ")";
    }

    @Override
    public String truth() {
      return type == Type.OTHER
          ? "Values.isTrue(" + value + ")"
          : type == Type.NULL ? NEVER : Val.super.truth();
    }
  }
}
