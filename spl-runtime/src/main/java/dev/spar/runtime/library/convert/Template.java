package dev.spar.runtime.library.convert;

import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Memo;
import dev.spar.core.value.Texts;
import dev.spar.core.value.Values;
import dev.spar.runtime.library.time.ZoneFunctions;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.IllegalFormatException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A template of {@code format}, cut at its placeholders so that each gets a value it can take. */
final class Template {
  private static final Memo<String, Template> COMPILED = new Memo<>(Template::new);
  private static final Pattern PLACEHOLDER =
      Pattern.compile("%(?:(\\d{1,6})\\$)?([-#+ 0,(<]*)(\\d{0,6}(?:\\.\\d{1,6})?([tT]?[a-zA-Z%]))");

  /** Literal text, then a placeholder for the value at an index; -1 if it takes none. */
  private record Slot(String before, String placeholder, char conversion, int index) {}

  private final List<Slot> slots = new ArrayList<>();
  private final String tail;

  private Template(String template) {
    Matcher matcher = PLACEHOLDER.matcher(template);
    int done = 0;
    int next = 0;
    int previous = -1;
    for (int at = template.indexOf('%'); at >= 0; at = template.indexOf('%', done)) {
      if (!matcher.region(at, template.length()).lookingAt()) {
        throw SplException.badArgument("\"" + template + "\" has a % that starts no placeholder")
            .hint("Write %% for a percent sign.");
      }
      char conversion = Character.toLowerCase(matcher.group(4).charAt(0));
      boolean takesValue = conversion != '%' && conversion != 'n';
      if (takesValue && !matcher.group(2).contains("<")) {
        previous = matcher.group(1) == null ? next++ : Integer.parseInt(matcher.group(1)) - 1;
      }
      String placeholder = "%" + matcher.group(2).replace("<", "") + matcher.group(3);
      if (takesValue && previous < 0) {
        throw missing(matcher.group());
      }
      slots.add(
          new Slot(
              template.substring(done, at), placeholder, conversion, takesValue ? previous : -1));
      done = matcher.end();
    }
    tail = template.substring(done);
  }

  static Template of(String template) {
    return COMPILED.get(template);
  }

  String fill(List<@Nullable Object> values, ZoneId zone) {
    StringBuilder text = new StringBuilder();
    for (Slot slot : slots) {
      if (slot.index() >= values.size()) {
        throw missing(slot.placeholder());
      }
      text.append(slot.before())
          .append(filled(slot, slot.index() < 0 ? null : values.get(slot.index()), zone));
    }
    return text.append(tail).toString();
  }

  private static String filled(Slot slot, @Nullable Object value, ZoneId zone) {
    String placeholder = slot.placeholder();
    if (placeholder.equals("%s") || (placeholder.equals("%d") && Values.isInteger(value))) {
      return value == null ? "null" : Texts.of(value);
    }
    try {
      return String.format(
          Locale.US, placeholder, value == null ? null : fitted(slot, value, zone));
    } catch (IllegalFormatException unfit) {
      throw SplException.badArgument(
          "format cannot write " + Values.describe(value) + " with " + placeholder);
    }
  }

  private static Object fitted(Slot slot, Object value, ZoneId zone) {
    return switch (slot.conversion()) {
      case 's' -> Texts.of(value);
      case 'f', 'e', 'g' -> Values.isInteger(value) ? Values.decimal((Number) value) : value;
      case 'd', 'x', 'o' ->
          value instanceof BigDecimal exact && exact.scale() <= 0 ? exact.toBigInteger() : value;
      case 't' -> Type.of(value).isTemporal() ? ZoneFunctions.instantOf(value, zone) : value;
      default -> value;
    };
  }

  private static SplException missing(String placeholder) {
    return SplException.badArgument("format has no value for " + placeholder);
  }
}
