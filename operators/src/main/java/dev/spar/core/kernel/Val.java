package dev.spar.core.kernel;

import dev.spar.core.data.Decimals;
import dev.spar.core.data.Pool;
import dev.spar.core.data.Type;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/** A value as generated code holds it. Its texts are Java expressions that are cheap to repeat. */
sealed interface Val
    permits Val.Word, Val.Scaled, Val.Expansion, Val.Zoned, Val.Coded, Val.Text, Val.Boxed, View {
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
    if (type() == Type.STRING) {
      return "Values.isTrue(" + boxed() + ")";
    }
    return isNullable() ? "!" + isNull() : "true";
  }

  /** The same, for code that has ruled out null. */
  default Val present() {
    return this;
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

    @Override
    public Word present() {
      return new Word(type, value, NEVER, integral);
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
   * A decimal as a {@code long} at a fixed scale, which is zero when it is null.
   *
   * @param ownScale an {@code int}, as {@link DecimalColumn#ownScale} gives it
   */
  record Scaled(String value, int scale, String ownScale, String isNull, boolean mayBeInteger)
      implements Val {
    Scaled(String value, int scale, String isNull) {
      this(value, scale, String.valueOf(scale), isNull, false);
    }

    @Override
    public Type type() {
      return mayBeInteger ? Type.OTHER : Type.DECIMAL;
    }

    @Override
    public Scaled present() {
      return new Scaled(value, scale, ownScale, NEVER, mayBeInteger);
    }

    /** Whether every value shows all the places of the scale. */
    boolean isUniform() {
      return ownScale.equals(String.valueOf(scale));
    }

    /** Its digits at a scale that is no lower. */
    String at(int wider) {
      return wider == scale
          ? value
          : "Math.multiplyExact((long) " + value + ", " + Decimals.power(wider - scale) + "L)";
    }

    @Override
    public String boxed() {
      return Input.unless(
          isNull,
          "null",
          "((Object) DecimalColumn.box(" + value + ", " + scale + ", " + ownScale + "))");
    }
  }

  /** The decimal that is a float's exact binary value; see {@link ExactFloat}. */
  record Expansion(Word real) implements Val {
    @Override
    public Type type() {
      return Type.DECIMAL;
    }

    @Override
    public String isNull() {
      return real.isNull();
    }

    @Override
    public String boxed() {
      return Input.unless(
          isNull(), "null", "((Object) new java.math.BigDecimal(" + real.value() + "))");
    }
  }

  /**
   * An instant as a {@code long} of microseconds, with a {@code ZoneId} that is set before the
   * loop.
   */
  record Zoned(Word micros, String zone) implements Val {
    @Override
    public Type type() {
      return Type.INSTANT;
    }

    @Override
    public String isNull() {
      return micros.isNull();
    }

    @Override
    public String boxed() {
      return Input.unless(
          isNull(), "null", "((Object) Instants.of(" + micros.value() + ", " + zone + "))");
    }

    @Override
    public Zoned present() {
      return new Zoned(micros.present(), zone);
    }

    /** An instant that is the same for all members as one of these; any other value as it is. */
    static Val unboxing(Val value, Code code) {
      if (!(code.sampleOf(value) instanceof ZonedDateTime)) {
        return value;
      }
      String instant = "((java.time.ZonedDateTime) " + value.boxed() + ")";
      return new Zoned(
          new Word(Type.LONG, code.hoist("long", "Instants.micros" + instant), NEVER),
          code.hoist("java.time.ZoneId", instant + ".getZone()"));
    }

    /** The instant at another time on its wall clock. */
    Zoned at(String wallClock, Code code) {
      String moved = clock(code) + ".instantLike(" + micros.value() + ", " + wallClock + ")";
      return new Zoned(new Word(Type.LONG, code.let("long", moved), NEVER), zone);
    }

    String clock(Code code) {
      return code.hoist("ZoneClock", "ZoneClock.of(" + zone + ")");
    }

    Word wallClock(Code code) {
      String shown = clock(code) + ".wallClock(" + micros.value() + ")";
      return new Word(
          Type.DATETIME, code.let("long", Input.unless(isNull(), "0L", shown)), isNull());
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
