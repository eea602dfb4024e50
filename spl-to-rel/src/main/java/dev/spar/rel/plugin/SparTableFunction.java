package dev.spar.rel.plugin;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Typing;
import dev.spar.rel.algebra.SqlTypes;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.adapter.enumerable.CallImplementor;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.runtime.Hook;
import org.apache.calcite.schema.FunctionParameter;
import org.apache.calcite.schema.ImplementableFunction;
import org.apache.calcite.schema.TableFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.validate.SqlUserDefinedTableFunction;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.NlsString;
import org.apache.calcite.util.TimeString;
import org.apache.calcite.util.TimestampString;
import org.jspecify.annotations.Nullable;

/**
 * A script as a table function. Its columns may depend on those arguments that are constants.
 *
 * @param tables gives the table for some constants, in which null stands for any other argument
 */
public record SparTableFunction(
    List<String> parameters, Function<List<@Nullable Object>, SparTable> tables)
    implements TableFunction, ImplementableFunction {
  private static final int MOST_RUNNERS = 1000;

  /**
   * Calcite lets the code of a plain function call hold no object, so that code holds a key to
   * these.
   */
  private static final Cache<String, QueryRunner> RUNNERS =
      CacheBuilder.newBuilder().maximumSize(MOST_RUNNERS).build();

  static {
    addRulesToPlanners();
  }

  /** A function, unlike a table, never meets the planner. The rules match only Spar's own scans. */
  @SuppressWarnings(
      "deprecation") // Calcite warns that the hook is for every thread, as is meant here.
  private static void addRulesToPlanners() {
    Consumer<RelOptPlanner> addRules = SparRules::addTo;
    Hook.Closeable unused = Hook.PLANNER.add(addRules);
  }

  @Override
  public RelDataType getRowType(
      RelDataTypeFactory factory, List<? extends @Nullable Object> literals) {
    List<@Nullable Object> constants = new ArrayList<>();
    literals.forEach(literal -> constants.add(valueOf(literal)));
    return tables.apply(constants).getRowType(factory);
  }

  @Override
  public Class<?> getElementType(List<? extends @Nullable Object> literals) {
    return Object[].class;
  }

  @Override
  public List<FunctionParameter> getParameters() {
    return IntStream.range(0, parameters.size())
        .<FunctionParameter>mapToObj(i -> new AnyValue(i, parameters.get(i)))
        .toList();
  }

  /** The script that an expression calls, or null if it is no such call. */
  static @Nullable SparTableFunction of(RexNode node) {
    return node instanceof RexCall call
            && call.getOperator() instanceof SqlUserDefinedTableFunction operator
            && operator.getFunction() instanceof SparTableFunction script
        ? script
        : null;
  }

  SparTable tableFor(RexCall call) {
    List<@Nullable Object> constants = new ArrayList<>();
    call.getOperands()
        .forEach(argument -> constants.add(isConstant(argument) ? constant(argument) : null));
    return tables.apply(constants);
  }

  static boolean isConstant(RexNode argument) {
    return argument instanceof RexLiteral || argument.isA(SqlKind.DEFAULT);
  }

  static @Nullable Object constant(RexNode argument) {
    if (!(argument instanceof RexLiteral literal)) {
      return null;
    }
    return literal.getValue() instanceof BigDecimal number
        ? valueOf(number)
        : valueOf(SqlTypes.valueOf(literal));
  }

  private static @Nullable Object valueOf(@Nullable Object literal) {
    if (literal instanceof NlsString text) {
      return text.getValue();
    } else if (literal instanceof BigDecimal number) {
      return Typing.number(number.toPlainString());
    } else if (literal instanceof DateString date) {
      return LocalDate.parse(date.toString());
    } else if (literal instanceof TimeString time) {
      return LocalTime.parse(time.toString());
    } else if (literal instanceof TimestampString moment) {
      return Temporals.datetime(Temporals.ofMillis(moment.getMillisSinceEpoch()));
    } else if (!Type.of(literal).isScalar()) {
      throw SplException.badArgument(
          "a script's arguments must be numbers, strings, booleans, dates or times");
    }
    return literal;
  }

  /**
   * For a call that no rule has expanded: a lateral one, or one in a planner without Spar's rules.
   */
  @Override
  public CallImplementor getImplementor() {
    return (translator, call, nullAs) -> {
      SparTable table = tableFor(call);
      RexBuilder rex = new RexBuilder(new JavaTypeFactoryImpl());
      RelOptCluster cluster =
          RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), rex);
      RelNode scan = LogicalValues.createEmpty(cluster, table.getRowType(rex.getTypeFactory()));
      String key = UUID.randomUUID().toString();
      RUNNERS.put(key, new QueryRunner(new SparQuery(scan, table, call.getOperands())));
      return QueryRunner.call(
          Expressions.call(SparTableFunction.class, "runner", Expressions.constant(key)),
          translator,
          call.getOperands());
    };
  }

  /** For generated code. */
  public static QueryRunner runner(String key) {
    QueryRunner runner = RUNNERS.getIfPresent(key);
    if (runner == null) {
      throw new SplException(
              ErrorCode.LIMIT, "too many calls of scripts were prepared after this one")
          .hint("Prepare it again.");
    }
    return runner;
  }

  private record AnyValue(int getOrdinal, String getName) implements FunctionParameter {
    @Override
    public RelDataType getType(RelDataTypeFactory factory) {
      return factory.createJavaType(Object.class);
    }

    @Override
    public boolean isOptional() {
      return true;
    }
  }
}
