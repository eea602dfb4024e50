package dev.spar.rel.physical;

import com.google.common.cache.CacheBuilder;
import dev.spar.core.data.Instants;
import dev.spar.core.data.Temporals;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.function.SplFunction;
import dev.spar.core.value.Values;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalQueries;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads dates by the formats of {@code strftime} and of PostgreSQL's {@code to_char}.
 */
public final class SqlDateFormats {
  private static final int MOST_KEPT = 200;

  /** Years of two digits are those from this one on. */
  private static final int FIRST_SHORT_YEAR = 1969;

  private static final Pattern SPECIFIER = Pattern.compile("(?s)%(-?)(.?)|[^%]+");
  private static final Map<String, String> COMPOUNDS =
      Map.of(
          "F",
          "%Y-%m-%d",
          "x",
          "%Y-%m-%d",
          "T",
          "%H:%M:%S",
          "X",
          "%H:%M:%S",
          "c",
          "%Y-%m-%d %H:%M:%S");

  /** Each word of a template, and its specifier of {@code strftime}. The longer come first. */
  private static final List<String> WORDS =
      List.of(
          "YYYY Y IYYY G MONTH B HH24 H HH12 I DDD j DAY A MON b YY y MM m DD d DY a HH I MI M SS S MS g US f AM p PM p IW V ID u OF z Q q"
              .split(" "));

  /**
   * @param templated whether it is PostgreSQL's
   */
  private record Key(String format, boolean templated, boolean reading) {}

  private static final Map<Key, DateTimeFormatter> KEPT =
      CacheBuilder.newBuilder().maximumSize(MOST_KEPT).<Key, DateTimeFormatter>build().asMap();

  private SqlDateFormats() {}

  @SplFunction(form = "formatDate(templated, time, format)", doc = "A date or time as text.")
  public static String formatDate(boolean templated, Object time, String format) {
    TemporalAccessor whole =
        time instanceof ZonedDateTime instant
            ? instant
            : Temporals.datetime(Temporals.micros(time)).atOffset(ZoneOffset.UTC);
    return formatter(new Key(format, templated, false)).format(whole);
  }

  @SplFunction(
      form = "parseDate(templated, tries, text, format)",
      doc = "The datetime that text spells. If it only tries, other text gives null.")
  public static @Nullable Object parseDate(
      boolean templated, boolean tries, String text, String format, Context context) {
    DateTimeFormatter formatter = formatter(new Key(format, templated, true));
    try {
      TemporalAccessor parts = formatter.parse(text.strip());
      LocalTime time = parts.query(TemporalQueries.localTime());
      if (time == null && parts.isSupported(ChronoField.HOUR_OF_AMPM)) {
        throw SplException.badArgument(
            "the format '" + format + "' has hours up to 12 but no AM or PM");
      }
      LocalDate date = parts.query(TemporalQueries.localDate());
      date =
          date != null
              ? date
              : LocalDate.of(
                  part(parts, ChronoField.YEAR, 1900),
                  part(parts, ChronoField.MONTH_OF_YEAR, 1),
                  part(parts, ChronoField.DAY_OF_MONTH, 1));
      LocalDateTime clock =
          Temporals.datetime(
              Temporals.micros(date.atTime(time == null ? LocalTime.MIDNIGHT : time)));
      ZoneOffset offset = parts.query(TemporalQueries.offset());
      return offset == null ? clock : Instants.of(clock.toInstant(offset), context.job().zone());
    } catch (DateTimeException e) {
      if (tries) {
        return null;
      }
      throw SplException.badArgument(
          Values.describe(text) + " is no date in the format '" + format + "'");
    }
  }

  private static int part(TemporalAccessor parts, ChronoField field, int otherwise) {
    return parts.isSupported(field) ? parts.get(field) : otherwise;
  }

  private static DateTimeFormatter formatter(Key key) {
    DateTimeFormatter known = KEPT.get(key);
    if (known == null) {
      DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
      if (key.templated) {
        addTemplate(builder, key.format, key.reading);
      } else {
        add(builder, key.format, key.reading);
      }
      known = builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
      KEPT.put(key, known);
    }
    return known;
  }

  private static void add(DateTimeFormatterBuilder builder, String format, boolean reading) {
    for (Matcher part = SPECIFIER.matcher(format); part.find(); ) {
      String letter = part.group(2);
      if (letter == null) {
        builder.appendLiteral(part.group());
      } else if (COMPOUNDS.containsKey(letter)) {
        add(builder, COMPOUNDS.getOrDefault(letter, ""), reading);
      } else {
        // A number that is read needs its padding only where another follows it at once.
        addField(
            builder,
            letter,
            reading ? format.startsWith("%", part.end()) : part.group(1).isEmpty(),
            reading);
      }
    }
  }

