package dev.spar.it.roundtrip;

import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.api.JavaValues;
import dev.spar.api.Members;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Seeded tables with a column of each type, full of the values that formats get wrong.
 *
 * <pre>{@code
 * Table table = new AwkwardTables(seed).without(Kind.BLOB).table(50);
 * table.assertReadBack(script.call().withInstants().set("rows", table.members()).value());
 * }</pre>
 */
public final class AwkwardTables {
  /** For {@code spl.timeZone}. Some datetimes and instants lie where its clocks change. */
  public static final ZoneId ZONE = ZoneId.of("Europe/Berlin");

  /** What a column holds. Its name is the constant's in lower case, after {@code c_}. */
  public enum Kind {
    BOOL,
    INT,
    LONG,
    /** Finite floats. */
    FLOAT,
    /** NaN and the infinities, among finite floats. */
    NON_FINITE,
    /** Up to 18 digits, four of them after the point. */
    DECIMAL,
    /** Up to 38 digits, ten of them after the point. */
    WIDE_DECIMAL,
    STRING,
    /** In the years 1 to 9999, as datetimes are. */
    DATE,
    /** With microseconds, as datetimes and instants are. */
    TIME,
    DATETIME,
    INSTANT,
    BLOB,
    /** Lists of integers, floats, strings and nulls. */
    SEQUENCE,
    /** Records with the fields {@code n} and {@code s}. */
    RECORD;

    public String column() {
      return "c_" + name().toLowerCase(Locale.ROOT);
    }
  }

  private static final List<String> WORDS =
      List.of(
          "",
          " ",
          "null",
          "NULL",
          "NaN",
          "n/a",
          "NA",
          "\\N",
          " pad ",
          "\ttab",
          "end\n",
          "a,b",
          "a;b",
          "a|b",
          "a\tb",
          "two\nlines",
          "cr\rlf\r\n.",
          "\"",
          "\"quoted\"",
          "say \"hi\"",
          "it's",
          "\\",
          "C:\\new\\",
          "=1+1",
          "<a>&amp;]]>",
          "_x0041_",
          "?",
          "Zoë",
          "北京",
          "😀",
          "\u00a0x",
          "\ufeffx",
          "sep=;",
          "plain");

  private static final List<String> LONG_AGO_AND_CLOCK_CHANGES =
      List.of(
          "0001-01-01T00:00:00",
          "1582-10-10T12:00:00",
          "1899-12-31T23:59:59",
          "1900-02-28T08:00:00",
          "1969-12-31T23:59:59.999999",
          "1970-01-01T00:00:00",
          "2024-02-29T09:30:00.179",
          "2024-03-31T02:30:00",
          "2024-10-27T02:30:00.000001",
          "9999-12-31T23:59:59.999999");

  private static final List<String> INSTANTS =
      List.of(
          "1969-12-31T23:59:59.999999Z",
          "2024-03-31T00:59:59.999999Z",
          "2024-03-31T01:00:00Z",
          "2024-10-27T00:30:00Z",
          "2024-10-27T01:30:00Z",
          "2038-01-19T03:14:08.250Z");

  private static final long MICROS_A_DAY = 86_400_000_000L;
  private static final int MOST_DRAWS = 1000;

  private final Random random;
  private final Set<Kind> kinds = EnumSet.allOf(Kind.class);
  private Predicate<Object> allowed = value -> true;

  public AwkwardTables(long seed) {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
  }

  public AwkwardTables only(Kind... wanted) {
    kinds.retainAll(List.of(wanted));
    return this;
  }

  public AwkwardTables without(Kind... unwanted) {
    kinds.removeAll(List.of(unwanted));
    return this;
  }

  /** Draws again for each value that a target cannot hold. The test is never given null. */
  public AwkwardTables where(Predicate<Object> holds) {
    allowed = allowed.and(holds);
    return this;
  }

