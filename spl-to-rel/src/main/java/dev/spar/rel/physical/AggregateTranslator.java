package dev.spar.rel.physical;

import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.aggregate.AllValues;
import dev.spar.core.aggregate.Avg;
import dev.spar.core.aggregate.Count;
import dev.spar.core.aggregate.CountDistinct;
import dev.spar.core.aggregate.Covariance;
import dev.spar.core.aggregate.FilteredAggregate;
import dev.spar.core.aggregate.Max;
import dev.spar.core.aggregate.Median;
import dev.spar.core.aggregate.Min;
import dev.spar.core.aggregate.Mode;
import dev.spar.core.aggregate.Percentile;
import dev.spar.core.aggregate.Sum;
import dev.spar.core.aggregate.TopAggregate;
import dev.spar.core.aggregate.Variance;
import dev.spar.core.arithmetic.Multisets;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.sort.SortKey;
import dev.spar.core.value.Texts;
import dev.spar.core.value.Values;
import dev.spar.core.window.WindowCall.FinishedAggregate;
import dev.spar.rel.algebra.SqlTypes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.runtime.JsonFunctions;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** One call of an aggregate function of SQL as one of SPL's, for groups and for windows alike. */
final class AggregateTranslator {
  /** For an aggregate whose value is the result. */
  static final UnaryOperator<@Nullable Object> AS_IS = value -> value;

  private final RexTranslator translator;
  private final RexBuilder rex;
  private final RelNode input;
  private final List<RexNode> arguments;
  private final @Nullable RexNode filter;
  private final boolean distinct;

  /**
   * @param arguments over the input, whose columns the translator has
   */
  AggregateTranslator(
      RexTranslator translator,
      RelNode input,
      List<RexNode> arguments,
      @Nullable RexNode filter,
      boolean distinct) {
    this.translator = translator;
    this.input = input;
    this.arguments = arguments;
    this.filter = filter;
    this.distinct = distinct;
    rex = input.getCluster().getRexBuilder();
  }

  FinishedAggregate translate(SqlAggFunction function, List<SortKey> order, boolean ignoresNulls) {
    SqlKind kind = function.getKind();
    String name = kind == SqlKind.OTHER_FUNCTION ? function.getName() : kind.name();
    return switch (name) {
      case "COUNT", "REGR_COUNT" -> count();
      case "SUM" -> once(new Sum(number(0)));
      case "SUM0" ->
          new FinishedAggregate(once(new Sum(number(0))).aggregate(), AggregateTranslator::orZero);
      case "AVG" -> once(new Avg(number(0)));
      case "MIN" -> new FinishedAggregate(new Min(value(), false), AS_IS);
      case "MAX", "ANY_VALUE", "LITERAL_AGG" -> new FinishedAggregate(new Max(value()), AS_IS);
      case "STDDEV_POP", "STDDEV_SAMP", "VAR_POP", "VAR_SAMP" ->
          once(new Variance(number(0), name.endsWith("SAMP"), name.startsWith("STDDEV")));
      case "MODE" -> once(new Mode(value()));
      case "MEDIAN" -> once(new Median(number(0), 1, 2));
      case "QUANTILE_CONT", "QUANTILE_DISC" -> percentile(name.endsWith("DISC"));
      case "COVAR_POP",
          "COVAR_SAMP",
          "CORR",
          "REGR_SXX",
          "REGR_SYY",
          "REGR_SLOPE",
          "REGR_INTERCEPT",
          "REGR_R2" ->
          once(new Covariance(Covariance.Kind.valueOf(name), number(0), number(1)));
      case "ARG_MIN", "ARG_MAX" ->
          new FinishedAggregate(
              new TopAggregate(
                  kind == SqlKind.ARG_MIN ? 1 : -1,
                  List.of(translator.member(where(present(1), arguments.get(1)))),
                  translator.member(arguments.get(0)),
                  TopAggregate.Ties.CUT,
                  true,
                  false),
              AS_IS);
      case "ARRAY_AGG", "COLLECT" ->
          new FinishedAggregate(values(order, ignoresNulls || kind == SqlKind.COLLECT), AS_IS);
      case "$FIRST", "$LAST" -> {
        MemberExpr any = translator.member(rex.makeLiteral(true));
        TopAggregate one =
            new TopAggregate(
                name.equals("$FIRST") ? 1 : -1,
                List.of(any),
                translator.member(arguments.get(0)),
                TopAggregate.Ties.CUT,
                true,
                false);
        yield new FinishedAggregate(
            filter == null && order.isEmpty()
                ? one
                : new FilteredAggregate(
                    one, filter == null ? null : translator.condition(filter), List.of(), order),
            AS_IS);
      }
      case "FUSION", "INTERSECTION" ->
          finished(
              values(List.of(), true),
              sets ->
                  sets.stream()
                      .map(Seq.class::cast)
                      .reduce(kind == SqlKind.FUSION ? Multisets::concat : Multisets::common)
                      .orElseThrow());
      case "JSON_ARRAYAGG" ->
          finished(
              values(order, function.getName().contains("ABSENT")),
              items ->
                  JsonFunctions.jsonize(items.stream().map(AggregateTranslator::forJson).toList()));
      case "JSON_OBJECTAGG" -> jsonObject(function.getName().contains("ABSENT"));
      case "LISTAGG", "STRING_AGG" -> joined(order);
      case "BIT_AND" -> bits((a, b) -> a & b);
      case "BIT_OR" -> bits((a, b) -> a | b);
      case "BIT_XOR" -> bits((a, b) -> a ^ b);
      default ->
          throw new SplException(
              ErrorCode.UNSUPPORTED,
              "the aggregate "
                  + function.getName().toLowerCase(Locale.ROOT)
                  + " is not supported here");
    };
  }

