package dev.spar.adapters.excel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Texts;
import dev.spar.core.value.Typing;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Puts values into the cells of one sheet, as text wherever a number would not hold them. */
abstract class SheetWriter {
  private static final int LONGEST_TEXT = 32_767;
  private static final int LONGEST_SHEET_NAME = 31;
  private static final Pattern NOT_IN_A_SHEET_NAME =
      Pattern.compile("[\\[\\]:*?/\\\\\\p{Cntrl}]|[\\p{Cs}\\uFFFE\\uFFFF]|^'|'$");

  private static final int MOST_DIGITS = 15;
  private static final long TOO_MANY_DIGITS = 1_000_000_000_000_000L;

  private final int mostRows;
  private final int mostColumns;
  private final boolean from1904;

  SheetWriter(int mostRows, int mostColumns, boolean from1904) {
    this.mostRows = mostRows;
    this.mostColumns = mostColumns;
    this.from1904 = from1904;
  }

  /** The name for a sheet that is to be added after {@code existing} others. */
  static String newName(@Nullable Object sheet, int existing) {
    if (sheet == null || (sheet instanceof Number number && number.longValue() == existing + 1L)) {
      return "Sheet" + (existing + 1);
    }
    if (!(sheet instanceof String name)) {
      throw SplException.badArgument("there is no sheet " + Texts.of(sheet))
          .hint("To add a sheet, give its name as a string.");
    }
    if (name.isEmpty()
        || name.length() > LONGEST_SHEET_NAME
        || NOT_IN_A_SHEET_NAME.matcher(name).find()) {
      throw SplException.badArgument("\"" + name + "\" cannot name a sheet")
          .hint("Excel allows 1 to 31 characters, and none of [ ] : * ? / \\.");
    }
    return name;
  }

  final void put(int row, int column, @Nullable Object value, ColumnFormat format) {
    requireRoom(row, column);
    if (value == null) {
      putBlank(row, column);
    } else if (value instanceof Rec reference && reference.shape().hasKey()) {
      put(row, column, reference.key(), format);
    } else if (value instanceof Boolean truth) {
      putBoolean(row, column, truth);
    } else {
      double number = numberFor(value);
      if (Double.isFinite(number)) {
        putNumber(
            row,
            column,
            number,
            value instanceof Number ? format.styleOf(number) : NumberStyle.ofValue(value));
      } else {
        // The bare word NaN would read back as null.
        boolean isNaN = value instanceof Double real && real.isNaN();
        putText(
            row,
            column,
            isNaN ? Typing.SIGNED_NAN : textFor(value, row, column),
            format.indented());
      }
    }
  }

  final void requireRoom(int row, int column) {
    if (row >= mostRows || column >= mostColumns) {
      throw new SplException(
              ErrorCode.LIMIT,
              "a sheet of this format holds at most %s rows and %s columns"
                  .formatted(mostRows, mostColumns))
          .hint(
              mostRows < CellName.MOST_ROWS ? "An .xlsx file holds more." : "Use several sheets.");
    }
  }

  /** NaN for a value that must be text. */
  final double numberFor(Object value) {
    if (value instanceof Number number) {
      double size = number.doubleValue();
      boolean tooLong =
          value instanceof BigDecimal exact
              && exact.signum() != 0
              && (Math.abs(size) < Double.MIN_NORMAL
                  || (exact.precision() > MOST_DIGITS
                      && exact.stripTrailingZeros().precision() > MOST_DIGITS));
      return tooLong || (!(value instanceof Double) && Math.abs(size) >= TOO_MANY_DIGITS)
          ? Double.NaN
          : size;
    } else if (!Type.of(value).isTemporal() || isInRepeatedHour(value)) {
      return Double.NaN;
    }
    // After 2079, a number of days is too coarse for some microseconds.
    double days = NumberStyle.days(value, from1904);
    boolean exact = NumberStyle.ofValue(value).word(days, from1904) == Temporals.micros(value);
    return exact ? days : Double.NaN;
  }

  /** A cell has no zone, and its time stands for the first of two instants that show alike. */
  private static boolean isInRepeatedHour(Object value) {
    return value instanceof ZonedDateTime instant
        && !instant.equals(instant.withEarlierOffsetAtOverlap());
  }

  /** Dates are spelled in full, whatever the job's formats leave out. */
  static String spelling(Object value) {
    if (value instanceof ZonedDateTime instant) {
      return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(instant).replace('T', ' ');
    } else if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
    }
    return value instanceof LocalDate
        ? value.toString()
        : Texts.exact(value instanceof Rec record ? Seq.of(record.values()) : value);
  }

  private static String textFor(Object value, int row, int column) {
    String text = spelling(value);
    if (value instanceof byte[] blob
        ? !Arrays.equals(blob, text.getBytes(UTF_8))
        : hasHalfACharacter(text)) {
      throw new SplException(
              ErrorCode.BAD_DATA,
              "the value for the sheet's cell " + new CellName(row, column) + " is not valid text")
          .hint("A blob can be written as base64(x).");
    } else if (text.length() > LONGEST_TEXT) {
      throw new SplException(
          ErrorCode.LIMIT,
          "the text for the sheet's cell %s has %s characters, but Excel allows %s"
              .formatted(new CellName(row, column), text.length(), LONGEST_TEXT));
    }
    return text;
  }

  private static boolean hasHalfACharacter(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return !UTF_8.newEncoder().canEncode(text);
      }
    }
    return false;
  }

  abstract void setWidth(int column, int characters);

  /** Makes the first row, which is yet to be put, bold and ruled, and keeps it in view. */
  abstract void setHeader(List<ColumnFormat> columns);

  abstract void putBlank(int row, int column);

  abstract void putBoolean(int row, int column, boolean truth);

  abstract void putNumber(int row, int column, double number, NumberStyle style);

  abstract void putText(int row, int column, String text, boolean indented);
}
