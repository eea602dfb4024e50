package dev.spar.rel.physical;

import static dev.spar.rel.physical.Exprs.choice;
import static dev.spar.rel.physical.Exprs.constant;
import static dev.spar.rel.physical.Exprs.negated;
import static dev.spar.rel.physical.Exprs.operation;

import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Choice;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Operation;
import dev.spar.core.expr.Operation.Kind;
import dev.spar.rel.algebra.SqlTypes;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * SQL's functions of dates, times and intervals. Calcite's own would lose microseconds and zones.
 */
final class DateTranslator {
  private static final Map<String, Long> MICROS =
      Map.of(
          "microsecond",
          1L,
          "millisecond",
          Temporals.MILLISECOND,
          "second",
          Temporals.SECOND,
          "minute",
          60 * Temporals.SECOND,
          "hour",
          3600 * Temporals.SECOND,
          "day",
          Temporals.DAY,
          "week",
          7 * Temporals.DAY);
  private static final Map<String, Integer> MONTHS = Map.of("month", 1, "quarter", 3, "year", 12);

  private final RexTranslator translator;
  private final Environment environment;

  DateTranslator(RexTranslator translator, Environment environment) {
    this.translator = translator;
    this.environment = environment;
  }

  /** Null if it is none of them. */
  @Nullable Expr call(RexCall call) {
    List<RexNode> operands = call.getOperands();
    String name = call.getOperator().getName();
    return switch (name) {
      case "NOW", "CURRENT_TIMESTAMP" -> now(operands, environment.now);
      case "LOCALTIMESTAMP" -> now(operands, environment.now.toLocalDateTime());
      case "CURRENT_TIME", "LOCALTIME" -> now(operands, environment.now.toLocalTime());
      case "TODAY", "CURRENT_DATE" -> constant(environment.now.toLocalDate());
      case "+", "-", "*", "/", "/INT" -> operands.size() == 2 ? arithmetic(call) : null;
      case "EXTRACT" ->
          SqlTypeUtil.isInterval(operands.get(1).getType())
              ? null
              : part(unit(operands.get(0)), operands.get(1), true);
      case "DATE_PART" -> part(unit(operands.get(0)), operands.get(1), false);
      case "DATE_TRUNC" -> environment.library("datetrunc", value(call, 1), value(call, 0));
      case "EPOCH" -> part("epoch", operands.get(0), false);
      case "FLOOR", "CEIL" ->
          operands.size() == 2 && SqlTypeUtil.isDatetime(call.getType()) ? rounded(call) : null;
      case "LAST_DAY" -> environment.library("pdate@me", value(call, 0));
      case "$WHOLE_UNITS" -> wholeUnits(unit(operands.get(0)), value(call, 1), value(call, 2));
      case "DATE_DIFF" -> boundaries(unit(operands.get(0)), value(call, 1), value(call, 2));
      case "MAKE_DATE" -> own("makeDate", value(call, 0), value(call, 1), value(call, 2));
      case "TIMEZONE" ->
          choice(
              List.of(
                  new Choice.Branch(
                      own("isInstant", value(call, 1)),
                      environment.library("wallclock", value(call, 1), value(call, 0)))),
              environment.library("instant", value(call, 1), value(call, 0)));
      case "STRFTIME", "TO_CHAR" ->
          SqlScalars.call(
              SqlDateFormats.class,
              "formatDate",
              List.of(name.equals("TO_CHAR")),
              value(call, 0),
              value(call, 1));
      case "DAYNAME", "MONTHNAME" ->
          SqlScalars.call(
              SqlDateFormats.class,
              "formatDate",
              List.of(false),
              value(call, 0),
              constant(name.equals("DAYNAME") ? "%A" : "%B"));
      case "STRPTIME", "TRY_STRPTIME" -> parsed(call, false, name.startsWith("TRY"));
      case "TO_DATE" -> environment.library("date", parsed(call, true, false));
      case "TO_TIMESTAMP" ->
          operands.size() == 1 ? own("ofEpoch", value(call, 0)) : parsed(call, true, false);
      case "GENERATE_SERIES" ->
          SqlTypeUtil.isDatetime(operands.get(0).getType())
              ? SqlScalars.call(
                  SqlDates.class,
                  "dateSeries",
                  List.of(unitOf(operands.get(2).getType())),
                  value(call, 0),
                  value(call, 1),
                  value(call, 2))
              : null;
      default -> null;
    };
  }

