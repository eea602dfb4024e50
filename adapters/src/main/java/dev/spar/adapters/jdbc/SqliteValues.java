package dev.spar.adapters.jdbc;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.value.Values;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** SQLite stores only integers, floats, text and blobs. This is how the other types go in them. */
final class SqliteValues {
  private SqliteValues() {}

  /** The type that SQLite lacks but a column was declared with; else {@code OTHER}. */
  static Type declared(String typeName) {
    return switch (typeName.toLowerCase(Locale.ROOT)) {
      case "boolean", "bool" -> Type.BOOL;
      case "date" -> Type.DATE;
      case "time" -> Type.TIME;
      case "datetime", "timestamp", "timestamptz" -> Type.DATETIME;
      default -> Type.OTHER;
    };
  }

  /** Any column may hold any value, so one that does not fit its declaration stays as it is. */
  static @Nullable Object read(@Nullable Object stored, Type declared) {
    if (declared == Type.BOOL && stored instanceof Integer flag && (flag == 0 || flag == 1)) {
      return flag == 1;
    } else if (declared.isTemporal() && stored instanceof String text) {
      return declared == Type.TIME ? TemporalText.timeOrText(text) : TemporalText.dateOrText(text);
    }
    return stored;
  }

  /**
   * A decimal as an integer or float, since SQLite puts any text above every number.
   *
   * @param keepsDigits whether one with more digits than those hold should rather be text
   */
  static Object number(BigDecimal decimal, boolean keepsDigits) {
    if (decimal.scale() <= 0 && Values.equal(decimal, decimal.longValue())) {
      return decimal.longValue();
    } else if (Values.equal(decimal, decimal.doubleValue())) {
      return decimal.doubleValue();
    } else if (Values.equal(decimal, decimal.longValue())) {
      return decimal.longValue();
    }
    return keepsDigits ? decimal.toPlainString() : decimal.doubleValue();
  }

  /** Whether SQLite would read each member from JSON just as from a parameter. */
  static boolean fitJson(Seq members) {
    for (Object member : members) {
      Type type = Type.of(member);
      if (!(type.isScalar() || type.isTemporal())
          || (member instanceof Double real && !Double.isFinite(real))) {
        return false;
      }
    }
    return true;
  }

  static String json(Seq members) {
    StringJoiner text = new StringJoiner(",", "[", "]");
    for (Object member : members) {
      Object value = member instanceof BigDecimal decimal ? number(decimal, true) : member;
      if (value != null && Type.of(value).isTemporal()) {
        value = TemporalText.of(value);
      }
      text.add(
          value instanceof String string
              ? '"' + new String(JsonStringEncoder.getInstance().quoteAsString(string)) + '"'
              : String.valueOf(value));
    }
    return text.toString();
  }
}
