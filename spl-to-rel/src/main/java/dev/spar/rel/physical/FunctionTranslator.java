package dev.spar.rel.physical;

import static dev.spar.rel.physical.Exprs.choice;
import static dev.spar.rel.physical.Exprs.constant;
import static dev.spar.rel.physical.Exprs.negated;

import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Choice;
import dev.spar.core.expr.Coalesce;
import dev.spar.core.expr.Comparison;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Operation;
import dev.spar.rel.algebra.SqlTypes;
import dev.spar.rel.sql.LibraryFunction;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.fun.SqlTrimFunction;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** SQL's casts and scalar functions as calls of SPL's, wherever one means the same. */
final class FunctionTranslator {
  /** SPL's name for each function that differs in nothing else. */
  private static final Map<String, String> SAME =
      Map.ofEntries(
          Map.entry("CHAR_LENGTH", "len"),
          Map.entry("LOG10", "lg"),
          Map.entry("POW", "power"),
          Map.entry("CONCAT", "concat"));

  private static final Set<String> SAME_NAME =
      Set.of("UPPER LOWER ABS SIGN POWER EXP LN PI SIN COS TAN ASIN ACOS ATAN".split(" "));

  private final RexTranslator translator;
  private final Environment environment;

  FunctionTranslator(RexTranslator translator, Environment environment) {
    this.translator = translator;
    this.environment = environment;
  }

  /** Null if only Calcite has the function. */
  @Nullable Expr call(RexCall call) {
    String name = call.getOperator().getName();
    List<RexNode> operands = call.getOperands();
    if (call.getOperator() instanceof LibraryFunction function) {
      return environment.library(function.inLibrary(), values(call));
    } else if (SAME.containsKey(name) || SAME_NAME.contains(name)) {
      return environment.library(
          SAME.getOrDefault(name, name.toLowerCase(Locale.ROOT)), values(call));
    } else if (operands.isEmpty()) {
      return null;
    }
    RelDataType first = operands.get(0).getType();
    boolean text = SqlTypeUtil.isCharacter(first) || first.getSqlTypeName() == SqlTypeName.ANY;
    return switch (name) {
      case "CAST", "SAFE_CAST", "TRY_CAST" ->
          operands.size() == 1 ? cast(operands.get(0), call.getType(), !name.equals("CAST")) : null;
      case "+" -> call.isA(SqlKind.OTHER) ? own("addTexts", values(call)) : null;
      case "||" ->
          text
              ? translator.unlessNull(operands, environment.library("concat", values(call)))
              : null;
      case "SUBSTRING" ->
          text && isAtLeast(call, 1, 1) && isAtLeast(call, 2, 0)
              ? environment.library("mid", values(call))
              : null;
      case "LEFT", "RIGHT" ->
          text && isAtLeast(call, 1, 0)
              ? environment.library(name.toLowerCase(Locale.ROOT), values(call))
              : null;
      case "TRIM" -> {
        SqlTrimFunction.Flag ends =
            Objects.requireNonNull(
                ((RexLiteral) operands.get(0)).getValueAs(SqlTrimFunction.Flag.class));
        yield SqlScalars.call(
            SqlScalars.class,
            "strip",
            List.of(ends.getLeft() > 0, ends.getRight() > 0),
            translator.value(operands.get(1)),
            translator.value(operands.get(2)));
      }
      case "REPLACE" ->
          isFilled(operands.get(1)) ? environment.library("replace", values(call)) : null;
      case "POSITION" ->
          operands.size() == 2 && isFilled(operands.get(0))
              ? position(operands.get(1), operands.get(0))
              : null;
      case "STARTS_WITH", "ENDS_WITH" ->
          isFilled(operands.get(1))
              ? translator.unlessNull(
                  operands,
                  Exprs.equality(
                      false,
                      environment.library(name.startsWith("S") ? "pos@h" : "pos@hz", values(call)),
                      constant(null)))
              : null;
      case "REGEXP_REPLACE" -> regexpReplace(call);
      case "ROUND" -> round(call);
      case "FLOOR", "CEIL" ->
          operands.size() > 1
              ? null
              : SqlTypeUtil.isIntType(first)
                  ? SqlScalars.call(
                      SqlCasts.class, "whole", List.of(name.equals("CEIL")), values(call))
                  : environment.library(name.toLowerCase(Locale.ROOT), values(call));
      case "$LONG" -> convert("toLong", values(call));
      case "$ITEMS" -> translator.value(operands.get(0));
      case "GENERATE_SERIES" -> own("series", values(call));
      case "ARRAY" ->
          CalciteFunction.isPlainArray(call.getType()) ? own("array", values(call)) : null;
      case "CARDINALITY" -> holdsItems(first) ? own("cardinality", values(call)) : null;
      case "ITEM" ->
          holdsItems(first)
              ? SqlScalars.call(
                  "item",
                  values(call)[0] + "[" + values(call)[1] + "]",
                  List.of(),
                  List.of(values(call)))
              : null;
      default -> null;
    };
  }

