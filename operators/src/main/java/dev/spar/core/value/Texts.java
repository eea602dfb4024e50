package dev.spar.core.value;

import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The text of a value: as {@code string(x)} gives it, and as files and results show it. */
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
      append(text, value, 0, Texts::of);
      return text.toString();
    } else if (value instanceof Reversed reversed) {
      return of(reversed.value());
    } else if (value instanceof Opaque object) {
      return object.kind();
    }
    return value.toString();
  }

  /**
   * The text of a value in a file or a printed result. Unlike {@link #of} it loses nothing of a
   * time, and gives a float no exponent from 1e-7 up to 1e21.
   */
  public static String exact(Object value) {
    if (value instanceof Double number) {
      return exact(number.doubleValue());
    } else if (value instanceof Temporal moment) {
      return Formats.exact(moment);
    } else if (value instanceof Seq || value instanceof Rec) {
      StringBuilder text = new StringBuilder();
      append(text, value, 0, Texts::exact);
      return text.toString();
    }
    return of(value);
  }

  /** Like {@link #exact}, for text that will be typed again. A blob that is no text is an error. */
  public static String inFile(Object value) {
    if (value instanceof Double number && number.isNaN()) {
      return Typing.SIGNED_NAN;
    } else if (value instanceof BigDecimal number) {
      return Typing.spelling(number);
    } else if (value instanceof byte[] bytes
        && !Arrays.equals(bytes, of(bytes).getBytes(StandardCharsets.UTF_8))) {
      throw new SplException(
              ErrorCode.BAD_DATA, "a blob that is not UTF-8 cannot be written as text")
          .hint("Convert it with base64, or write a .btx or Parquet file.");
    } else if (value instanceof Seq || value instanceof Rec) {
      StringBuilder text = new StringBuilder();
      append(text, value, 0, Texts::inFile);
      return text.toString();
    }
    return exact(value);
  }

  public static String exact(double number) {
    String text = Double.toString(number);
    double magnitude = Math.abs(number);
    if (magnitude < 1e-7 || magnitude >= 1e21 || text.indexOf('E') < 0) {
      return text;
    }
    BigDecimal digits = new BigDecimal(text).stripTrailingZeros();
    return digits.setScale(Math.max(1, digits.scale())).toPlainString();
  }

  /** One level further into a value, for code that walks through sequences and records. */
  public static int deeper(int depth) {
    if (depth >= DEEPEST) {
      throw new SplException(ErrorCode.TOO_DEEP, "the value is nested too deep")
          .hint("A record or sequence may contain itself.");
    }
    return depth + 1;
  }

  private static void append(
      StringBuilder text, @Nullable Object value, int depth, Function<Object, String> scalars) {
    if (value instanceof Seq members) {
      text.append('[');
      for (int i = 0; i < members.size(); i++) {
        append(text.append(i == 0 ? "" : ","), members.get(i), deeper(depth), scalars);
      }
      text.append(']');
    } else if (value instanceof Rec record) {
      text.append('{');
      for (int i = 0; i < record.shape().size(); i++) {
        text.append(i == 0 ? "" : ",").append(record.shape().name(i)).append(':');
        append(text, record.get(i), deeper(depth), scalars);
      }
      text.append('}');
    } else if (value instanceof String string) {
      text.append(Escapes.quote(string));
    } else {
      text.append(value == null ? "null" : scalars.apply(value));
    }
  }
}
