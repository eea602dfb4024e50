package dev.spar.core.data;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/**
 * The types of values, with the Java class that boxes each. Those up to {@link #DATETIME} fit in a
 * 64-bit word: a float as its bits, and all three temporal types as wall-clock microseconds since
 * 1970, so that they compare directly.
 */
public enum Type {
  NULL("null"),
  /** {@link Boolean} */
  BOOL("a boolean"),
  /** {@link Integer} */
  INT("an integer"),
  /** {@link Long} */
  LONG("an integer"),
  /** {@link Double} */
  FLOAT("a float"),
  /** {@link LocalDate} */
  DATE("a date"),
  /** {@link LocalTime} */
  TIME("a time"),
  /** {@link LocalDateTime} */
  DATETIME("a datetime"),
  /** {@link ZonedDateTime}, in the job's zone. To scripts it is a datetime. */
  INSTANT("a datetime"),
  /** {@link BigDecimal} */
  DECIMAL("a decimal"),
  STRING("a string"),
  /** {@code byte[]} */
  BLOB("a blob"),
  /** {@link Seq} */
  SEQUENCE("a sequence"),
  /** {@link Rec} */
  RECORD("a record"),
  /** Cursors, files and the like; as the type of a column, a mixture. */
  OTHER("an object");

  private static final Type[] ALL = values();

  private final String description;

  Type(String description) {
    this.description = description;
  }

  public static Type of(@Nullable Object value) {
    if (value == null) {
      return NULL;
    } else if (value instanceof Long) {
      return LONG;
    } else if (value instanceof Integer) {
      return INT;
    } else if (value instanceof Double) {
      return FLOAT;
    } else if (value instanceof String) {
      return STRING;
    } else if (value instanceof Boolean) {
      return BOOL;
    } else if (value instanceof Rec) {
      return RECORD;
    } else if (value instanceof Seq) {
      return SEQUENCE;
    } else if (value instanceof LocalDate) {
      return DATE;
    } else if (value instanceof LocalDateTime) {
      return DATETIME;
    } else if (value instanceof LocalTime) {
      return TIME;
    } else if (value instanceof BigDecimal) {
      return DECIMAL;
    } else if (value instanceof ZonedDateTime) {
      return INSTANT;
    }
    return value instanceof byte[] ? BLOB : OTHER;
  }

  public static Type ofTag(int tag) {
    return ALL[tag];
  }

  /** The one type among a set of {@link #bit}s, nulls aside. Ints among longs count as longs. */
  static Type common(int bits) {
    int present = bits & ~NULL.bit();
    if (present == (INT.bit() | LONG.bit())) {
      return LONG;
    }
    if (present == 0) {
      return NULL;
    }
    return Integer.bitCount(present) == 1 ? ALL[Integer.numberOfTrailingZeros(present)] : OTHER;
  }

  public byte tag() {
    return (byte) ordinal();
  }

  public int bit() {
    return 1 << ordinal();
  }

  public boolean isWord() {
    return ordinal() <= DATETIME.ordinal();
  }

  public boolean isInteger() {
    return this == INT || this == LONG;
  }

  public boolean isNumber() {
    return isInteger() || this == FLOAT || this == DECIMAL;
  }

  public boolean isTemporal() {
    return this == DATE || this == TIME || this == DATETIME || this == INSTANT;
  }

  /** Whether values of this type never change and have no identity. */
  public boolean isScalar() {
    return ordinal() <= STRING.ordinal();
  }

  /** With its article, for messages. */
  public String description() {
    return description;
  }

  /** The word that stands for a value of this type. */
  public long word(@Nullable Object value) {
    if (value instanceof Number number) {
      return this == FLOAT ? Double.doubleToRawLongBits(number.doubleValue()) : number.longValue();
    }
    if (value instanceof Boolean truth) {
      return truth ? 1 : 0;
    }
    return value == null ? 0 : Temporals.micros(value);
  }

  /** The value that a word of this type stands for. */
  public @Nullable Object box(long word) {
    if (this == LONG) {
      return word;
    } else if (this == INT) {
      return (int) word;
    } else if (this == FLOAT) {
      return Double.longBitsToDouble(word);
    } else if (this == BOOL) {
      return word != 0;
    }
    return this == NULL ? null : Temporals.of(this, word);
  }
}