  private static boolean holdsItems(RelDataType type) {
    return type.getSqlTypeName() == SqlTypeName.ANY || CalciteFunction.isPlainArray(type);
  }

  private Expr[] values(RexCall call) {
    return call.getOperands().stream().map(translator::value).toArray(Expr[]::new);
  }

  private static Expr own(String name, Expr... operands) {
    return SqlScalars.call(SqlScalars.class, name, List.of(), operands);
  }

  private static Expr convert(String name, Expr... operands) {
    return SqlScalars.call(SqlCasts.class, name, List.of(), operands);
  }

  /** Whether an operand is absent, or a constant from which SPL's function counts as SQL's does. */
  private boolean isAtLeast(RexCall call, int operand, int least) {
    return operand >= call.operandCount()
        || (translator.value(call.getOperands().get(operand)) instanceof Constant fixed
            && fixed.value() instanceof Number number
            && number.longValue() >= least);
  }

  private boolean isFilled(RexNode text) {
    return translator.value(text) instanceof Constant fixed
        && fixed.value() instanceof String part
        && !part.isEmpty();
  }

  private Expr position(RexNode text, RexNode part) {
    Expr found = environment.library("pos", translator.value(text), translator.value(part));
    return translator.unlessNull(
        List.of(text), new Coalesce(found.location(), List.of(found, constant(0)), false));
  }

  /** With flags it replaces only the first match unless one is g, as in PostgreSQL. */
  private Expr regexpReplace(RexCall call) {
    String flags =
        call.operandCount() == 3
            ? "g"
            : String.valueOf(
                translator.constantOf(call.getOperands().get(3), "the flags of regexp_replace"));
    if (!flags.matches("[gi]*")) {
      throw SplException.badArgument("the flags of regexp_replace are g and i");
    }
    return environment.library(
        "regexreplace@" + (flags.contains("g") ? "" : "1") + (flags.contains("i") ? "c" : ""),
        Arrays.copyOf(values(call), 3));
  }

  /** In SQL a half goes away from zero. In SPL it does so only for a decimal, and else goes up. */
  private Expr round(RexCall call) {
    Expr[] values = values(call);
    Expr up = environment.library("round", values);
    if (SqlTypeUtil.isDecimal(call.getType())) {
      return up;
    }
    Expr isNegative = Exprs.comparison(Comparison.Kind.LESS, values[0], constant(0));
    values[0] = negated(values[0]);
    // Subtracting from zero never gives a negative zero.
    Expr down =
        Exprs.operation(Operation.Kind.SUBTRACT, constant(0), environment.library("round", values));
    return translator.unlessNull(
        call.getOperands(), choice(List.of(new Choice.Branch(isNegative, down)), up));
  }

