package dev.spar.jdbc;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.OffsetDateTime;
import java.util.Calendar;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import javax.sql.rowset.serial.SerialBlob;
import javax.sql.rowset.serial.SerialClob;
import org.apache.calcite.avatica.util.Cursor;
import org.jspecify.annotations.Nullable;

/**
 * Reads an outcome's blocks. {@code getObject} gives each value as it is; other getters convert.
 */
final class SparResultSet extends LabelledResultSet {
  /** Answers the getters that are not overridden here, which Avatica passes to an accessor. */
  private static final Cursor.Accessor REFUSING =
      (Cursor.Accessor)
          Proxy.newProxyInstance(
              SparResultSet.class.getClassLoader(),
              new Class<?>[] {Cursor.Accessor.class},
              (proxy, method, arguments) -> {
                throw Failures.unsupported(method.getName());
              });

  private final SparStatement owner;
  private final int outcome;
  private final List<Heading> headings;
  private Block block;
  private Vector[] columns;
  private int index = -1;
  private int rowsRead;
  private boolean wasNull;

  SparResultSet(SparStatement owner, int outcome, List<Heading> headings, Block first)
      throws SQLException {
    super(owner, Heading.signature(headings));
    this.owner = owner;
    this.outcome = outcome;
    this.headings = headings;
    block = first;
    columns = first.columns().toArray(new Vector[0]);
    accessorList = Collections.nCopies(headings.size(), REFUSING);
  }

  @Override
  public boolean next() throws SQLException {
    checkOpen();
    owner.checkNotCancelled();
    while (index + 1 >= block.rows() && !block.last()) {
      block = owner.fetch(outcome, getFetchSize());
      columns = block.columns().toArray(new Vector[0]);
      index = -1;
    }
    index = Math.min(index + 1, block.rows());
    boolean found = index < block.rows();
    rowsRead += found ? 1 : 0;
    return found;
  }

  @Override
  public void close() {
    if (!isClosed()) {
      block = Block.END;
      columns = new Vector[0];
      owner.finished(outcome);
      super.close();
    }
  }

  @Override
  public boolean isClosed() {
    return owner.currentResultSet() != this;
  }

  @Override
  public int getRow() throws SQLException {
    checkOpen();
    return index >= 0 && index < block.rows() ? rowsRead : 0;
  }

  @Override
  public boolean isBeforeFirst() throws SQLException {
    checkOpen();
    return rowsRead == 0 && block.rows() > 0;
  }

  @Override
  public boolean isFirst() throws SQLException {
    return getRow() == 1;
  }

  @Override
  public boolean isAfterLast() throws SQLException {
    return getRow() == 0 && rowsRead > 0;
  }

  @Override
  public boolean wasNull() {
    return wasNull;
  }

  private Vector at(int column) throws SQLException {
    if (index < 0 || index >= block.rows() || column < 1 || column > columns.length) {
      checkOpen();
      throw Failures.of(
          Failures.BAD_STATE,
          getRow() == 0
              ? "there is no current row"
              : "there is no column " + column + ": the result has " + columns.length);
    }
    Vector values = columns[column - 1];
    wasNull = values.kinds[index] == 0;
    return values;
  }

  private @Nullable Object value(int column) throws SQLException {
    return at(column).get(index);
  }

  private long whole(int column, long most) throws SQLException {
    Vector values = at(column);
    long word = values.word(index);
    if (values.kind(index).isInteger() && word <= most && word >= -most - 1) {
      return word;
    }
    Object value = values.get(index);
    if (value == null) {
      return 0;
    }
    long whole = Conversions.whole(value, most);
    // A cursor's types come from its first rows, and a caller who trusts them must not lose digits.
    if (headings.get(column - 1).kind().isInteger()
        && Conversions.decimal(value).compareTo(BigDecimal.valueOf(whole)) != 0) {
      throw Conversions.unfit(value, "an integer, as the first rows of its column were");
    }
    return whole;
  }

  /** Wall-clock microseconds; 0 for null. */
  private long micros(int column) throws SQLException {
    Vector values = at(column);
    if (values.kind(index).ofColumn().isTemporal()) {
      return values.wallClock(index);
    }
    Object value = values.get(index);
    return value == null ? 0 : WallClock.micros(Conversions.moment(value));
  }

  private long instant(long micros, @Nullable Calendar calendar) {
    return WallClock.instant(micros, (calendar == null ? localCalendar : calendar).getTimeZone());
  }

  @Override
  public boolean getBoolean(int column) throws SQLException {
    Object value = value(column);
    return value instanceof Boolean truth ? truth : value != null && Conversions.truth(value);
  }

  @Override
  public byte getByte(int column) throws SQLException {
    return (byte) whole(column, Byte.MAX_VALUE);
  }

  @Override
  public short getShort(int column) throws SQLException {
    return (short) whole(column, Short.MAX_VALUE);
  }

  @Override
  public int getInt(int column) throws SQLException {
    return (int) whole(column, Integer.MAX_VALUE);
  }

  @Override
  public long getLong(int column) throws SQLException {
    return whole(column, Long.MAX_VALUE);
  }

  @Override
  public float getFloat(int column) throws SQLException {
    return (float) getDouble(column);
  }

