package dev.spar.core.kernel;

import dev.spar.core.data.Type;
import dev.spar.core.kernel.Val.Boxed;
import dev.spar.core.kernel.Val.Word;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A value that a kernel carries from member to member in Java variables. Its type depends on what
 * is computed from it, so a kernel is written with the narrowest form, and again with a wider one
 * until every write fits.
 */
final class Carried {
  /** Each may also hold null. */
  enum Form {
    INTEGER(Type.LONG, Type.INT.bit() | Type.LONG.bit()),
    FLOAT(Type.FLOAT, Type.FLOAT.bit()),
    NUMBER(Type.FLOAT, Type.INT.bit() | Type.LONG.bit() | Type.FLOAT.bit()),
    BOOL(Type.BOOL, Type.BOOL.bit()),
    DATE(Type.DATE, Type.DATE.bit()),
    DATETIME(Type.DATETIME, Type.DATETIME.bit()),
    BOXED(Type.OTHER, -1);

    private final Type type;
    private final int types;

    Form(Type type, int types) {
      this.type = type;
      this.types = types | Type.NULL.bit();
    }

    boolean holds(Type other) {
      return (types & other.bit()) != 0;
    }

    private boolean holds(Val value) {
      return this == BOXED
          || value.type() == Type.NULL
          || (value instanceof Word word
              && holds(word.type())
              && (!word.isMixed() || this == NUMBER));
    }

    /** The first form from this one on that passes. */
    Form widenedUntil(Predicate<Form> fits) {
      return fits.test(this) ? this : values()[ordinal() + 1].widenedUntil(fits);
    }
  }

  /** A write does not fit, so the kernel must be written again. */
  static final class Misfit extends RuntimeException {
    final transient Object key;
    final Form wider;

    Misfit(Object key, Form wider) {
      super(null, null, false, false);
      this.key = key;
      this.wider = wider;
    }
  }

  private final Object key;
  private final Form form;
  private final Code code;
  private final Val held;

  /** Declares it, as null, in {@code place}. */
  Carried(Object key, Form form, Code code, StringBuilder place) {
    this.key = key;
    this.form = form;
    this.code = code;
    if (form == Form.BOXED) {
      held = new Boxed(Type.OTHER, declare("Object", "null", place));
      return;
    }
    held =
        new Word(
            form.type,
            declare(Word.javaType(form.type), Word.zero(form.type), place),
            declare("boolean", "true", place),
            form.holds(Type.INT) ? declare("boolean", "false", place) : Val.NEVER);
  }

  private String declare(String type, String value, StringBuilder place) {
    String name = code.name();
    place.append(type + " " + name + " = " + value + ";\n");
    return name;
  }

  /**
   * The statements that set it from an {@code Object} variable, or refuse a value of another type.
   */
  String load(String object) {
    if (!(held instanceof Word word)) {
      return ((Boxed) held).value() + " = " + object + ";\n";
    }
    String type = "Type.of(" + object + ")";
    String bits = type + ".word(" + object + ")";
    Word loaded =
        new Word(
            form.type,
            form == Form.NUMBER ? "Primitives.real(" + object + ")" : Word.ofBits(form.type, bits),
            "(" + object + " == null)",
            form == Form.NUMBER ? type + ".isInteger()" : type + " == Type.INT");
    return "Guards.check((" + type + ".bit() & " + form.types + ") != 0);\n" + copy(loaded, word);
  }

  /** Its present value, which later writes leave alone. */
  Val read() {
    if (!(held instanceof Word word)) {
      return new Boxed(Type.OTHER, code.let("Object", held.boxed()));
    }
    return new Word(
        word.type(),
        code.let(Word.javaType(word.type()), word.value()),
        code.let("boolean", word.isNull()),
        word.integral().equals(Val.NEVER) ? Val.NEVER : code.let("boolean", word.integral()));
  }

  void write(Val value) {
    if (!form.holds(value)) {
      throw new Misfit(key, form.widenedUntil(wider -> wider.holds(value)));
    } else if (!(held instanceof Word word)) {
      code.line(((Boxed) held).value() + " = " + value.boxed() + ";");
    } else if (!(value instanceof Word given)) {
      code.line(copy(new Word(form.type, Word.zero(form.type), "true"), word));
    } else if (form == Form.NUMBER) {
      code.line(
          copy(new Word(form.type, given.exactDouble(), given.isNull(), given.isInteger()), word));
    } else {
      code.line(copy(new Word(form.type, given.value(), given.isNull(), given.isInt()), word));
    }
  }

  private static String copy(Word from, Word to) {
    return set(to.value(), from.value())
        + set(to.isNull(), from.isNull())
        + set(to.integral(), from.integral());
  }

  private static String set(@Nullable String variable, String value) {
    return Val.NEVER.equals(variable) ? "" : variable + " = " + value + ";\n";
  }

  /** As an {@code Object}, for use after the loop. */
  String boxed() {
    return held.boxed();
  }
}
