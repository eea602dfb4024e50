package dev.spar.runtime.library.convert;

import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.function.Example;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.value.Opaque;
import dev.spar.core.value.Values;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/** Asking what type a value has. */
public final class TypeFunctions {
  private TypeFunctions() {}

  @SplFunction(
      form = "typeof(value)",
      doc =
          "The name of a value's type: null, bool, number, string, datetime, blob, record, table or sequence.")
  @Example(spl = "typeof@x(2.5)", gives = "\"float\"")
  public static String typeof(
      @Nullable Object value,
      @Option(
              letter = 'x',
              doc = "Tell int, long, float and decimal apart, and date, time and datetime.")
          boolean exact) {
    return switch (Type.of(value)) {
      case NULL -> "null";
      case BOOL -> "bool";
      case INT -> exact ? "int" : "number";
      case LONG -> exact ? "long" : "number";
      case FLOAT -> exact ? "float" : "number";
      case DECIMAL -> exact ? "decimal" : "number";
      case DATE -> exact ? "date" : "datetime";
      case TIME -> exact ? "time" : "datetime";
      case DATETIME, INSTANT -> "datetime";
      case STRING -> "string";
      case BLOB -> "blob";
      case RECORD -> "record";
      case SEQUENCE -> ift(value) ? "table" : "sequence";
      case OTHER ->
          value instanceof Opaque object
              ? object.kind().substring(object.kind().indexOf(' ') + 1)
              : "object";
    };
  }

  @SplFunction(
      form = "bool(value)",
      doc = "False for null, false and the string \"false\"; true for all else.")
  @Example(spl = "bool(\"false\")", gives = "false")
  public static boolean bool(@Nullable Object value) {
    return Values.counts(value) && !"false".equals(value);
  }

  @SplFunction(form = "ifnumber(value)", doc = "Whether a value is a number.")
  @Example(spl = "ifnumber(\"1\")", gives = "false")
  public static boolean ifnumber(@Nullable Object value) {
    return value instanceof Number;
  }

  @SplFunction(form = "ifstring(value)", doc = "Whether a value is a string.")
  @Example(spl = "ifstring(\"\")", gives = "true")
  public static boolean ifstring(@Nullable Object value) {
    return value instanceof String;
  }

  @SplFunction(form = "ifdate(value)", doc = "Whether a value is a date or a datetime.")
  @Example(spl = "ifdate(now())", gives = "true")
  public static boolean ifdate(@Nullable Object value) {
    return Type.of(value).isTemporal() && !iftime(value);
  }

  @SplFunction(form = "iftime(value)", doc = "Whether a value is a time.")
  @Example(spl = "iftime(time(9,0,0))", gives = "true")
  public static boolean iftime(@Nullable Object value) {
    return value instanceof LocalTime;
  }

  @SplFunction(
      form = "ifa(value)",
      doc = "Whether a value is a sequence, which a table also is.",
      records = SplFunction.Records.REDUCES)
  @Example(spl = "ifa([])", gives = "true")
  public static boolean ifa(@Nullable Object value) {
    return value instanceof Seq;
  }

  @SplFunction(
      form = "ift(value)",
      doc = "Whether a value is a table, which a selection from one is not.")
  @Example(spl = "ift([1])", gives = "false")
  public static boolean ift(@Nullable Object value) {
    return value instanceof Seq members && members.isTable();
  }

  @SplFunction(
      form = "ifr(value)",
      doc = "Whether a value is a record.",
      records = SplFunction.Records.REDUCES)
  @Example(spl = "ifr({a:1})", gives = "true")
  public static boolean ifr(@Nullable Object value) {
    return value instanceof Rec;
  }
}
