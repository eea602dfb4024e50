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
record LogicalMapping(Kind kind, int number) {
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

  static LogicalMapping of(SchemaElement element) {
    if (element.getType() == org.apache.parquet.format.Type.INT96) {
      return new LogicalMapping(Kind.INSTANT, 0); // Spark, Hive and Impala store UTC.
    }
    LogicalType logical = element.getLogicalType();
    if (logical != null && logical.getSetField() != null) {
      return of(logical);
    }
    if (!element.isSetConverted_type()) {
      return new LogicalMapping(Kind.PHYSICAL, 0);
    }
    return switch (element.getConverted_type()) {
      case UTF8, ENUM, JSON -> new LogicalMapping(Kind.TEXT, 0);
      case UINT_8, UINT_16, UINT_32, UINT_64 ->
          new LogicalMapping(
              Kind.UNSIGNED, element.getConverted_type() == ConvertedType.UINT_32 ? 32 : 0);
      case DECIMAL -> new LogicalMapping(Kind.DECIMAL, element.getScale());
      case DATE -> new LogicalMapping(Kind.DATE, 0);
      case INTERVAL -> new LogicalMapping(Kind.INTERVAL, 0);
      case TIME_MILLIS -> new LogicalMapping(Kind.TIME, 1);
      case TIME_MICROS -> new LogicalMapping(Kind.TIME, 1000);
      case TIMESTAMP_MILLIS -> new LogicalMapping(Kind.INSTANT, 1);
      case TIMESTAMP_MICROS -> new LogicalMapping(Kind.INSTANT, 1000);
      default -> new LogicalMapping(Kind.PHYSICAL, 0);
    };
  }

  private static LogicalMapping of(LogicalType logical) {
    return switch (logical.getSetField()) {
      case STRING, ENUM, JSON -> new LogicalMapping(Kind.TEXT, 0);
      case INTEGER ->
          new LogicalMapping(
              logical.getINTEGER().isIsSigned() ? Kind.PHYSICAL : Kind.UNSIGNED,
              logical.getINTEGER().getBitWidth());
      case DECIMAL -> new LogicalMapping(Kind.DECIMAL, logical.getDECIMAL().getScale());
      case DATE -> new LogicalMapping(Kind.DATE, 0);
      case TIME -> new LogicalMapping(Kind.TIME, unitsInMilli(logical.getTIME().getUnit()));
      case TIMESTAMP ->
          new LogicalMapping(
              logical.getTIMESTAMP().isIsAdjustedToUTC() ? Kind.INSTANT : Kind.WALL_CLOCK,
              unitsInMilli(logical.getTIMESTAMP().getUnit()));
      case UUID -> new LogicalMapping(Kind.UUID, 0);
      case UNKNOWN -> new LogicalMapping(Kind.UNKNOWN, 0);
      case FLOAT16 -> new LogicalMapping(Kind.HALF_FLOAT, 0);
      default -> new LogicalMapping(Kind.PHYSICAL, 0);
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
