package dev.spar.it;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The typed text of results: {@code [7, 7.0, 7.5m, "a", date"2024-10-01", {id:1}]}. */
public final class Notation {
  /** Records can form cycles, so those nested deeper are written {@code {...}}. */
  private static final int RECORD_LEVELS = 3;

  private static final Pattern TOKEN =
      Pattern.compile("\"(\\\\.|[^\"\\\\]++)*+\"|-?\\d+(\\.\\d+(E-?\\d+)?)?m?|\\S");
  private static final Pattern INTEGER = Pattern.compile("-?\\d+");
  private static final Pattern FLOAT = Pattern.compile("-?\\d+\\.\\d+(E-?\\d+)?");

  private Notation() {}

  public static String write(@Nullable Object value) {
    return write(value, RECORD_LEVELS);
  }

  private static String write(@Nullable Object value, int levelsLeft) {
    if (value instanceof List<?> sequence) {
      return write(sequence.iterator(), levelsLeft);
    }
    if (value instanceof Iterator<?> members) {
      var text = new StringJoiner(", ", "[", "]");
      members.forEachRemaining(member -> text.add(write(member, levelsLeft)));
      return text.toString();
    }
    if (value instanceof Map<?, ?> record) {
      if (levelsLeft == 0) {
        return "{...}";
      }
      var text = new StringJoiner(", ", "{", "}");
      record.forEach((name, field) -> text.add(name + ":" + write(field, levelsLeft - 1)));
      return text.toString();
    }
    return scalar(value);
  }

  private static String scalar(@Nullable Object value) {
    if (value instanceof BigDecimal || value instanceof BigInteger) {
      return new BigDecimal(value.toString()).stripTrailingZeros().toPlainString() + "m";
    }
    if (value == null || value instanceof Boolean || value instanceof Number) {
      return String.valueOf(value);
    }
    if (value instanceof String text) {
      return quote(text);
    }
    if (value instanceof byte[] bytes) {
      return "blob" + quote(HexFormat.of().formatHex(bytes));
    }
    if (value instanceof LocalDate date) {
      return "date" + quote(date.toString());
    }
    if (value instanceof LocalTime time) {
      return "time" + quote(clock(time));
    }
    if (value instanceof LocalDateTime moment) {
      return "datetime" + quote(moment.toLocalDate() + " " + clock(moment.toLocalTime()));
    }
    if (value instanceof ZonedDateTime instant) {
      return "instant" + quote(instant.toOffsetDateTime().toString());
    }
    throw new NotPlain(value);
  }

  /** A value, such as a file or a cursor, that has no notation. */
  public static final class NotPlain extends AssertionError {
    private static final long serialVersionUID = 1;

    NotPlain(Object value) {
      super("Not a plain value: " + value.getClass().getName());
    }
  }

  private static String clock(LocalTime time) {
    return time.format(DateTimeFormatter.ISO_LOCAL_TIME);
  }

  private static String quote(String text) {
    String escaped = text.replaceAll("[\\\\\"]", "\\\\$0");
    return '"' + escaped.replace("\t", "\\t").replace("\r", "\\r").replace("\n", "\\n") + '"';
  }

  /** Compares two results, ignoring layout and all but the first nine digits of floats. */
  public static boolean agree(String expected, String actual, boolean integersMatchFloats) {
    List<String> left = tokens(expected);
    List<String> right = tokens(actual);
    return left.size() == right.size()
        && IntStream.range(0, left.size())
            .allMatch(i -> tokensAgree(left.get(i), right.get(i), integersMatchFloats));
  }

  private static List<String> tokens(String text) {
    return TOKEN.matcher(text).results().map(MatchResult::group).toList();
  }

  private static boolean tokensAgree(String a, String b, boolean integersMatchFloats) {
    if (a.equals(b)) {
      return true;
    }
    boolean mixed = (is(FLOAT, a) && is(INTEGER, b)) || (is(INTEGER, a) && is(FLOAT, b));
    if (!(mixed ? integersMatchFloats : is(FLOAT, a) && is(FLOAT, b))) {
      return false;
    }
    double x = Double.parseDouble(a);
    double y = Double.parseDouble(b);
    // The floor lets rounding noise pass for zero.
    double magnitude = Math.max(Math.max(Math.abs(x), Math.abs(y)), 1e-3);
    return Math.abs(x - y) <= 1e-9 * magnitude;
  }

  private static boolean is(Pattern kind, String token) {
    return kind.matcher(token).matches();
  }
}
