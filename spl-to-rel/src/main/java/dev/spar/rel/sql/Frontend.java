package dev.spar.rel.sql;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.rel.algebra.SqlAggregates;
import dev.spar.rel.algebra.SqlTypes;
import dev.spar.rel.metadata.Metadata;
import dev.spar.rel.schema.TableType;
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
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.util.SqlOperatorTables;
import org.apache.calcite.sql.validate.SqlConformance;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlDelegatingConformance;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;

/** Has Calcite parse and validate a query, and turn it into relational algebra. */
public final class Frontend {
  /** Beyond the standard's. Only those listed can be called, and none reaches outside the query. */
  private static final SqlOperatorTable FUNCTIONS =
      SqlOperatorTables.chain(
          SqlStdOperatorTable.instance(),
          SqlOperatorTables.of(
              SqlAggregates.MEDIAN,
              SqlLibraryOperators.ARRAY_AGG,
              SqlLibraryOperators.BOOL_AND,
              SqlLibraryOperators.BOOL_OR,
              SqlLibraryOperators.CHR,
              SqlLibraryOperators.CONCAT_FUNCTION_WITH_NULL,
              SqlLibraryOperators.CONCAT_WS,
              SqlLibraryOperators.DATE,
              SqlLibraryOperators.ENDS_WITH,
              SqlLibraryOperators.GREATEST_PG,
              SqlLibraryOperators.GROUP_CONCAT,
              SqlLibraryOperators.IF,
              SqlLibraryOperators.IFNULL,
              SqlLibraryOperators.ILIKE,
              SqlLibraryOperators.INSTR,
              SqlLibraryOperators.LEAST_PG,
              SqlLibraryOperators.LEFT,
              SqlLibraryOperators.LEN,
              SqlLibraryOperators.LENGTH,
              SqlLibraryOperators.LOG2,
              SqlLibraryOperators.LPAD,
              SqlLibraryOperators.LTRIM,
              SqlLibraryOperators.MD5,
              SqlLibraryOperators.NOT_ILIKE,
              SqlLibraryOperators.NVL,
              SqlLibraryOperators.POW,
              SqlLibraryOperators.REGEXP_EXTRACT,
              SqlLibraryOperators.REGEXP_LIKE,
              SqlLibraryOperators.REGEXP_REPLACE_3,
              SqlLibraryOperators.REPEAT,
              SqlLibraryOperators.REVERSE,
              SqlLibraryOperators.RIGHT,
              SqlLibraryOperators.RPAD,
              SqlLibraryOperators.RTRIM,
              SqlLibraryOperators.SPLIT_PART,
              SqlLibraryOperators.STARTS_WITH,
              SqlLibraryOperators.STRING_AGG,
              SqlLibraryOperators.SUBSTR_POSTGRESQL,
              SqlLibraryOperators.TRY_CAST));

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
        SqlValidatorUtil.newValidator(
            FUNCTIONS,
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
    RelOptCluster cluster = RelOptCluster.create(planner, new RexBuilder(types));
    cluster.setMetadataQuerySupplier(Metadata::forSql);
    return new SqlToRelConverter(
            null, validator, catalog, cluster, StandardConvertletTable.INSTANCE, CONVERTER)
        .convertQuery(valid, false, true);
  }

  private static boolean differsOnlyByCase(TableType table) {
    return table.names().stream().map(name -> name.toLowerCase(Locale.ROOT)).distinct().count()
        < table.names().size();
  }
}