  static Object orZero(@Nullable Object total) {
    return total == null ? (Object) 0 : total;
  }

  /** A value, or null where a condition does not hold. Most aggregates pass over a null. */
  private RexNode where(@Nullable RexNode condition, RexNode value) {
    return condition == null || condition.isAlwaysTrue()
        ? value
        : rex.makeCall(
            SqlStdOperatorTable.CASE, condition, value, rex.makeNullLiteral(value.getType()));
  }

  /** Whether a row passes the filter, and has a value for so many of the arguments. */
  private RexNode present(int count) {
    List<RexNode> terms = new ArrayList<>(filter == null ? List.of() : List.of(filter));
    arguments
        .subList(0, count)
        .forEach(argument -> terms.add(rex.makeCall(SqlStdOperatorTable.IS_NOT_NULL, argument)));
    return RexUtil.composeConjunction(rex, terms);
  }

  private MemberExpr value() {
    return translator.member(where(filter, arguments.get(0)));
  }

  private MemberExpr number(int argument) {
    return translator.argumentOf(SqlKind.SUM, where(filter, arguments.get(argument)));
  }

  /** Of each value once, if the call says so. */
  private FinishedAggregate once(Aggregate aggregate) {
    return new FinishedAggregate(
        distinct
            ? new FilteredAggregate(aggregate, null, aggregate.inputs(), List.of())
            : aggregate,
        AS_IS);
  }

  private FinishedAggregate count() {
    if (distinct && arguments.size() == 1) {
      return new FinishedAggregate(
          new CountDistinct(translator.key(where(filter, arguments.get(0))), false, true), AS_IS);
    }
    // SPL's count passes over false.
    boolean direct = arguments.size() == 1 && !SqlTypeUtil.isBoolean(arguments.get(0).getType());
    Count count =
        new Count(
            direct
                ? value()
                : translator.member(
                    where(present(arguments.size()), rex.makeExactLiteral(BigDecimal.ONE))));
    return distinct
        ? new FinishedAggregate(
            new FilteredAggregate(
                count, null, arguments.stream().map(translator::key).toList(), List.of()),
            AggregateTranslator::orZero)
        : new FinishedAggregate(count, AS_IS);
  }

