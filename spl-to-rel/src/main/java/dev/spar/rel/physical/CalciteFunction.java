package dev.spar.rel.physical;

import dev.spar.core.error.SplException;
import dev.spar.core.expr.Expr;
import dev.spar.rel.algebra.SqlTypes;
import dev.spar.rel.sql.SqlErrors;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.function.Function1;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexExecutorImpl;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** One scalar call that Calcite compiles, so that the step around it can stay Spar's own. */
public final class CalciteFunction {
  private final Environment environment;
  private final RexNode call;
  private final List<RelDataType> types;
  private final Function1<DataContext, Object[]> code;

  private CalciteFunction(Environment environment, RexNode call, List<RelDataType> types) {
    this.environment = environment;
    this.call = call;
    this.types = types;
    List<String> names = IntStream.range(0, types.size()).mapToObj(i -> "p" + i).toList();
    RelDataType row = environment.rex.getTypeFactory().createStructType(types, names);
    code = RexExecutorImpl.getExecutable(environment.rex, List.of(call), row).getFunction();
  }

  /** Its operands are evaluated by Spar, except for those of types that SPL lacks. */
  static Expr translate(RexNode node, RexTranslator translator, Environment environment) {
    List<Expr> operands = new ArrayList<>();
    List<RelDataType> types = new ArrayList<>();
    RexNode call =
        node.accept(
            new RexShuttle() {
              @Override
              public RexNode visitCall(RexCall part) {
                return part.equals(node)
                        || !(SqlTypes.isPlain(part.getType()) || isPlainArray(part.getType()))
                    ? super.visitCall(part)
                    : operand(part);
              }

              @Override
              public RexNode visitInputRef(RexInputRef part) {
                return operand(part);
              }

              @Override
              public RexNode visitDynamicParam(RexDynamicParam part) {
                return operand(part);
              }

              private RexNode operand(RexNode part) {
                if (part.getType().getSqlTypeName() == SqlTypeName.ANY) {
                  // Generated code would take it for whichever type it found first, and cut it to
                  // fit.
                  throw SplException.typeMismatch(
                          "the nested value " + translator.value(part) + " has no declared type")
                      .hint("Cast it, as in cast(x['price'] as double).");
                }
                operands.add(translator.value(part));
                types.add(part.getType());
                return new RexInputRef(types.size() - 1, part.getType());
              }
            });
    CalciteFunction function = new CalciteFunction(environment, call, types);
    boolean random =
        node instanceof RexCall root && root.getOperator().getName().startsWith("RAND");
    return SqlScalars.call(
        random ? "draw" : "apply", function.describe(operands), List.of(function), operands);
  }

  static boolean isPlainArray(RelDataType type) {
    return SqlTypeUtil.isArray(type)
        && SqlTypes.isPlain(Objects.requireNonNull(type.getComponentType()));
  }

  @Nullable Object apply(List<@Nullable Object> values) {
    @Nullable Object[] row = new Object[values.size()];
    try {
      for (int i = 0; i < row.length; i++) {
        row[i] = SqlTypes.toCalcite(values.get(i), types.get(i));
      }
      return SqlTypes.fromCalcite(code.apply(environment.dataContext(row))[0], call.getType());
    } catch (RuntimeException | AssertionError | ExceptionInInitializerError e) {
      throw SqlErrors.failed(describe(values.stream().map(Exprs::constant).toList()), e);
    }
  }

  private String describe(List<Expr> operands) {
    return describe(call, operands);
  }

  private static String describe(RexNode node, List<Expr> operands) {
    if (node instanceof RexInputRef ref) {
      return operands.get(ref.getIndex()).toString();
    } else if (node instanceof RexCall part) {
      String type = part.isA(SqlKind.CAST) ? " as " + part.getType().getSqlTypeName() : "";
      return part.getOperands().stream()
          .map(operand -> describe(operand, operands))
          .collect(
              Collectors.joining(
                  ", ", part.getOperator().getName().toLowerCase(Locale.ROOT) + "(", type + ")"));
    }
    return node instanceof RexLiteral literal && SqlTypes.isPlain(literal.getType())
        ? Exprs.constant(SqlTypes.valueOf(literal)).toString()
        : node.toString();
  }
}
