package dev.spar.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.core.data.Seq;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.StringJoiner;

/** The text of a value, as {@code string(x)} gives it. */
public final class Texts {
  private Texts() {}

  public static String of(Object value) {
    if (value instanceof String text) {
      return text;
    } else if (value instanceof BigDecimal exact) {
      return exact.toPlainString();
    } else if (value instanceof LocalDateTime moment) {
      return moment.toLocalDate() + " " + of(moment.toLocalTime());
    } else if (value instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time.withNano(0));
    } else if (value instanceof byte[] bytes) {
      return new String(bytes, UTF_8);
    } else if (value instanceof Seq members) {
      StringJoiner text = new StringJoiner(",", "[", "]");
      for (Object member : members) {
        text.add(
            member == null ? "null" : member instanceof String ? "\"" + member + "\"" : of(member));
      }
      return text.toString();
    }
    return value.toString();
  }
}
