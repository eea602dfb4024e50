package dev.spar.adapters.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.adapters.table.SpelledNumber;
import dev.spar.core.data.Column;
import dev.spar.core.data.DecimalColumn;
import dev.spar.core.data.Instants;
import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.data.ZoneClock;
import dev.spar.core.value.DatePattern;
import dev.spar.core.value.Formats;
import dev.spar.core.value.NullWords;
import dev.spar.core.value.Typing;
import dev.spar.core.value.Values;
import java.math.BigDecimal;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.Temporal;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads a column whose type the script has declared. */
final class DeclaredReader extends TextColumnReader {
  private static final int ANY_PADDING = Integer.MAX_VALUE;

  private final String name;
  private final Type type;
  private final @Nullable DatePattern pattern;
  private final boolean dropsMisfits;

  DeclaredReader(
      FieldRanges cells,
      TextDialect dialect,
      NullWords nullWords,
      Supplier<ZoneId> zone,
      TypeEvidence known,
      TextColumn column,
      boolean dropsMisfits) {
    super(cells, dialect, nullWords, zone, known);
    name = column.name();
    type = Objects.requireNonNull(column.type());
    pattern = column.pattern();
    this.dropsMisfits = dropsMisfits;
  }

  @Override
  int readRun(int row) {
    return switch (type) {
      case STRING -> readStrings(row);
      case INT ->
          tag(row, WordParsers.integers(cells, row, words(), Integer.MAX_VALUE, ANY_PADDING), type);
      case LONG ->
          tag(row, WordParsers.integers(cells, row, words(), Long.MAX_VALUE, ANY_PADDING), type);
      case FLOAT -> readFloats(row, true, true);
      case DECIMAL -> readDecimals(row);
      case DATE, TIME, DATETIME -> pattern == null ? readTemporals(row, type) : row;
      default -> row;
    };
  }

  @Override
  Column nulls(int count) {
    return type == Type.DECIMAL
        ? DecimalColumn.of((WordColumn) Column.nulls(Type.LONG, count), 0)
        : Column.nulls(type, count);
  }

  @Override
  public boolean isString(byte[] bytes, int start, int end) {
    return isOrdinary(bytes, start, end);
  }

  @Override
  boolean tryReadQuoted(int row, String text) {
    if (type == Type.STRING) {
      put(row, text);
    }
    return type == Type.STRING;
  }

  @Override
  void readValue(int row, String bare, boolean literal) {
    if (type == Type.STRING) {
      put(row, bare);
    } else if (bare.isEmpty()
        || nullWords.contains(bare)
        || (dialect.rules().tidies() && nullWords.meansMissing(bare))) {
      put(row, null);
    } else if (type.isNumber()) {
      readNumber(row, bare);
    } else {
      putFitting(row, bare, type.isTemporal() ? moment(row, bare) : truth(bare));
    }
  }

  private void readNumber(int row, String bare) {
    SpelledNumber number =
        Typing.fileNumber(bare) != null ? SpelledNumber.plain(bare) : dialect.amount(bare);
    char stated = dialect.rules().decimalMark();
    if (number == null
        || (stated != 0 && (stated == ',' ? number.byComma() : number.byPoint()) == null)) {
      putFitting(row, bare, null);
      return;
    }
    TypeEvidence shown = TypeEvidence.of(number, dialect);
    observe(row, shown);
    boolean isOneStyle = evidence.kind() == TypeEvidence.Kind.NUMBERS;
    boolean isOpen =
        isOneStyle
            ? evidence.hasAmbiguousMark()
            : shown.hasAmbiguousMark()
                || (stated == 0 && number.style() == SpelledNumber.Style.ONE_COMMA);
    if (number.hasTwoReadings() && isOpen) {
      rejectAmbiguousMark(row, bare);
    } else if (evidence.hasCurrencies() && !number.currency().isEmpty()) {
      reject(
          row,
          bare,
          "is in one of several currencies that " + name + " has",
          "Declare " + name + ":string.");
    } else {
      putFitting(row, bare, number(number.preferring(evidence.hasDecimalComma())));
    }
  }

  /** A value of null stands for one that does not fit. */
  private void putFitting(int row, String bare, @Nullable Object value) {
    if (value != null || dropsMisfits) {
      misfits.set(row, value == null);
      put(row, value);
    } else {
      reject(
          row,
          bare,
          "does not fit "
              + name
              + ":"
              + type.name().toLowerCase(Locale.ROOT)
              + (pattern == null ? "" : ":\"" + pattern + "\""),
          "Declare another type, or drop such rows with the option @d.");
    }
  }

  private @Nullable Boolean truth(String bare) {
    return switch (bare.toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      case "yes" -> dialect.rules().tidies() ? Boolean.TRUE : null;
      case "no" -> dialect.rules().tidies() ? Boolean.FALSE : null;
      default -> null;
    };
  }

  private @Nullable Object number(String bare) {
    String digits = bare.startsWith("+") && !bare.startsWith("+-") ? bare.substring(1) : bare;
    Number number = Typing.fileNumber(digits);
    if (number == null) {
      return null;
    } else if (type == Type.FLOAT) {
      return number.doubleValue();
    } else if (type == Type.DECIMAL) {
      return number instanceof Double near ? exact(digits, near) : Values.decimal(number);
    } else if (!(number instanceof Integer || number instanceof Long)) {
      return null;
    } else if (type == Type.LONG) {
      return number.longValue();
    }
    return number.intValue() == number.longValue() ? Integer.valueOf(number.intValue()) : null;
  }

  private static @Nullable BigDecimal exact(String digits, double near) {
    if (!Double.isFinite(near) || digits.length() > Typing.MOST_DIGITS) {
      return null;
    } else if (digits.endsWith("%")) {
      BigDecimal percent = exact(digits.substring(0, digits.length() - 1).trim(), near);
      return percent == null ? null : percent.movePointLeft(2);
    }
    boolean vanishes = near == 0 && digits.toLowerCase(Locale.ROOT).contains("e");
    return vanishes ? BigDecimal.ZERO : new BigDecimal(digits);
  }

  private @Nullable Object moment(int row, String bare) {
    if (pattern == null && type == Type.TIME) {
      return Formats.recognise(bare) instanceof LocalTime time ? time : null;
    } else if (pattern != null) {
      Temporal read = pattern.read(bare, true, zone.get());
      return read == null || type == Type.DATETIME
          ? read
          : Temporals.of(type, Temporals.micros(read));
    }
    byte[] trimmed = bare.getBytes(UTF_8);
    int ways = spelled.read(trimmed, 0, trimmed.length) & evidence.possibleWays();
    Object configured = Typing.fileTemporal(bare);
    long micros;
    if (configured != null && !(configured instanceof LocalTime)) {
      // A configured 1/2/2020 rules out the other order for the rest of the column.
      if (ways != 0 && !Formats.areDefault() && Integer.bitCount(ways) == 1) {
        observe(row, TypeEvidence.ofDate(ways, true));
      }
      micros = Temporals.micros(configured);
    } else if (ways == 0) {
      return null;
    } else {
      observe(row, TypeEvidence.ofDate(ways, false));
      micros = spelled.word(ways);
      if (spelled.type() == Type.INSTANT) {
        if (type == Type.DATETIME) {
          return Instants.of(micros, zone.get());
        }
        micros = ZoneClock.of(zone.get()).wallClock(micros);
      }
    }
    boolean losesTime = type == Type.DATE && micros % Temporals.DAY != 0;
    return losesTime ? null : Temporals.of(type, micros);
  }
}