  /**
   * The first column, {@code id}, counts from 1. In the others about one value in eight is null.
   */
  public Table table(int size) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int id = 1; id <= size; id++) {
      List<@Nullable Object> row = new ArrayList<>(List.of(id));
      kinds.forEach(kind -> row.add(random.nextInt(8) == 0 ? null : value(kind)));
      rows.add(row);
    }
    return new Table(
        Stream.concat(Stream.of("id"), kinds.stream().map(Kind::column)).toList(), rows);
  }

  /** One value, which is not null. */
  public Object value(Kind kind) {
    return Stream.generate(() -> draw(kind, random.nextBoolean()))
        .limit(MOST_DRAWS)
        .filter(allowed)
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("no " + kind + " is allowed"));
  }

  private Object draw(Kind kind, boolean edge) {
    return switch (kind) {
      case BOOL -> edge;
      case INT ->
          edge
              ? pick(0, -1, Integer.MIN_VALUE, Integer.MAX_VALUE)
              : random.nextInt() >> random.nextInt(32);
      case LONG ->
          edge ? pick(0L, 1L << 31, (1L << 53) + 1, Long.MIN_VALUE, Long.MAX_VALUE) : anyLong();
      case FLOAT ->
          edge
              ? pick(
                  0.0,
                  1.125,
                  0.1 + 0.2,
                  19.99,
                  0.0005,
                  139089982.45,
                  1e-7,
                  9.9e-8,
                  1e15,
                  1.2345678901234567e20,
                  1e21,
                  Double.MIN_VALUE,
                  -Double.MAX_VALUE)
              : anyLong() / Math.pow(10, random.nextInt(20));
      case NON_FINITE -> pick(Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 1.5);
      case DECIMAL ->
          edge
              ? new BigDecimal(
                  pick(
                      "0.0000",
                      "19.9900",
                      "-0.0001",
                      "99999999999999.9999",
                      "-99999999999999.9900"))
              : BigDecimal.valueOf(anyLong() / 10, 4);
      case WIDE_DECIMAL ->
          edge
              ? new BigDecimal(
                      pick("12345678901234567.8901", "9223372036854775808", "1E-10", "-1E+27"))
                  .setScale(10)
              : new BigDecimal(new BigInteger(1 + random.nextInt(126), random), 10);
      case STRING -> edge ? pick(WORDS) : "x" + pick(WORDS) + pick(WORDS).repeat(random.nextInt(9));
      case DATE -> datetime(edge).toLocalDate();
      case TIME -> datetime(edge).toLocalTime();
      case DATETIME -> datetime(edge);
      case INSTANT ->
          edge ? Instant.parse(pick(INSTANTS)).atZone(ZONE) : datetime(false).atZone(ZONE);
      case BLOB -> blob(edge ? random.nextInt(2) : random.nextInt(40));
      case SEQUENCE ->
          edge ? List.of() : Arrays.asList(value(Kind.INT), null, value(Kind.STRING), 0.25);
      case RECORD -> record();
    };
  }

  private long anyLong() {
    return random.nextLong() >> random.nextInt(64);
  }

  private LocalDateTime datetime(boolean edge) {
    if (edge) {
      return LocalDateTime.parse(pick(LONG_AGO_AND_CLOCK_CHANGES));
    }
    long unit = pick(1L, 1000L, 1_000_000L);
    long micros = random.nextLong(MICROS_A_DAY) / unit * unit;
    return LocalDate.ofEpochDay(random.nextInt(-7000, 40_000))
        .atTime(LocalTime.ofNanoOfDay(1000 * micros));
  }

  private byte[] blob(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  private Map<String, Object> record() {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("n", value(Kind.INT));
    fields.put("s", value(Kind.STRING));
    return fields;
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Rows of plain Java values, as {@code dev.spar.api} takes and gives them. */
  public record Table(List<String> names, List<List<@Nullable Object>> rows) {
    /** As an argument for a script. */
    public Members members() {
      return JavaValues.table(names, rows);
    }

    /** With each value that is not null changed, to what a format is expected to give for it. */
    public Table map(UnaryOperator<@Nullable Object> change) {
      List<List<@Nullable Object>> changed = new ArrayList<>();
      rows.forEach(
          row ->
              changed.add(
                  row.stream().map(value -> value == null ? null : change.apply(value)).toList()));
      return new Table(names, changed);
    }

    /**
     * Fails at the first value that differs. Numbers are equal if their shortest spellings are,
     * whatever their types, and instants whatever their zones.
     *
     * @param read a list of rows, each a map by these names or a list in their order
     */
    public void assertReadBack(@Nullable Object read) {
      assertThat(read).isInstanceOf(List.class);
      List<?> found = (List<?>) read;
      for (int row = 0; row < Math.min(rows.size(), found.size()); row++) {
        List<?> values = valuesOf(found.get(row));
        assertThat(values).as("row %d", row + 1).hasSameSizeAs(names);
        for (int field = 0; field < names.size(); field++) {
          assertThat(canonical(values.get(field)))
              .as("%s in row %d", names.get(field), row + 1)
              .isEqualTo(canonical(rows.get(row).get(field)));
        }
      }
      assertThat(found.size()).as("rows").isEqualTo(rows.size());
    }

    private List<?> valuesOf(Object row) {
      if (row instanceof Map<?, ?> fields) {
        assertThat(List.<Object>copyOf(fields.keySet())).isEqualTo(names);
        return new ArrayList<>(fields.values());
      }
      return (List<?>) row;
    }

    private static String canonical(@Nullable Object value) {
      if (value instanceof Number number
          && (number instanceof BigDecimal || Double.isFinite(number.doubleValue()))) {
        return new BigDecimal(number.toString()).stripTrailingZeros().toString();
      } else if (value instanceof String text) {
        return text.chars()
            .mapToObj(
                unit -> unit >= ' ' && unit < 127 ? Character.toString(unit) : "<" + unit + ">")
            .collect(Collectors.joining("", "\"", "\""));
      } else if (value instanceof ZonedDateTime instant) {
        return instant.toInstant().toString();
      } else if (value instanceof OffsetDateTime instant) {
        return instant.toInstant().toString();
      } else if (value instanceof byte[] bytes) {
        return "blob " + HexFormat.of().formatHex(bytes);
      } else if (value instanceof Collection<?> members) {
        return members.stream().map(Table::canonical).toList().toString();
      } else if (value instanceof Map<?, ?> fields) {
        return fields.keySet() + "=" + canonical(fields.values());
      }
      return String.valueOf(value);
    }
  }
}
