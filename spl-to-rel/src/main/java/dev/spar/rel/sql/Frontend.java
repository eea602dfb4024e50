package dev.spar.rel.sql;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.rel.algebra.SqlTypes;
import dev.spar.rel.metadata.Metadata;
import dev.spar.rel.schema.TableType;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.avatica.util.Quoting;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.CalciteConnectionProperty;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.ConventionTraitDef;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.volcano.VolcanoPlanner;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelCollationTraitDef;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlConformance;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlDelegatingConformance;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.jspecify.annotations.Nullable;

/** Has Calcite parse and validate a query, and turn it into relational algebra. */
public final class Frontend {

  private static final SqlConformance DIALECT =
      new SqlDelegatingConformance(SqlConformanceEnum.LENIENT) {
        @Override
        public boolean shouldConvertRaggedUnionTypesToVarying() {
          return true;
        }
      };

  private static final SqlParser.Config PARSER =
      SqlParser.config()
          .withQuoting(Quoting.DOUBLE_QUOTE)
          .withUnquotedCasing(Casing.UNCHANGED)
          .withIdentifierMaxLength(Integer.MAX_VALUE)
          .withConformance(DIALECT);

  private static final SqlToRelConverter.Config CONVERTER =
      SqlToRelConverter.config()
          .withExpand(false)
          .withInSubQueryThreshold(Integer.MAX_VALUE)
          .withRemoveSortInSubQuery(false)
          // Merging two projections would leave a subquery's outer columns pointing at the lost
          // one.
          .addRelBuilderConfigTransform(builder -> builder.withBloat(-1));

  private Frontend() {}

  public static RelRoot convert(BoundSql query, Map<String, TableType> tables) {
    CalciteSchema schema = CalciteSchema.createRootSchema(false, false);
    tables.forEach(schema::add);
    JavaTypeFactory types = SqlTypes.newFactory();
    CalciteCatalogReader catalog =
        new CalciteCatalogReader(
            schema,
            List.of(),
            types,
            CalciteConnectionConfig.DEFAULT.set(
                CalciteConnectionProperty.CASE_SENSITIVE,
                String.valueOf(tables.values().stream().anyMatch(Frontend::differsOnlyByCase))));
    SqlValidator validator =
        new QueryValidator(
            SqlOperators.with(query.library()),
            catalog,
            types,
            SqlValidator.Config.DEFAULT
                .withConformance(DIALECT)
                .withIdentifierExpansion(true)
                .withDefaultNullCollation(NullCollation.LOW));
    SqlNode valid;
    try {
      valid = validator.validate(SqlParser.create(query.sql(), PARSER).parseQuery());
    } catch (SqlParseException e) {
      throw SqlErrors.syntax(e, query);
    } catch (CalciteContextException e) {
      throw SqlErrors.invalid(e, query, tables.values());
    }
    if (!valid.isA(SqlKind.QUERY)) {
      throw new SplException(ErrorCode.SYNTAX, "SQL on files must be a query");
    }
    VolcanoPlanner planner = new VolcanoPlanner();
    planner.addRelTraitDef(ConventionTraitDef.INSTANCE);
    planner.addRelTraitDef(RelCollationTraitDef.INSTANCE);
    planner.setExecutor(
        (rex, constants, reduced) ->
            constants.forEach(constant -> reduced.add(reduce(constant, rex))));
    RelOptCluster cluster = RelOptCluster.create(planner, new RexBuilder(types));
    cluster.setMetadataQuerySupplier(Metadata::forSql);
    RelRoot root =
        new SqlToRelConverter(null, validator, catalog, cluster, Frontend::convertlet, CONVERTER)
            .convertQuery(valid, false, true);
    return query.sql().contains(SqlOperators.ASOF.getName())
        ? root.withRel(root.rel.accept(new AsofJoins()))
        : root;
  }

  /** Calcite would count the units between two times from their milliseconds, in 32 bits. */
  private static @Nullable SqlRexConvertlet convertlet(SqlCall call) {
    if (call.getKind() == SqlKind.TIMESTAMP_DIFF
        && call.operand(0) instanceof SqlIntervalQualifier unit) {
      String name = unit.timeFrameName != null ? unit.timeFrameName : unit.getUnit().name();
      return (converter, same) ->
          converter
              .getRexBuilder()
              .makeCall(
                  converter.getValidator().getValidatedNodeType(call),
                  SqlOperators.WHOLE_UNITS,
                  List.of(
                      converter.getRexBuilder().makeLiteral(name),
                      converter.convertExpression(call.operand(1)),
                      converter.convertExpression(call.operand(2))));
    }
    return StandardConvertletTable.INSTANCE.get(call);
  }

  /**
   * Makes a literal of a date that is written as a string, so that estimates can use it. Other
   * constants wait for Spar's own evaluator, since Calcite's has other rules and no microseconds.
   */
  private static RexNode reduce(RexNode constant, RexBuilder rex) {
    if (constant instanceof RexCall cast
        && cast.isA(SqlKind.CAST)
        && SqlTypeUtil.isDate(cast.getType())
        && cast.getOperands().get(0) instanceof RexLiteral text
        && SqlTypes.valueOf(text) instanceof String spelled) {
      try {
        return rex.makeLiteral((int) LocalDate.parse(spelled).toEpochDay(), cast.getType(), true);
      } catch (DateTimeException | IllegalArgumentException otherwiseSpelled) {
        return constant;
      }
    }
    return constant;
  }

  private static boolean differsOnlyByCase(TableType table) {
    return table.names().stream().map(name -> name.toLowerCase(Locale.ROOT)).distinct().count()
        < table.names().size();
  }
}