  private FinishedAggregate percentile(boolean discrete) {
    if (!(constant(1, "the fraction of a percentile") instanceof Number fraction)) {
      throw SplException.badArgument("a percentile needs a fraction from 0 to 1");
    }
    boolean descends =
        arguments.size() > 2 && Boolean.TRUE.equals(constant(2, "the order of a percentile"));
    return once(
        new Percentile(discrete ? value() : number(0), fraction.doubleValue(), discrete, descends));
  }

  /** The sequence of the first argument's values; null if there are none. */
  private Aggregate values(List<SortKey> order, boolean withoutNulls) {
    MemberExpr value = translator.member(arguments.get(0));
    RexNode wanted = present(withoutNulls ? 1 : 0);
    return new FilteredAggregate(
        new AllValues(value),
        wanted.isAlwaysTrue() ? null : translator.condition(wanted),
        distinct ? List.of(translator.key(arguments.get(0))) : List.of(),
        order);
  }

  private FinishedAggregate joined(List<SortKey> order) {
    String separator =
        arguments.size() < 2 ? "," : Objects.toString(constant(1, "the separator"), "");
    return finished(
        values(order, true),
        texts -> texts.stream().map(Texts::exact).collect(Collectors.joining(separator)));
  }

  /**
   * An aggregate that gives a sequence, and what makes the result of its members, if it has any.
   */
  private static FinishedAggregate finished(
      Aggregate values, Function<List<Object>, Object> result) {
    return new FinishedAggregate(
        values,
        all ->
            all instanceof Seq members
                ? result.apply(Arrays.asList(members.column().toArray()))
                : null);
  }

  private FinishedAggregate jsonObject(boolean withoutNulls) {
    RelDataType any = SqlTypes.of(Type.OTHER.bit(), rex.getTypeFactory());
    RexNode pair =
        rex.makeCall(
            rex.getTypeFactory().createArrayType(any, -1),
            SqlStdOperatorTable.ARRAY_VALUE_CONSTRUCTOR,
            arguments);
    return finished(
        new FilteredAggregate(
            new AllValues(translator.member(pair)),
            translator.condition(present(0)),
            List.of(),
            List.of()),
        pairs -> {
          Map<String, @Nullable Object> object = new LinkedHashMap<>();
          for (Object each : pairs) {
            Object key = ((Seq) each).get(0);
            Object value = ((Seq) each).get(1);
            if (key == null) {
              throw SplException.badArgument("a key of a JSON object cannot be null");
            } else if (value != null || !withoutNulls) {
              object.put(Texts.exact(key), forJson(value));
            }
          }
          return JsonFunctions.jsonize(object);
        });
  }

  private static @Nullable Object forJson(@Nullable Object value) {
    return value == null || value instanceof Number || value instanceof Boolean
        ? value
        : Texts.exact(value);
  }

  private FinishedAggregate bits(LongBinaryOperator operator) {
    return finished(
        values(List.of(), true),
        numbers ->
            Values.narrow(
                numbers.stream()
                    .mapToLong(bits -> SqlScalars.number(bits).longValue())
                    .reduce(operator)
                    .orElseThrow()));
  }

  private @Nullable Object constant(int argument, String what) {
    return translator.constantOf(origin(input, arguments.get(argument)), what);
  }

  /** The expression that a column was computed by, since Calcite projects even constants. */
  private static RexNode origin(RelNode rel, RexNode value) {
    if (!(value instanceof RexInputRef column)) {
      return value;
    } else if (rel instanceof Project project) {
      return origin(project.getInput(), project.getProjects().get(column.getIndex()));
    } else if (rel instanceof Join join) {
      int width = join.getLeft().getRowType().getFieldCount();
      return column.getIndex() < width
          ? origin(join.getLeft(), value)
          : origin(join.getRight(), RexUtil.shift(value, -width));
    }
    return rel instanceof Filter filter ? origin(filter.getInput(), value) : value;
  }
}
