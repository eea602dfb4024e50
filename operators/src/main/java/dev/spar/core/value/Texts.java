package dev.spar.core.value;

import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The text of a value, as {@code string(x)} gives it. */
public final class Texts {
  private static final int DEEPEST = 1000;

  private Texts() {}

  /** A sequence reads {@code [1,"a"]} and a record {@code {id:1,name:"a"}}. */
  public static String of(Object value) {
    if (value instanceof String text) {
      return text;
    } else if (value instanceof BigDecimal exact) {
      return exact.toPlainString();
    } else if (value instanceof Number) {
      return value.toString();
    } else if (Type.of(value).isTemporal()) {
      return Formats.format(value);
    } else if (value instanceof byte[] bytes) {
      return new String(bytes, StandardCharsets.UTF_8);
    } else if (value instanceof Seq || value instanceof Rec) {
      StringBuilder text = new StringBuilder();
      append(text, value, 0);
      return text.toString();
    } else if (value instanceof Reversed reversed) {
      return of(reversed.value());
    } else if (value instanceof Opaque object) {
      return object.kind();
    }
    return value.toString();
  }

  /** One level further into a value, for code that walks through sequences and records. */
  public static int deeper(int depth) {
    if (depth >= DEEPEST) {
      throw new SplException(ErrorCode.TOO_DEEP, "the value is nested too deep")
          .hint("A record or sequence may contain itself.");
    }
    return depth + 1;
  }

  private static void append(StringBuilder text, @Nullable Object value, int depth) {
    if (value instanceof Seq members) {
      text.append('[');
      for (int i = 0; i < members.size(); i++) {
        append(text.append(i == 0 ? "" : ","), members.get(i), deeper(depth));
      }
      text.append(']');
    } else if (value instanceof Rec record) {
      text.append('{');
      for (int i = 0; i < record.shape().size(); i++) {
        text.append(i == 0 ? "" : ",").append(record.shape().name(i)).append(':');
        append(text, record.get(i), deeper(depth));
      }
      text.append('}');
    } else if (value instanceof String string) {
      text.append(Escapes.quote(string));
    } else {
      text.append(value == null ? "null" : of(value));
    }
  }
}
