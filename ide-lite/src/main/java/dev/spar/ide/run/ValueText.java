package dev.spar.ide.run;

import dev.spar.api.JavaValues;
import dev.spar.api.Members;
import dev.spar.api.Rows;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Values and times in few words. */
public final class ValueText {
  private static final int MOST_MEMBERS = 8;
  private static final int LONGEST = 300;

  private ValueText() {}

  /** Whether there is more inside it than its text shows. */
  public static boolean isNested(@Nullable Object value) {
    return value instanceof List || value instanceof Map || value instanceof Rows;
  }

  /** One short line. It looks only one level down, for records can form cycles. */
  public static String brief(@Nullable Object value) {
    String text;
    if (value instanceof List<?> members
        && !members.isEmpty()
        && members.get(0) instanceof Map<?, ?> first) {
      text =
          count(members.size(), "record")
              + "  "
              + joined(first.values(), "{", "}")
              + (members.size() > 1 ? " …" : "");
    } else if (value instanceof List<?> members) {
      text = joined(members, "[", "]");
    } else {
      text = value instanceof Map<?, ?> fields ? joined(fields.values(), "{", "}") : flat(value);
    }
    return cut(text).replace("\r", "").replace('\n', '↵').replace('\t', '→');
  }

  private static String joined(Collection<?> values, String open, String close) {
    return values.stream()
        .limit(MOST_MEMBERS)
        .map(value -> cut(flat(value)))
        .collect(
            Collectors.joining(", ", open, values.size() > MOST_MEMBERS ? ", …" + close : close));
  }

  private static String cut(String text) {
    return text.length() > LONGEST ? text.substring(0, LONGEST) + "…" : text;
  }

  /** The whole text of a value that is not nested. */
  public static String flat(@Nullable Object value) {
    if (value == null) {
      return "null";
    } else if (isNested(value)) {
      return value instanceof List ? "[…]" : value instanceof Map ? "{…}" : "cursor";
    }
    return value instanceof byte[] bytes
        ? count(bytes.length, "byte")
        : JavaValues.exactText(value);
  }

  /** What it is, as in "table, 3 rows". */
  public static String kind(@Nullable Object value) {
    if (value instanceof List<?> members) {
      boolean table = value instanceof Members view && view.isTable();
      boolean records = !members.isEmpty() && members.get(0) instanceof Map;
      return table
          ? "table, " + count(members.size(), "row")
          : "sequence, " + count(members.size(), records ? "record" : "member");
    } else if (value instanceof Map<?, ?> fields) {
      return "record, " + count(fields.size(), "field");
    }
    return type(value);
  }

  /** The name of its type. */
  static String type(@Nullable Object value) {
    if (value instanceof List<?>) {
      return value instanceof Members view && view.isTable() ? "table" : "sequence";
    } else if (value instanceof Map<?, ?>) {
      return "record";
    }
    return switch (value == null ? "" : value.getClass().getSimpleName()) {
      case "Integer" -> "int";
      case "Long" -> "long";
      case "Double" -> "float";
      case "BigDecimal" -> "decimal";
      case "String" -> "string";
      case "Boolean" -> "boolean";
      case "LocalDate" -> "date";
      case "LocalTime" -> "time";
      case "LocalDateTime", "ZonedDateTime" -> "datetime";
      case "byte[]" -> "blob";
      case "Rows" -> "cursor";
      default -> "";
    };
  }

  public static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  public static String duration(long nanos) {
    long millis = nanos / 1_000_000;
    return millis == 0
        ? "<1 ms"
        : millis < 1000 ? millis + " ms" : String.format(Locale.ROOT, "%.1f s", nanos / 1e9);
  }
}
