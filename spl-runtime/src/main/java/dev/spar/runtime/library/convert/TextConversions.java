package dev.spar.runtime.library.convert;

import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Moment;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Example;
import dev.spar.core.function.Misuse;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.value.DateLabels;
import dev.spar.core.value.DatePattern;
import dev.spar.core.value.Escapes;
import dev.spar.core.value.Texts;
import dev.spar.core.value.Typing;
import dev.spar.runtime.library.text.EncodingFunctions;
import dev.spar.runtime.library.text.Quoting;
import java.time.ZoneId;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Converting to text and from it. */
public final class TextConversions {
  private TextConversions() {}

  @SplFunction(
      form = "string(value, pattern:language)",
      doc =
          "The text of a value. A number or a date follows the pattern, a sequence does so member by member, and for a blob the pattern names the charset.")
  @Example(spl = "string(1234.5,\"#,##0.00\")", gives = "\"1,234.50\"")
  @Example(spl = "string(date(2024,3,5),\"d MMMM\":\"fr\")", gives = "\"5 mars\"")
  public static String string(
      Object value,
      @Nullable String pattern,
      @Nullable String language,
      @Option(letter = 'e', doc = "Escape a string's tabs, line ends, quotes and backslashes.")
          boolean escaped,
      @Option(letter = 'u', doc = "Also escape its characters outside ASCII.") boolean ascii,
      @Option(letter = 'q', doc = "Put a string in double quotes.") boolean quoted,
      Context context) {
    if (value instanceof String text) {
      String body = escaped || ascii ? Escapes.escape(text, true, ascii) : text;
      return quoted ? '"' + body + '"' : body;
    }
    return pattern == null
        ? Texts.of(value)
        : formatted(value, pattern, language, context.job().zone(), 0);
  }

  public static String string(
      Moment value,
      DateLabels pattern,
      @Nullable String language,
      boolean escaped,
      boolean ascii,
      boolean quoted,
      Context context) {
    return pattern.format(value, language, context.job().zone());
  }

  private static String formatted(
      Object value, String pattern, @Nullable String language, ZoneId zone, int depth) {
    if (value instanceof Number number) {
      return NumberPattern.of(pattern).format(number);
    } else if (Type.of(value).isTemporal()) {
      return DatePattern.of(pattern, language).format(value, zone);
    } else if (value instanceof byte[] bytes) {
      return EncodingFunctions.decode(bytes, pattern);
    } else if (value instanceof Seq members) {
      StringJoiner text = new StringJoiner(",");
      for (Object member : members) {
        text.add(
            member == null
                ? "null"
                : formatted(member, pattern, language, zone, Texts.deeper(depth)));
      }
      return text.toString();
    }
    return Texts.of(value);
  }

  @SplFunction(
      form = "format(template, values, ...)",
      doc = "The template with its placeholders filled in, as Java's String.format does.")
  @Example(spl = "format(\"%s costs %.2f\",\"tea\",3)", gives = "\"tea costs 3.00\"")
  public static String format(String template, List<@Nullable Object> values, Context context) {
    return Template.of(template).fill(values, context.job().zone());
  }

  @SplFunction(
      form = "parse(value)",
      doc =
          "The value that a text spells, typed as a constant cell is. Anything else is unchanged.")
  @Example(spl = "parse(\"[1,a,2.5]\")", gives = "[1, \"a\", 2.5]")
  public static @Nullable Object parse(
      Object value,
      @Option(letter = 'n', doc = "Only the number at the start, or null.") boolean leadingNumber,
      @Option(letter = 'q', doc = "Only the quoted part at the start.") boolean leadingQuote,
      @Option(letter = 'e', doc = "Resolve escapes, and remove enclosing quotes.")
          boolean escapes) {
    if (!(value instanceof String text)) {
      return value;
    }
    if (leadingNumber) {
      return leadingNumber(text.stripLeading());
    }
    if (!leadingQuote && !escapes) {
      return Typing.constant(text);
    }
    String part = text.strip();
    if (leadingQuote && !part.isEmpty() && Quoting.isQuote(part.charAt(0))) {
      part = part.substring(0, Quoting.closingQuote(part, 0) + 1);
    }
    if (Quoting.isQuoted(part)) {
      return escapes ? Quoting.unquote(part) : part;
    }
    return Typing.constant(escapes ? Escapes.unescape(text) : text);
  }

  private static @Nullable Number leadingNumber(String text) {
    int end = text.startsWith("-") ? 1 : 0;
    while (end < text.length() && "0123456789.".indexOf(text.charAt(end)) >= 0) {
      end++;
    }
    return Typing.number(text.substring(0, end));
  }

  @SplFunction(
      form = "blob(value)",
      doc = "The blob of a sequence of byte values, or the values of a blob. Null if it is empty.")
  @Example(spl = "blob([0,127,255])", gives = "blob\"007fff\"")
  public static @Nullable Object blob(Object value) {
    if (value instanceof byte[] bytes) {
      ColumnBuilder codes = new ColumnBuilder(bytes.length);
      for (byte code : bytes) {
        codes.add(Byte.toUnsignedInt(code));
      }
      return bytes.length == 0 ? null : new Seq(codes.build());
    }
    if (!(value instanceof Seq codes)) {
      throw Misuse.wrongType("blob", "a sequence or a blob", value);
    }
    byte[] bytes = new byte[codes.size()];
    for (int i = 0; i < bytes.length; i++) {
      if (!(codes.get(i) instanceof Number code)) {
        throw Misuse.wrongType("blob", "numbers", codes.get(i));
      }
      bytes[i] = code.byteValue();
    }
    return bytes.length == 0 ? null : bytes;
  }
}