  private Expr value(RexCall call, int operand) {
    return translator.value(call.getOperands().get(operand));
  }

  private static Expr own(String name, Expr... operands) {
    return SqlScalars.call(SqlDates.class, name, List.of(), operands);
  }

  private static Expr span(boolean onClock, Expr from, Expr to) {
    return SqlScalars.call(SqlDates.class, "span", List.of(onClock), from, to);
  }

  private Expr parsed(RexCall call, boolean templated, boolean tries) {
    return SqlScalars.call(
        SqlDateFormats.class,
        "parseDate",
        List.of(templated, tries),
        value(call, 0),
        value(call, 1));
  }

  private Expr now(List<RexNode> precision, Object now) {
    int digits =
        precision.isEmpty() ? SqlTypes.SECOND_DIGITS : RexLiteral.intValue(precision.get(0));
    return constant(
        SqlCasts.toTemporal(
            now instanceof LocalTime ? Type.TIME : Type.DATETIME,
            digits,
            false,
            now,
            environment.context));
  }

  /** In the singular and in lower case. */
  private String unit(RexNode node) {
    Object name =
        node instanceof RexLiteral flag && flag.getTypeName() == SqlTypeName.SYMBOL
            ? flag.getValue()
            : translator.constantOf(node, "the unit of time");
    return String.valueOf(name).toLowerCase(Locale.ROOT).replaceAll("^sql_tsi_|s$", "");
  }

  /** Days are those of the wall clock, and shorter units pass whatever it shows. */
  private static ChronoUnit unitOf(RelDataType interval) {
    return SqlTypes.isMonths(interval)
        ? ChronoUnit.MONTHS
        : interval.getSqlTypeName().getEndUnit() == TimeUnit.DAY
            ? ChronoUnit.DAYS
            : ChronoUnit.MICROS;
  }

  private @Nullable Expr arithmetic(RexCall call) {
    String symbol = call.getOperator().getName();
    int first = SqlTypeUtil.isDatetime(call.getOperands().get(0).getType()) ? 0 : 1;
    RelDataType other = call.getOperands().get(1 - first).getType();
    if (!SqlTypeUtil.isDatetime(call.getOperands().get(first).getType())) {
      if (!SqlTypeUtil.isInterval(call.getType())) {
        return null;
      }
      Kind kind =
          switch (symbol) {
            case "+" -> Kind.ADD;
            case "-" -> Kind.SUBTRACT;
            case "*" -> Kind.MULTIPLY;
            default -> Kind.DIVIDE;
          };
      return translator.unlessNull(
          call.getOperands(),
          SqlScalars.call(
              SqlCasts.class,
              "toLong",
              List.of(),
              operation(kind, value(call, 0), value(call, 1))));
    }
    Expr start = value(call, first);
    if (SqlTypeUtil.isDatetime(other)) {
      return !SqlTypeUtil.isInterval(call.getType())
          ? environment.library("interval", value(call, 1), start)
          : SqlTypes.isMonths(call.getType())
              ? own("wholeMonths", value(call, 1), start)
              : span(false, value(call, 1), start);
    }
    Expr amount =
        translator.folded(symbol.equals("-") ? negated(value(call, 1)) : value(call, 1 - first));
    return !SqlTypeUtil.isInterval(other)
        ? environment.library("elapse", start, amount)
        : unitOf(other) == ChronoUnit.MONTHS
            ? environment.library("elapse@me", start, amount)
            : own(
                unitOf(other) == ChronoUnit.DAYS || SqlTypeUtil.isDate(call.getType())
                    ? "plusDays"
                    : "plusTime",
                start,
                amount);
  }