  private static void addField(
      DateTimeFormatterBuilder builder, String letter, boolean padded, boolean reading) {
    switch (letter) {
      case "Y" -> builder.appendValue(ChronoField.YEAR, 4, reading ? 4 : 10, SignStyle.NORMAL);
      case "G" -> builder.appendValue(IsoFields.WEEK_BASED_YEAR, 4);
      case "y" -> builder.appendValueReduced(ChronoField.YEAR, 2, 2, FIRST_SHORT_YEAR);
      case "q" -> builder.appendValue(IsoFields.QUARTER_OF_YEAR, 1);
      case "m" -> addNumber(builder, ChronoField.MONTH_OF_YEAR, 2, padded);
      case "V" -> addNumber(builder, IsoFields.WEEK_OF_WEEK_BASED_YEAR, 2, padded);
      case "d" -> addNumber(builder, ChronoField.DAY_OF_MONTH, 2, padded);
      case "j" -> addNumber(builder, ChronoField.DAY_OF_YEAR, 3, padded);
      case "u" -> builder.appendValue(ChronoField.DAY_OF_WEEK, 1);
      case "w" ->
          builder.appendText(
              ChronoField.DAY_OF_WEEK,
              LongStream.rangeClosed(1, 7)
                  .boxed()
                  .collect(Collectors.toMap(day -> day, day -> "" + day % 7)));
      case "H" -> addNumber(builder, ChronoField.HOUR_OF_DAY, 2, padded);
      case "I" -> addNumber(builder, ChronoField.CLOCK_HOUR_OF_AMPM, 2, padded);
      case "M" -> addNumber(builder, ChronoField.MINUTE_OF_HOUR, 2, padded);
      case "S" -> addNumber(builder, ChronoField.SECOND_OF_MINUTE, 2, padded);
      case "g" -> builder.appendFraction(ChronoField.NANO_OF_SECOND, reading ? 1 : 3, 3, false);
      case "f" -> builder.appendFraction(ChronoField.NANO_OF_SECOND, reading ? 1 : 6, 6, false);
      case "a" -> builder.appendPattern("EEE");
      case "A" -> builder.appendPattern("EEEE");
      case "b", "h" -> builder.appendPattern("MMM");
      case "B" -> builder.appendPattern("MMMM");
      case "p" -> builder.appendPattern("a");
      case "z" -> {
        if (reading) {
          builder.appendPattern("[XXX][X]");
        } else {
          builder.appendOffset("+HH:mm", "+00");
        }
      }
      case "%" -> builder.appendLiteral('%');
      default ->
          throw new SplException(
              ErrorCode.UNSUPPORTED, "%" + letter + " is not supported in the format of a date");
    }
  }

  private static void addNumber(
      DateTimeFormatterBuilder builder, TemporalField field, int digits, boolean padded) {
    builder.appendValue(field, padded ? digits : 1, digits, SignStyle.NOT_NEGATIVE);
  }

  private static void addTemplate(
      DateTimeFormatterBuilder builder, String template, boolean reading) {
    for (int at = 0; at < template.length(); ) {
      boolean fills = !template.regionMatches(true, at, "FM", 0, 2);
      at += fills ? 0 : 2;
      int word = wordAt(template, at);
      if (word >= 0) {
        String written = template.substring(at, at + WORDS.get(word).length());
        String letter = WORDS.get(word + 1);
        at += written.length();
        if ("aAbBp".contains(letter) && !reading) {
          addName(builder, letter, written, fills);
        } else {
          addField(builder, letter, reading ? wordAt(template, at) >= 0 : fills, reading);
        }
      } else if (template.startsWith("\"", at) && template.indexOf('"', at + 1) > 0) {
        int end = template.indexOf('"', at + 1);
        builder.appendLiteral(template.substring(at + 1, end));
        at = end + 1;
      } else if (at < template.length()) {
        if (Character.isLetter(template.charAt(at)) && template.charAt(at) != 'T') {
          throw new SplException(
                  ErrorCode.UNSUPPORTED,
                  "'" + template.substring(at) + "' is not supported in the format of a date")
              .hint("Put plain text in double quotes.");
        }
        builder.appendLiteral(template.charAt(at++));
      }
    }
  }

  private static int wordAt(String template, int at) {
    for (int word = 0; word < WORDS.size(); word += 2) {
      if (template.regionMatches(true, at, WORDS.get(word), 0, WORDS.get(word).length())) {
        return word;
      }
    }
    return -1;
  }

  /** A name has the letter case of its word, and a full one is filled up to the longest. */
  private static void addName(
      DateTimeFormatterBuilder builder, String letter, String written, boolean fills) {
    ChronoField field =
        letter.equals("p")
            ? ChronoField.AMPM_OF_DAY
            : letter.equalsIgnoreCase("a") ? ChronoField.DAY_OF_WEEK : ChronoField.MONTH_OF_YEAR;
    DateTimeFormatter plain = formatter(new Key("%" + letter, false, false));
    Map<Long, String> names = new HashMap<>();
    for (long value = field.range().getMinimum(); value <= field.range().getMaximum(); value++) {
      String name = plain.format(Temporals.datetime(0).with(field, value));
      name =
          Character.isLowerCase(written.charAt(0))
              ? name.toLowerCase(Locale.ROOT)
              : Character.isUpperCase(written.charAt(1)) ? name.toUpperCase(Locale.ROOT) : name;
      names.put(value, fills && "AB".contains(letter) ? "%-9s".formatted(name) : name);
    }
    builder.appendText(field, names);
  }
}
