package dev.spar.core.value;

import dev.spar.core.data.Type;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;

/** Reads a text that is compared with a date, time, datetime or boolean as a value of that kind. */
public final class Spellings {
  private Spellings() {}

  /** Whether a text is read when it is compared with a value of this type. */
  public static boolean applyTo(Type other) {
    return other == Type.BOOL || other.isTemporal();
  }

  /** The value that it spells, or else the text itself. */
  public static Object read(String text, Type other, ZoneId zone) {
    String bare = text.strip();
    if (other == Type.BOOL) {
      boolean truth = bare.equalsIgnoreCase("true");
      return truth || bare.equalsIgnoreCase("false") ? (Object) truth : text;
    }
    Object value = Formats.recognise(bare);
    value = value != null ? value : IsoDatePattern.parse(bare, zone);
    value = value != null ? value : IsoDatePattern.parseTime(bare);
    return value != null ? value : text;
  }

  /** Likewise without the job's zone, so that only an instant can be compared with an offset. */
  static Object read(String text, Object other) {
    if (other instanceof ZonedDateTime instant) {
      return read(text, Type.INSTANT, instant.getZone());
    }
    Object value = applyTo(Type.of(other)) ? read(text, Type.of(other), ZoneOffset.UTC) : text;
    return value instanceof ZonedDateTime ? text : value;
  }
}
