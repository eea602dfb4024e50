package dev.spar.parser;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Set;

/** Writes a parameter as {@code #name=text}, such that typing the text gives its default back. */
final class ParameterLine {
  private static final Set<String> TYPED_WORDS =
      Set.of("", "null", "true", "false", "NaN", "Infinity", "-Infinity", "+Infinity");
  private static final String NUMBER_START = "0123456789+-.";
  private static final String NUMBER_OR_DATE_PART = NUMBER_START + "abcdefABCDEFxXpPL%: ";

  private ParameterLine() {}

  static String of(Parameter parameter) {
    String name = parameter.name();
    String text = parameter.text() != null ? parameter.text() : defaultText(parameter);
    if (name.contains("=") || SplText.hasLineEnd(name)) {
      throw unwritable(parameter, "its name holds = or a line end");
    }
    if (SplText.hasLineEnd(text)) {
      throw unwritable(parameter, "its default holds a line end");
    }
    return text.isEmpty() ? "#" + name : "#" + name + "=" + text;
  }

  private static String defaultText(Parameter parameter) {
    Object value = parameter.value();
    if (value == null) {
      return "";
    } else if (value instanceof String string) {
      if (mayBeTyped(string.trim())) {
        throw unwritable(parameter, "its default \"" + string + "\" might not stay a string");
      }
      return string;
    } else if (value instanceof Long) {
      return value + "L";
    } else if (value instanceof Integer
        || value instanceof Double
        || value instanceof Boolean
        || value instanceof LocalDate) {
      return value.toString();
    } else if (value instanceof LocalTime time) {
      return timeText(time, parameter);
    } else if (value instanceof LocalDateTime moment) {
      return moment.toLocalDate() + " " + timeText(moment.toLocalTime(), parameter);
    }
    throw unwritable(
        parameter, "no constant is a " + (value instanceof BigDecimal ? "decimal" : "blob"));
  }

  private static String timeText(LocalTime time, Parameter parameter) {
    if (!time.equals(time.withNano(0))) {
      throw unwritable(parameter, "a constant cannot hold a fraction of a second");
    }
    return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
  }

  /** Typing is the runtime's business, so this errs on the side of yes. */
  private static boolean mayBeTyped(String text) {
    if (TYPED_WORDS.contains(text) || text.startsWith("[") || text.startsWith("{")) {
      return true;
    }
    for (int i = 0; i < text.length(); i++) {
      if ((i == 0 ? NUMBER_START : NUMBER_OR_DATE_PART).indexOf(text.charAt(i)) < 0) {
        return false;
      }
    }
    return true;
  }

  private static ScriptFormatException unwritable(Parameter parameter, String reason) {
    return new ScriptFormatException(
        "parameter " + parameter.name() + " cannot be written as .spl text: " + reason);
  }
}
