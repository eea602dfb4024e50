package dev.spar.adapters.parquet;

import java.util.UUID;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;

/**
 * What the stored values of a column stand for, by its logical type or else its converted type.
 *
 * @param number a decimal's scale; for a time or timestamp, its units in a millisecond; for an
 *     unsigned integer, 32 if it has that many bits
 */
record Meaning(Kind kind, int number) {
  enum Kind {
    /** Just what the physical type says. */
    PHYSICAL,
    /** Nulls of no known type. */
    UNKNOWN,
    UNSIGNED,
    DECIMAL,
    DATE,
    TIME,
    WALL_CLOCK,
    INSTANT,
    TEXT,
    UUID,
    INTERVAL,
    HALF_FLOAT
  }

  static Meaning of(SchemaElement element) {
    if (element.getType() == org.apache.parquet.format.Type.INT96) {
      return new Meaning(Kind.INSTANT, 0); // Spark, Hive and Impala store UTC.
    }
    LogicalType logical = element.getLogicalType();
    if (logical != null && logical.getSetField() != null) {
      return of(logical);
    }
    if (!element.isSetConverted_type()) {
      return new Meaning(Kind.PHYSICAL, 0);
    }
    return switch (element.getConverted_type()) {
      case UTF8, ENUM, JSON -> new Meaning(Kind.TEXT, 0);
      case UINT_8, UINT_16, UINT_32, UINT_64 ->
          new Meaning(Kind.UNSIGNED, element.getConverted_type() == ConvertedType.UINT_32 ? 32 : 0);
      case DECIMAL -> new Meaning(Kind.DECIMAL, element.getScale());
      case DATE -> new Meaning(Kind.DATE, 0);
      case INTERVAL -> new Meaning(Kind.INTERVAL, 0);
      case TIME_MILLIS -> new Meaning(Kind.TIME, 1);
      case TIME_MICROS -> new Meaning(Kind.TIME, 1000);
      case TIMESTAMP_MILLIS -> new Meaning(Kind.INSTANT, 1);
      case TIMESTAMP_MICROS -> new Meaning(Kind.INSTANT, 1000);
      default -> new Meaning(Kind.PHYSICAL, 0);
    };
  }

  private static Meaning of(LogicalType logical) {
    return switch (logical.getSetField()) {
      case STRING, ENUM, JSON -> new Meaning(Kind.TEXT, 0);
      case INTEGER ->
          new Meaning(
              logical.getINTEGER().isIsSigned() ? Kind.PHYSICAL : Kind.UNSIGNED,
              logical.getINTEGER().getBitWidth());
      case DECIMAL -> new Meaning(Kind.DECIMAL, logical.getDECIMAL().getScale());
      case DATE -> new Meaning(Kind.DATE, 0);
      case TIME -> new Meaning(Kind.TIME, unitsInMilli(logical.getTIME().getUnit()));
      case TIMESTAMP ->
          new Meaning(
              logical.getTIMESTAMP().isIsAdjustedToUTC() ? Kind.INSTANT : Kind.WALL_CLOCK,
              unitsInMilli(logical.getTIMESTAMP().getUnit()));
      case UUID -> new Meaning(Kind.UUID, 0);
      case UNKNOWN -> new Meaning(Kind.UNKNOWN, 0);
      case FLOAT16 -> new Meaning(Kind.HALF_FLOAT, 0);
      default -> new Meaning(Kind.PHYSICAL, 0);
    };
  }

  private static int unitsInMilli(TimeUnit unit) {
    return switch (unit.getSetField()) {
      case MILLIS -> 1;
      case MICROS -> 1000;
      case NANOS -> 1_000_000;
    };
  }
}
