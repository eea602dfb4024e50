package dev.spar.core.kernel;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.DecimalColumn;
import dev.spar.core.data.InstantColumn;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Store;
import dev.spar.core.data.Strings;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.expr.Field;
import dev.spar.core.kernel.Val.Boxed;
import dev.spar.core.kernel.Val.Coded;
import dev.spar.core.kernel.Val.Word;
import org.jspecify.annotations.Nullable;

/**
 * A column that a kernel reads.
 *
 * @param variable holds it from before the loop
 * @param sample the column in the batch for which the code is generated
 * @param gather how the fields of its records are read, if not where they lie
 */
record Input(String variable, Column sample, @Nullable Gather gather) {
  /**
   * Copies a field of a range of scattered records before the loop. One pass that does only that
   * lets the cache misses overlap.
   *
   * @param method takes the field's column and the range
   */
  record Gather(String method, String from, String to) {}

  Input(String variable, Column sample) {
    this(variable, sample, null);
  }

  /** Likewise, but gathering from this range if that would have paid for the sample. */
  Input gathering(String from, String to) {
    return gathering(new Gather("((CodedColumn) " + variable + ").lookUp", from, to));
  }

  Input gathering(Gather how) {
    return Guards.isScattered(sample) ? new Input(variable, sample, how) : this;
  }

  private static final int NUMBERS =
      Type.INT.bit() | Type.LONG.bit() | Type.FLOAT.bit() | Type.NULL.bit();

  /** A field of the store that a coded record is in, or null if it has no such field. */
  static @Nullable Input field(Coded record, Field field, Code code) {
    Store store = (Store) record.sample();
    String arguments = "(" + record.pool() + ", " + code.field(field) + ")";
    int at = field.in(store.shape());
    if (at < 0) {
      code.guard("lacks" + arguments);
      return null;
    }
    return new Input(code.hoist("Column", "Guards.field" + arguments), store.column(at));
  }

  static Input items(Coded list, Code code) {
    return new Input(
        code.hoist("Column", list.pool() + ".items()"), ((Lists) list.sample()).items());
  }

  /** Emits the read of one value, which is null where {@code absent} holds. */
  Val read(String index, String absent, Code code) {
    boolean nullable = sample.mayHold(Type.NULL);
    if (sample instanceof WordColumn && sample.type() == Type.NULL) {
      code.guard("nulls(" + variable + ")");
      return Val.ofNull();
    } else if (sample instanceof WordColumn && sample.type() != Type.OTHER) {
      return word(index, absent, nullable, code);
    } else if (sample instanceof WordColumn && (sample.types() & ~NUMBERS) == 0) {
      return mixedNumber(index, absent, code);
    } else if (sample instanceof DecimalColumn decimals && code.scalesDecimals) {
      return decimal(decimals, index, absent, code);
    } else if (sample instanceof InstantColumn) {
      String instants = code.hoist("InstantColumn", "Guards.instants(" + variable + ")");
      return new Val.Zoned(
          physical(instants, index, absent, code),
          code.hoist("java.time.ZoneId", instants + ".zone()"));
    } else if (sample instanceof CodedColumn coded
        && (!(coded.pool() instanceof Lists) || Lists.behind(coded) != null)) {
      return coded(coded, index, absent, nullable, code);
    }
    Type type = sample.type() == Type.STRING ? Type.STRING : Type.OTHER;
    code.guard(
        "boxed(" + variable + ", " + (type == Type.STRING) + ", " + !code.scalesDecimals + ")");
    return new Boxed(
        type, code.let("Object", unless(absent, "null", variable + ".get(" + index + ")")));
  }

  private Val word(String index, String absent, boolean nullable, Code code) {
    Type type = sample.type();
    String words =
        code.hoist("long[]", "Guards.words(" + variable + ", Type." + type + ", " + nullable + ")");
    String value =
        code.let(
            Word.javaType(type),
            Word.ofBits(type, unless(absent, "0L", words + "[" + index + "]")));
    boolean mayBeInt = type == Type.LONG && sample.mayHold(Type.INT);
    if (type == Type.LONG && !mayBeInt) {
      code.guard("check(!" + variable + ".mayHold(Type.INT))");
    }
    if (!nullable && !mayBeInt) {
      return new Word(type, value, absent);
    }
    String tags = code.hoist("byte[]", "((WordColumn) " + variable + ").tags()");
    String tag =
        code.let(
            "int",
            unless(
                absent,
                "0",
                "(" + tags + " == null ? " + type.tag() + " : (int) " + tags + "[" + index + "])"));
    return new Word(
        type,
        value,
        nullable ? "(" + tag + " == 0)" : absent,
        mayBeInt ? "(" + tag + " == " + Type.INT.tag() + ")" : Val.NEVER);
  }

