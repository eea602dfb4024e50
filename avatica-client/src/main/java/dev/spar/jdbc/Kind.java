package dev.spar.jdbc;

import java.math.BigDecimal;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.Time;
import java.sql.Timestamp;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.ColumnMetaData.Rep;

/** The type of a value, or of a column. Those up to {@link #SCALED} are held in a word. */
public enum Kind {
  NULL(JDBCType.VARCHAR, Rep.STRING, String.class, 0),
  BOOLEAN(JDBCType.BOOLEAN, Rep.BOOLEAN, Boolean.class, 1),
  INT(JDBCType.INTEGER, Rep.INTEGER, Integer.class, 10),
  LONG(JDBCType.BIGINT, Rep.LONG, Long.class, 19),
  FLOAT(JDBCType.DOUBLE, Rep.DOUBLE, Double.class, 17),
  DATE(JDBCType.DATE, Rep.INTEGER, Date.class, 0),
  TIME(JDBCType.TIME, Rep.INTEGER, Time.class, 6),
  DATETIME(JDBCType.TIMESTAMP, Rep.LONG, Timestamp.class, 6),
  /** A datetime that is a point in time, with the offset of the job's zone. */
  INSTANT(JDBCType.TIMESTAMP, Rep.LONG, Timestamp.class, 6),
  /** A decimal whose digits fit a word, with its scale. */
  SCALED(JDBCType.DECIMAL, Rep.NUMBER, BigDecimal.class, 0),
  DECIMAL(JDBCType.DECIMAL, Rep.NUMBER, BigDecimal.class, 0),
  STRING(JDBCType.VARCHAR, Rep.STRING, String.class, 0),
  BLOB(JDBCType.VARBINARY, Rep.BYTE_STRING, byte[].class, 0),
  /** A column of unlike values; as a value, one that has no text, with the reason in its place. */
  OTHER(JDBCType.JAVA_OBJECT, Rep.OBJECT, Object.class, 0);

  private static final Kind[] ALL = values();

  private final ColumnMetaData.AvaticaType type;
  private final Class<?> javaClass;
  private final int precision;

  Kind(JDBCType sqlType, Rep rep, Class<?> javaClass, int precision) {
    this.type = ColumnMetaData.scalar(sqlType.getVendorTypeNumber(), sqlType.getName(), rep);
    this.javaClass = javaClass;
    this.precision = precision;
  }

  static Kind of(int ordinal) {
    return ALL[ordinal];
  }

  /** The kind of a column of such values. It does not tell how they are held. */
  public Kind ofColumn() {
    return this == INSTANT ? DATETIME : this == SCALED ? DECIMAL : this;
  }

  /** The kind of a column that holds the values of two. */
  public Kind with(Kind other) {
    if (this == other || this == NULL || other == NULL) {
      return this == NULL ? other : this;
    } else if (isNumber() && other.isNumber()) {
      return compareTo(other) > 0 ? this : other;
    }
    return isTemporal() && other.isTemporal() ? DATETIME : OTHER;
  }

  public boolean isWord() {
    return ordinal() <= SCALED.ordinal();
  }

  boolean isInteger() {
    return this == INT || this == LONG;
  }

  boolean isNumber() {
    return isInteger() || this == FLOAT || this == DECIMAL;
  }

  boolean isTemporal() {
    return this == DATE || this == TIME || this == DATETIME;
  }

  public ColumnMetaData.AvaticaType type() {
    return type;
  }

  Class<?> javaClass() {
    return javaClass;
  }

  /** Digits; of a time, those after the second. */
  int precision() {
    return precision;
  }

  /** The characters that a tool should leave room for. */
  int width() {
    return switch (this) {
      case BOOLEAN -> 5;
      case INT, DATE -> 12;
      case TIME -> 15;
      case LONG, FLOAT -> 24;
      case DATETIME -> 26;
      default -> 40;
    };
  }
}