  @Override
  public double getDouble(int column) throws SQLException {
    Vector values = at(column);
    if (values.kind(index) == Kind.FLOAT) {
      return Double.longBitsToDouble(values.word(index));
    }
    Object value = values.get(index);
    return value == null ? 0 : Conversions.real(value);
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
    Object value = value(column);
    return value == null ? null : Conversions.decimal(value);
  }

  @Override
  public @Nullable String getString(int column) throws SQLException {
    Vector values = at(column);
    return values.kind(index) == Kind.STRING ? (String) values.object(index) : values.text(index);
  }

  @Override
  public @Nullable String getNString(int column) throws SQLException {
    return getString(column);
  }

  @Override
  public byte @Nullable [] getBytes(int column) throws SQLException {
    Object value = value(column);
    return value == null ? null : Conversions.bytes(value);
  }

  @Override
  public @Nullable InputStream getBinaryStream(int column) throws SQLException {
    byte[] bytes = getBytes(column);
    return bytes == null ? null : new ByteArrayInputStream(bytes);
  }

  @Override
  public @Nullable Blob getBlob(int column) throws SQLException {
    byte[] bytes = getBytes(column);
    return bytes == null ? null : new SerialBlob(bytes);
  }

  @Override
  public @Nullable Reader getCharacterStream(int column) throws SQLException {
    String text = getString(column);
    return text == null ? null : new StringReader(text);
  }

  @Override
  public @Nullable Clob getClob(int column) throws SQLException {
    String text = getString(column);
    return text == null ? null : new SerialClob(text.toCharArray());
  }

  @Override
  public @Nullable Date getDate(int column) throws SQLException {
    return getDate(column, null);
  }

  @Override
  public @Nullable Date getDate(int column, @Nullable Calendar calendar) throws SQLException {
    long micros = micros(column);
    return wasNull
        ? null
        : new Date(instant(micros - Math.floorMod(micros, WallClock.DAY), calendar));
  }

  @Override
  public @Nullable Time getTime(int column) throws SQLException {
    return getTime(column, null);
  }

  @Override
  public @Nullable Time getTime(int column, @Nullable Calendar calendar) throws SQLException {
    long micros = micros(column);
    return wasNull ? null : new Time(instant(Math.floorMod(micros, WallClock.DAY), calendar));
  }

  @Override
  public @Nullable Timestamp getTimestamp(int column) throws SQLException {
    return getTimestamp(column, null);
  }

  @Override
  public @Nullable Timestamp getTimestamp(int column, @Nullable Calendar calendar)
      throws SQLException {
    long micros = micros(column);
    Vector values = at(column);
    long millis =
        values.kind(index) == Kind.INSTANT
            ? Math.floorDiv(values.word(index), WallClock.MILLISECOND)
            : instant(micros, calendar);
    return wasNull ? null : WallClock.timestamp(millis, micros);
  }

  @Override
  public @Nullable Object getObject(int column) throws SQLException {
    Vector values = at(column);
    return switch (values.kind(index)) {
      case DATE -> getDate(column);
      case TIME -> getTime(column);
      case DATETIME, INSTANT -> getTimestamp(column);
      case BLOB -> getBytes(column);
      default -> values.get(index);
    };
  }

  @Override
  public @Nullable Object getObject(int column, Map<String, Class<?>> types) throws SQLException {
    return getObject(column);
  }

  @Override
  public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
    Object value = value(column);
    if (value == null) {
      return null;
    }
    Object converted =
        switch (type.getTypeName()) {
          case "java.lang.Boolean" -> getBoolean(column);
          case "java.lang.Byte" -> (Object) getByte(column);
          case "java.lang.Short" -> (Object) getShort(column);
          case "java.lang.Integer" -> (Object) getInt(column);
          case "java.lang.Long" -> (Object) getLong(column);
          case "java.lang.Float" -> (Object) getFloat(column);
          case "java.lang.Double" -> (Object) getDouble(column);
          case "java.lang.String" -> getString(column);
          case "java.math.BigDecimal" -> getBigDecimal(column);
          case "java.sql.Date" -> getDate(column);
          case "java.sql.Time" -> getTime(column);
          case "java.sql.Timestamp" -> getTimestamp(column);
          case "java.time.LocalDate" -> Conversions.moment(value).toLocalDate();
          case "java.time.LocalTime" -> Conversions.moment(value).toLocalTime();
          case "java.time.LocalDateTime" -> Conversions.moment(value);
          case "java.time.OffsetDateTime" -> withOffset(value);
          case "java.time.ZonedDateTime" -> withOffset(value).toZonedDateTime();
          case "java.time.Instant" -> withOffset(value).toInstant();
          case "byte[]" -> getBytes(column);
          default -> getObject(column);
        };
    if (!type.isInstance(converted)) {
      throw Conversions.unfit(value, type.getTypeName());
    }
    return type.cast(converted);
  }

  /** A datetime that is no instant is read on the caller's clock, as by {@code getTimestamp}. */
  private OffsetDateTime withOffset(Object value) throws SQLException {
    return value instanceof OffsetDateTime instant
        ? instant
        : Conversions.moment(value)
            .atZone(localCalendar.getTimeZone().toZoneId())
            .withLaterOffsetAtOverlap()
            .toOffsetDateTime();
  }
}
