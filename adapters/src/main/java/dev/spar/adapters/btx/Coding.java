package dev.spar.adapters.btx;

import dev.spar.core.data.Temporals;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;

/** The first bytes of values. Where a range of bytes means one coding, this is its lowest. */
final class Coding {
  static final int NULL = 0x00;
  static final int TRUE = 0x01;
  static final int FALSE = 0x02;
  static final int LONG_ZERO = 0x03;
  static final int FLOAT_ZERO = 0x04;
  static final int DECIMAL_ZERO = 0x05;
  static final int INT_16 = 0x10;
  static final int INT_32 = 0x11;
  static final int LONG_16 = 0x12;
  static final int LONG_32 = 0x13;
  static final int LONG_64 = 0x14;
  static final int FLOAT_16 = 0x15;
  static final int FLOAT_32 = 0x16;
  static final int FLOAT_64 = 0x17;
  static final int DECIMAL = 0x20;
  static final int STRING = 0x21;
  static final int SEQUENCE = 0x22;
  static final int TABLE = 0x23;
  static final int BLOB = 0x24;
  static final int RECORD = 0x27;
  static final int DATE_16 = 0x30;
  static final int DATE_BEFORE_2000 = 0x31;
  static final int TIME_16 = 0x32;
  static final int TIME_17 = 0x33;
  static final int DATETIME_32 = 0x34;
  static final int DATETIME_BEFORE_1970 = 0x35;
  static final int DATETIME_64 = 0x36;
  static final int TIME_32 = 0x37;
  static final int DATE_24 = 0x38;
  static final int DATE_64 = 0x39;
  static final int SERIAL_KEY = 0x40;
  static final int INT_4 = 0x80;
  static final int INT_12 = 0x90;
  static final int HEX_DIGIT = 0xA0;
  static final int DIGITS = 0xB0;
  static final int SHORT_STRING = 0xC0;

  /** The wall-clock time from which dates are counted. */
  static final long YEAR_2000 = 10_957 * Temporals.DAY;

  /** How deep sequences and records may lie in one another. */
  static final int DEEPEST = 500;

  private Coding() {}

  /** The bit that says of a field that its datetimes are instants. Fields 32 apart share one. */
  static int instantBit(int field) {
    return 1 << (field % Integer.SIZE);
  }

  /** Whether an instant has a coding of four bytes. */
  static boolean isShortDatetime(long micros) {
    return micros % Temporals.SECOND == 0 && Math.abs(micros / Temporals.SECOND) < 1L << 32;
  }

  /** The float that a short coding stands for. */
  static double scaled(int scale, long mantissa) {
    return switch (scale) {
      case 0 -> (double) mantissa;
      case 1 -> mantissa / 100.0;
      case 2 -> mantissa / 10000.0;
      default -> mantissa * 100.0;
    };
  }

  static SplException tooDeep() {
    return new SplException(
        ErrorCode.TOO_DEEP, "a value in a .btx file is nested more than " + DEEPEST + " deep");
  }
}
