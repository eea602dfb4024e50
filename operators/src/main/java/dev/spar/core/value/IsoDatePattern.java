package dev.spar.core.value;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/**
 * Reads the calendar forms of ISO 8601, such as {@code 2024-03-05}, {@code 20240305T1425Z} and
 * {@code 2024-03-05 14:25:36.123456+01:00}. It is written out, since {@code DateTimeFormatter} is
 * many times slower and throws for each text that does not fit. Digits beyond the microsecond are
 * dropped.
 */
public final class IsoDatePattern {
  private static final int ABSENT = -1;
  private static final int NANOS_OF_FIRST_PLACE = 100_000_000;
  private static final int NANOS_A_MICRO = 1000;

  private final String text;
  private int at;

  private IsoDatePattern(String text) {
    this.text = text;
  }

  /**
   * What all of a text spells: a {@code LocalDate}, a {@code LocalDateTime} or, given an offset,
   * that instant as a {@code ZonedDateTime} in the zone. Null if it is none of them.
   */
  public static @Nullable Temporal parse(String text, ZoneId zone) {
    try {
      return new IsoDatePattern(text).dateOrDatetime(zone);
    } catch (DateTimeException outOfRange) {
      return null;
    }
  }

  /** The time that all of a text such as {@code 14:25:36.5} spells, with its seconds; or null. */
  public static @Nullable LocalTime parseTime(String text) {
    IsoDatePattern reader = new IsoDatePattern(text);
    try {
      LocalTime time = text.indexOf(':') == text.lastIndexOf(':') ? null : reader.time();
      return reader.isAtEnd() ? time : null;
    } catch (DateTimeException outOfRange) {
      return null;
    }
  }

  private @Nullable Temporal dateOrDatetime(ZoneId zone) {
    LocalDate date = date();
    if (date == null || isAtEnd()) {
      return text.indexOf('-') < 0 ? null : date; // Eight digits alone may be anything.
    }
    LocalTime time = skip('T') || skip(' ') || skip('t') ? time() : null;
    if (time == null) {
      return null;
    }
    LocalDateTime clock = date.atTime(time);
    if (isAtEnd()) {
      return clock;
    }
    ZoneOffset offset = offset();
    // Java adds the name of the zone, which tells no more about the instant.
    boolean ends = isAtEnd() || (skip('[') && text.indexOf(']', at) == text.length() - 1);
    return offset != null && ends ? clock.atOffset(offset).atZoneSameInstant(zone) : null;
  }

  private @Nullable LocalDate date() {
    int year = number(4, 4);
    boolean extended = skip('-');
    int month = number(extended ? 1 : 2, 2);
    int day = extended && !skip('-') ? ABSENT : number(extended ? 1 : 2, 2);
    return year == ABSENT || month == ABSENT || day == ABSENT
        ? null
        : LocalDate.of(year, month, day);
  }

  private @Nullable LocalTime time() {
    int hour = number(1, 2);
    boolean extended = skip(':');
    int minute = number(extended ? 1 : 2, 2);
    boolean hasSeconds = extended ? skip(':') : isAtDigit();
    int second = hasSeconds ? number(extended ? 1 : 2, 2) : 0;
    int nanos = hasSeconds && (skip('.') || skip(',')) ? fraction() : 0;
    return hour == ABSENT || minute == ABSENT || second == ABSENT || nanos == ABSENT
        ? null
        : LocalTime.of(hour, minute, second, nanos);
  }

  private int fraction() {
    int nanos = isAtDigit() ? 0 : ABSENT;
    for (int place = NANOS_OF_FIRST_PLACE; isAtDigit(); place /= 10, at++) {
      nanos += place < NANOS_A_MICRO ? 0 : place * (text.charAt(at) - '0');
    }
    return nanos;
  }

  private @Nullable ZoneOffset offset() {
    skip(' ');
    boolean isNamed = text.startsWith("UTC", at) || text.startsWith("GMT", at);
    at += isNamed ? "UTC".length() : 0;
    if (isNamed ? isAtEnd() : skip('Z') || skip('z')) {
      return ZoneOffset.UTC;
    }
    int sign = skip('+') ? 1 : skip('-') ? -1 : 0;
    int hours = number(2, 2);
    int minutes = skip(':') || isAtDigit() ? number(2, 2) : 0;
    int seconds = skip(':') ? number(2, 2) : 0;
    return sign == 0 || hours == ABSENT || minutes == ABSENT || seconds == ABSENT
        ? null
        : ZoneOffset.ofHoursMinutesSeconds(sign * hours, sign * minutes, sign * seconds);
  }

  private int number(int fewestDigits, int mostDigits) {
    int start = at;
    int number = 0;
    while (at - start < mostDigits && isAtDigit()) {
      number = number * 10 + text.charAt(at++) - '0';
    }
    return at - start < fewestDigits ? ABSENT : number;
  }

  private boolean skip(char expected) {
    boolean found = !isAtEnd() && text.charAt(at) == expected;
    at += found ? 1 : 0;
    return found;
  }

  private boolean isAtDigit() {
    return !isAtEnd() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
  }

  private boolean isAtEnd() {
    return at == text.length();
  }
}
