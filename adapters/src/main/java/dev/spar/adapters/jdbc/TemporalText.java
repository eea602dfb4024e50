package dev.spar.adapters.jdbc;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/** Dates and times as SQL spells them, for databases that take and give them as text. */
final class TemporalText {
  private static final int DATE_LENGTH = "yyyy-MM-dd".length();
  private static final String USUAL = "0000-00-00 00:00:00";
  private static final DateTimeFormatter OFFSET = DateTimeFormatter.ofPattern("xxxxx");

  private TemporalText() {}

  static String of(Object temporal) {
    if (temporal instanceof ZonedDateTime instant) {
      // SQLite's functions know no offset with seconds, as zones had long ago.
      return instant.getOffset().getTotalSeconds() % 60 == 0
          ? of(instant.toLocalDateTime()) + OFFSET.format(instant)
          : of(instant.toLocalDateTime().minusSeconds(instant.getOffset().getTotalSeconds())) + "Z";
    } else if (temporal instanceof LocalDateTime moment) {
      return moment.toLocalDate() + " " + of(moment.toLocalTime());
    }
    boolean lacksSeconds = temporal instanceof LocalTime && temporal.toString().length() == 5;
    return temporal + (lacksSeconds ? ":00" : "");
  }

  /** The time of day that a text spells; else the text, as for 30:00:00. */
  static Object timeOrText(String text) {
    try {
      return LocalTime.parse(text);
    } catch (DateTimeException e) {
      return text;
    }
  }

  /** Null for any other. Java's parser would take most of the time of reading a table. */
  private static @Nullable LocalDateTime ofUsualSpelling(String text) {
    int[] parts = new int[6];
    for (int i = 0, part = 0; i < USUAL.length(); i++) {
      char c = text.charAt(i);
      if (USUAL.charAt(i) == '0' && c >= '0' && c <= '9') {
        parts[part] = 10 * parts[part] + c - '0';
      } else if (c == USUAL.charAt(i)) {
        part++;
      } else {
        return null;
      }
    }
    return LocalDateTime.of(parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]);
  }

  /** The date or datetime that a text spells; else the text, as for 0000-00-00. */
  static Object dateOrText(String text) {
    try {
      if (text.length() <= DATE_LENGTH) {
        return LocalDate.parse(text);
      }
      LocalDateTime usual = text.length() == USUAL.length() ? ofUsualSpelling(text) : null;
      if (usual != null) {
        return usual;
      }
      String iso = text.replace(' ', 'T');
      boolean hasOffset =
          iso.endsWith("Z") || iso.indexOf('+') > 0 || iso.lastIndexOf('-') > DATE_LENGTH;
      return hasOffset ? OffsetDateTime.parse(iso) : LocalDateTime.parse(iso);
    } catch (DateTimeException e) {
      return text;
    }
  }
}