  /**
   * @param asJdbc whether Sunday is day 1, as for {@code dayofweek}, rather than 0
   */
  private Expr part(String unit, RexNode operand, boolean asJdbc) {
    Expr time = translator.value(operand);
    if (SqlTypeUtil.isInterval(operand.getType())) {
      if (!unit.equals("epoch") || SqlTypes.isMonths(operand.getType())) {
        throw unsupported(unit + " of this interval");
      }
      return operation(Kind.DIVIDE, time, constant(Temporals.SECOND));
    }
    Expr part =
        switch (unit) {
          case "year", "month", "day", "hour", "minute", "second", "isoyear" ->
              environment.library(unit, time);
          case "week" -> environment.library("isoweek", time);
          case "epoch" -> own("epoch", time);
          case "quarter" -> ordinal(environment.library("month", time), 3);
          case "decade" ->
              operation(Kind.QUOTIENT, environment.library("year", time), constant(10));
          case "century" -> ordinal(environment.library("year", time), 100);
          case "millennium" -> ordinal(environment.library("year", time), 1000);
          case "dow", "dayofweek" -> plus(environment.library("day@w", time), asJdbc ? 0 : -1);
          case "isodow" ->
              plus(
                  operation(
                      Kind.REMAINDER, plus(environment.library("day@w", time), 5), constant(7)),
                  1);
          case "doy", "dayofyear" ->
              plus(environment.library("interval", environment.library("pdate@y", time), time), 1);
          case "millisecond", "microsecond" ->
              operation(
                  Kind.ADD,
                  environment.library(unit, time),
                  operation(
                      Kind.MULTIPLY,
                      environment.library("second", time),
                      constant((int) (Temporals.SECOND / microsOf(unit)))));
          default -> throw unsupported(unit);
        };
    return part instanceof Operation ? translator.unlessNull(List.of(operand), part) : part;
  }

  private static Expr plus(Expr number, int more) {
    return operation(Kind.ADD, number, constant(more));
  }

  /** Which stretch of this length a number lies in, where both count from 1. */
  private static Expr ordinal(Expr number, int length) {
    return operation(Kind.QUOTIENT, plus(number, length - 1), constant(length));
  }

  private Expr truncated(String unit, Expr time) {
    return environment.library("datetrunc", time, constant(unit));
  }

  private Expr rounded(RexCall call) {
    String unit = unit(call.getOperands().get(1));
    Expr time = value(call, 0);
    // The standard's weeks begin on Sundays.
    Expr floor =
        unit.equals("week")
            ? own(
                "plusDays",
                truncated(unit, own("plusDays", time, constant(Temporals.DAY))),
                constant(-Temporals.DAY))
            : truncated(unit, time);
    if (call.isA(SqlKind.FLOOR)) {
      return floor;
    }
    Expr next =
        MONTHS.containsKey(unit)
            ? environment.library("elapse@me", floor, constant(MONTHS.get(unit)))
            : own(
                microsOf(unit) >= Temporals.DAY ? "plusDays" : "plusTime",
                floor,
                constant(microsOf(unit)));
    return choice(List.of(new Choice.Branch(Exprs.equality(true, floor, time), floor)), next);
  }

  private static Expr wholeUnits(String unit, Expr from, Expr to) {
    return MONTHS.containsKey(unit)
        ? operation(Kind.QUOTIENT, own("wholeMonths", from, to), constant(MONTHS.get(unit)))
        : operation(
            Kind.QUOTIENT,
            span(microsOf(unit) >= Temporals.DAY, from, to),
            constant(microsOf(unit)));
  }

  /** How many times a new unit begins between two times. As in DuckDB, a week is any seven days. */
  private Expr boundaries(String unit, Expr from, Expr to) {
    return switch (unit) {
      case "year", "quarter", "month", "week" ->
          environment.library("interval@" + unit.charAt(0), from, to);
      case "day" -> environment.library("interval", from, to);
      default -> wholeUnits(unit, truncated(unit, from), truncated(unit, to));
    };
  }

  private static long microsOf(String unit) {
    Long micros = MICROS.get(unit);
    if (micros == null) {
      throw unsupported(unit);
    }
    return micros;
  }

  private static SplException unsupported(String unit) {
    return new SplException(ErrorCode.UNSUPPORTED, "the unit " + unit + " is not supported here");
  }
}