  private static boolean isRounded(RexNode node) {
    return node instanceof RexCall call
        && call.getOperator().equals(SqlStdOperatorTable.ROUND)
        && call.operandCount() == 1;
  }

  private @Nullable Expr cast(RexNode operand, RelDataType target, boolean tries) {
    RelDataType source = operand.getType();
    if (SqlTypeUtil.equalSansNullability(environment.rex.getTypeFactory(), source, target)
        || source.getSqlTypeName() == SqlTypeName.NULL
        || target.getSqlTypeName() == SqlTypeName.ANY
        || (SqlTypeUtil.isInterval(source) && SqlTypeUtil.isInterval(target))) {
      return translator.value(operand);
    } else if (!SqlTypes.isPlain(source)
        || !SqlTypes.isPlain(target)
        || SqlTypeUtil.isBinary(source)) {
      return null;
    }
    Expr value = translator.value(operand);
    Type type = SqlTypes.ofValues(target);
    boolean isText = SqlTypeUtil.isCharacter(source);
    boolean isAny = source.getSqlTypeName() == SqlTypeName.ANY;
    if (type.isTemporal() && (isText || isAny || SqlTypeUtil.isDatetime(source))) {
      return type == Type.DATE && SqlTypeUtil.isTimestamp(source)
          ? environment.library("date", value)
          : SqlScalars.call(
              SqlCasts.class,
              "toTemporal",
              "cast(" + value + " as " + target.getSqlTypeName() + ")",
              List.of(type, target.getPrecision(), tries),
              List.of(value));
    } else if (target.getSqlTypeName() == SqlTypeName.VARCHAR && target.getPrecision() < 0) {
      return isText
          ? value
          : SqlTypeUtil.isInterval(source)
              ? SqlScalars.call(
                  SqlCasts.class, "intervalText", List.of(SqlTypes.isMonths(source)), value)
              : convert("toText", value);
    } else if (isAny || (type == Type.STRING && !isText)) {
      // Its text can be read as any other type, or cut to a length.
      RexNode text =
          environment.rex.makeAbstractCast(
              SqlTypes.of(Type.STRING.bit(), environment.rex.getTypeFactory()), operand, false);
      return translator.value(environment.rex.makeAbstractCast(target, text, tries));
    } else if (tries) {
      // Calcite would cut off a fraction.
      return SqlTypeUtil.isIntType(target)
              && SqlTypeUtil.isNumeric(source)
              && !SqlTypeUtil.isIntType(source)
              && !isRounded(operand)
          ? translator.value(
              environment.rex.makeAbstractCast(
                  target, environment.rex.makeCall(SqlStdOperatorTable.ROUND, operand), true))
          : null;
    } else if (type == Type.DECIMAL && (isText || SqlTypeUtil.isNumeric(source))) {
      Expr exact =
          SqlTypeUtil.isDecimal(source) && SqlTypes.isAnyDecimal(target)
              ? value
              : convert("toDecimal", value);
      return SqlTypes.isAnyDecimal(target)
          ? exact
          : convert(
              "within",
              environment.library("round", exact, constant(target.getScale())),
              constant(target.getPrecision() - target.getScale()));
    } else if (!SqlTypeUtil.isNumeric(source)) {
      return null;
    }
    return switch (target.getSqlTypeName()) {
      case REAL, FLOAT, DOUBLE -> convert("toFloat", value);
      case BIGINT -> SqlTypeUtil.isIntType(source) ? value : convert("toLong", value);
      case INTEGER -> convert("toInt", convert("toLong", value));
      // Calcite would cut off a float's fraction.
      case TINYINT, SMALLINT ->
          SqlTypeUtil.isIntType(source)
              ? null
              : translator.value(
                  environment.rex.makeAbstractCast(
                      target,
                      environment.rex.makeAbstractCast(
                          SqlTypes.of(Type.LONG.bit(), environment.rex.getTypeFactory()),
                          operand,
                          false),
                      false));
      default -> null;
    };
  }
}