  private Val decimal(DecimalColumn column, String index, String absent, Code code) {
    int scale = column.scale();
    boolean uniform = column.ownScales() == null;
    boolean integers = column.type() != Type.DECIMAL;
    String decimals =
        code.hoist(
            "DecimalColumn",
            "Guards.decimals(" + variable + ", " + scale + ", " + uniform + ", " + integers + ")");
    Word digits = physical(decimals, index, absent, code);
    if (uniform) {
      return new Val.Scaled(digits.value(), scale, digits.isNull());
    }
    String scales = code.hoist("byte[]", decimals + ".ownScales()");
    String own =
        code.let(
            "int",
            Val.either(absent, scales + " == null")
                + " ? "
                + scale
                + " : (int) "
                + scales
                + "["
                + index
                + "]");
    return new Val.Scaled(digits.value(), scale, own, digits.isNull(), integers);
  }

  /** Reads the integer under a {@code LogicalColumn}. */
  private Word physical(String column, String index, String absent, Code code) {
    boolean nullable = sample.mayHold(Type.NULL);
    String words = code.hoist("long[]", "Guards.physical(" + column + ", " + nullable + ")");
    String value = code.let("long", unless(absent, "0L", words + "[" + index + "]"));
    if (!nullable) {
      return new Word(Type.LONG, value, absent);
    }
    String tags = code.hoist("byte[]", column + ".physical().tags()");
    return new Word(
        Type.LONG,
        value,
        code.let(
            "boolean",
            unless(absent, "true", "(" + tags + " != null && " + tags + "[" + index + "] == 0)")));
  }

  private Val mixedNumber(String index, String absent, Code code) {
    String numbers = code.hoist("WordColumn", "Guards.numbers(" + variable + ", " + NUMBERS + ")");
    String tag =
        code.let(
            "int",
            unless(
                absent,
                "0",
                "(int) " + code.hoist("byte[]", numbers + ".tags()") + "[" + index + "]"));
    String bits =
        code.let(
            "long",
            unless(absent, "0L", code.hoist("long[]", numbers + ".words()") + "[" + index + "]"));
    String integral = code.let("boolean", tag + " != " + Type.FLOAT.tag());
    String value =
        code.let(
            "double",
            integral + " ? Primitives.exact(" + bits + ") : Double.longBitsToDouble(" + bits + ")");
    return new Word(Type.FLOAT, value, "(" + tag + " == 0)", integral);
  }

  private Val coded(CodedColumn column, String index, String absent, boolean nullable, Code code) {
    String kind = column.pool().getClass().getSimpleName();
    String dictionary =
        column.pool() instanceof Strings strings ? ", " + strings.isDictionary() : "";
    String pool =
        code.hoist(kind, "Guards.as" + kind + "(" + variable + ", " + nullable + dictionary + ")");
    String codes = code.hoist("int[]", "((CodedColumn) " + variable + ").explicitCodes()");
    String first = code.hoist("int", "((CodedColumn) " + variable + ").first()");
    String value =
        code.let(
            "int",
            unless(
                absent,
                "-1",
                "("
                    + codes
                    + " == null ? "
                    + first
                    + " + "
                    + index
                    + " : "
                    + codes
                    + "["
                    + index
                    + "])"));
    return new Coded(
        pool,
        column.pool(),
        value,
        nullable || !absent.equals(Val.NEVER) ? "(" + value + " < 0)" : Val.NEVER,
        gather == null ? null : new Coded.Item(gather, index));
  }

  static String unless(String condition, String otherwise, String value) {
    return condition.equals(Val.NEVER)
        ? value
        : "(" + condition + " ? " + otherwise + " : " + value + ")";
  }
}
