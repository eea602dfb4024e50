package dev.spar.rel.jdbc;

import com.google.common.collect.ImmutableSet;
import dev.spar.adapters.jdbc.BoundStatement;
import dev.spar.adapters.jdbc.Product;
import dev.spar.core.data.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.prepare.RelOptTableImpl;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.rel2sql.RelToSqlConverter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.dialect.H2SqlDialect;
import org.apache.calcite.sql.dialect.PostgresqlSqlDialect;
import org.apache.calcite.sql.dialect.SqliteSqlDialect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.util.SqlString;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Writes a request as SQL, through Calcite's algebra and dialects. Nothing is simplified. */
final class SqlPrinter {
  private static final String NUMBERED = "spl_rows";
  private static final String COMPUTED = "spl_terms";
  private static final String POSITION = "spl_row";

  private final PushdownDialect dialect;
  private final SqlDialect target;
  private final RelDataTypeFactory types = new SqlTypeFactoryImpl(RelDataTypeSystem.DEFAULT);
  private final RexBuilder rex = new RexBuilder(types);
  private final RelOptCluster cluster =
      RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), rex);

  /** By the index of each dynamic parameter. */
  private final List<@Nullable Object> bound = new ArrayList<>();

  /** In the order of the text's {@code ?}. */
  private final List<@Nullable Object> values;

  private SqlPrinter(PushdownDialect dialect, BoundStatement original) {
    this.dialect = dialect;
    values = new ArrayList<>(original.values());
    target =
        switch (dialect.product()) {
          case POSTGRESQL -> PostgresqlSqlDialect.DEFAULT;
          case SQLITE -> SqliteSqlDialect.DEFAULT;
          default -> H2SqlDialect.DEFAULT;
        };
  }

  /**
   * @param anyOrder whether a query that names no order may give its rows in any
   */
  static BoundStatement print(
      PushedQuery request, PushdownDialect dialect, BoundStatement original, boolean anyOrder) {
    SqlPrinter printer = new SqlPrinter(dialect, original);
    boolean ordered = request.keepsOrder() && (!anyOrder || dialect.queryHasOrder());
    return new BoundStatement(printer.statement(request, ordered), printer.values);
  }

  /**
   * A condition that reached the script's query could make the database use an index, and so give
   * rows in another order. Materialising the query prevents that; in H2, numbering its rows does.
   */
  private String statement(PushedQuery request, boolean ordered) {
    String sql = dialect.naming(ordered || dialect.queryHasOrder());
    List<PushedQuery.Measure> measures = request.measures();
    boolean reorders = measures != null || !request.order().isEmpty();
    boolean numbered = ordered && (reorders || dialect.product() == Product.H2);
    List<String> columns = new ArrayList<>(dialect.names());
    if (numbered) {
      sql +=
          ", \"%s\" AS (SELECT \"%s\".*, ROW_NUMBER() OVER () AS \"%s\" FROM \"%2$s\")"
              .formatted(NUMBERED, PushdownDialect.QUERY, POSITION);
      columns.add(POSITION);
    }
    RelNode rows = scan(numbered ? NUMBERED : PushdownDialect.QUERY, columns);
    if (!request.condition().equals(Term.TRUE)) {
      rows =
          new LogicalFilter(
              cluster,
              cluster.traitSet(),
              List.of(),
              rows,
              rex(request.condition(), rows),
              ImmutableSet.of());
    }
    List<Term> terms = new ArrayList<>();
    request.outputs().forEach(output -> terms.add(output.term()));
    if (measures == null) {
      return sql + " " + text(selected(rows, terms, request, numbered));
    }
    measures.forEach(measure -> terms.add(measure.argument()));
    if (numbered) {
      terms.add(Term.column(POSITION, Type.LONG));
    }
    // Named apart, for a database cannot see that two ? in a key and its GROUP BY are the same.
    RelNode computed = project(rows, terms);
    sql += ", \"" + COMPUTED + "\" AS (" + text(computed) + ") ";
    RelNode input = scan(COMPUTED, computed.getRowType().getFieldNames());
    return sql + text(grouped(input, request.outputs().size(), measures, numbered));
  }

  /** What it sorts by follows the outputs, where the reader ignores it. */
  private RelNode selected(RelNode rows, List<Term> terms, PushedQuery request, boolean numbered) {
    List<RelFieldCollation> order = new ArrayList<>();
    for (PushedQuery.Key key : request.order()) {
      // Where nulls go by default is a setting, so a flag places them.
      order.add(sorted(terms.size(), !key.nullsLast()));
      terms.add(key.term().isNull());
      order.add(sorted(terms.size(), key.descends()));
      terms.add(key.term());
    }
    if (numbered) {
      order.add(sorted(terms.size(), false));
      terms.add(Term.column(POSITION, Type.LONG));
    }
    if (terms.isEmpty()) {
      terms.add(Term.TRUE);
    }
    return sort(project(rows, terms), order, request.limit());
  }

  private RelNode grouped(
      RelNode input, int keys, List<PushedQuery.Measure> measures, boolean numbered) {
    List<AggregateCall> calls = new ArrayList<>();
    for (PushedQuery.Measure measure : measures) {
      calls.add(call(measure.function(), input, keys, keys + calls.size()));
    }
    List<RelFieldCollation> order = new ArrayList<>();
    if (numbered) {
      order.add(sorted(keys + calls.size(), false));
      calls.add(call(PushedQuery.Function.MIN, input, keys, keys + calls.size()));
    }
    ImmutableBitSet group = ImmutableBitSet.range(keys);
    return sort(
        new LogicalAggregate(cluster, cluster.traitSet(), List.of(), input, group, null, calls),
        order,
        -1);
  }

  private static AggregateCall call(
      PushedQuery.Function function, RelNode input, int keys, int argument) {
    SqlAggFunction operator =
        switch (function) {
          case COUNT, COUNT_DISTINCT -> SqlStdOperatorTable.COUNT;
          case SUM -> SqlStdOperatorTable.SUM;
          case MIN -> SqlStdOperatorTable.MIN;
          case MAX -> SqlStdOperatorTable.MAX;
        };
    boolean distinct = function == PushedQuery.Function.COUNT_DISTINCT;
    return AggregateCall.create(
        operator,
        distinct,
        false,
        false,
        List.of(),
        List.of(argument),
        -1,
        null,
        RelCollations.EMPTY,
        keys == 0,
        input,
        null,
        "spl_m" + argument);
  }

  private static RelFieldCollation sorted(int field, boolean descends) {
    return new RelFieldCollation(
        field,
        descends ? RelFieldCollation.Direction.DESCENDING : RelFieldCollation.Direction.ASCENDING,
        RelFieldCollation.NullDirection.UNSPECIFIED);
  }

  private RelNode sort(RelNode input, List<RelFieldCollation> order, int limit) {
    return order.isEmpty() && limit < 0
        ? input
        : LogicalSort.create(
            input, RelCollations.of(order), null, limit < 0 ? null : parameter(limit));
  }

  private RelNode scan(String table, List<String> columns) {
    RelDataType row =
        types.createStructType(Collections.nCopies(columns.size(), type(Type.OTHER)), columns);
    RelOptTable named = RelOptTableImpl.create(null, row, List.of(table), (Expression) null);
    return new LogicalTableScan(cluster, cluster.traitSet(), List.of(), named);
  }

  private RelNode project(RelNode input, List<Term> terms) {
    List<RexNode> computed = terms.stream().map(term -> rex(term, input)).toList();
    RelDataTypeFactory.Builder row = types.builder();
    for (int i = 0; i < terms.size(); i++) {
      Term term = terms.get(i);
      boolean first = term.op() == Term.Op.COLUMN && !row.nameExists(String.valueOf(term.detail()));
      row.add(first ? String.valueOf(term.detail()) : "spl_t" + i, computed.get(i).getType());
    }
    return new LogicalProject(
        cluster, cluster.traitSet(), List.of(), input, computed, row.build(), Set.of());
  }

  private RexNode rex(Term term, RelNode input) {
    if (term.op() == Term.Op.COLUMN) {
      int field = input.getRowType().getFieldNames().indexOf(String.valueOf(term.detail()));
      return rex.makeInputRef(input, field);
    } else if (term.op() == Term.Op.VALUE) {
      return parameter(term.detail());
    }
    List<RexNode> operands = new ArrayList<>();
    for (Term operand : term.operands()) {
      RexNode node = rex(operand, input);
      boolean flattens =
          operand.op() == term.op() && (term.op() == Term.Op.AND || term.op() == Term.Op.OR);
      operands.addAll(flattens ? ((RexCall) node).getOperands() : List.of(node));
    }
    return rex.makeCall(type(term.type()), operator(term), operands);
  }

  private static SqlOperator operator(Term term) {
    return switch (term.op()) {
      case AND -> SqlStdOperatorTable.AND;
      case OR -> SqlStdOperatorTable.OR;
      case EQUAL -> SqlStdOperatorTable.EQUALS;
      case NOT_EQUAL -> SqlStdOperatorTable.NOT_EQUALS;
      case LESS -> SqlStdOperatorTable.LESS_THAN;
      case AT_MOST -> SqlStdOperatorTable.LESS_THAN_OR_EQUAL;
      case IS_NULL -> SqlStdOperatorTable.IS_NULL;
      case IS_NOT_NULL -> SqlStdOperatorTable.IS_NOT_NULL;
      case PLUS -> SqlStdOperatorTable.PLUS;
      case MINUS -> SqlStdOperatorTable.MINUS;
      case TIMES -> SqlStdOperatorTable.MULTIPLY;
      case DIVIDE -> SqlStdOperatorTable.DIVIDE;
      case NEGATE -> SqlStdOperatorTable.UNARY_MINUS;
      case COALESCE -> SqlStdOperatorTable.COALESCE;
      default -> new Template(String.valueOf(term.detail()));
    };
  }

  private RexNode parameter(@Nullable Object value) {
    bound.add(value);
    return rex.makeDynamicParam(type(Type.OTHER), bound.size() - 1);
  }

  /** Printing needs no types, but a filter insists on a boolean. */
  private RelDataType type(Type type) {
    SqlTypeName name = type == Type.BOOL ? SqlTypeName.BOOLEAN : SqlTypeName.ANY;
    return types.createTypeWithNullability(types.createSqlType(name), true);
  }

  private String text(RelNode rel) {
    SqlString sql = new RelToSqlConverter(target).visitRoot(rel).asStatement().toSqlString(target);
    List<Integer> parameters = sql.getDynamicParameters();
    if (parameters != null) {
      parameters.forEach(index -> values.add(bound.get(index)));
    }
    return sql.getSql();
  }

  /** SQL that Calcite lacks, or would print otherwise than is needed here. */
  private static final class Template extends SqlSpecialOperator {
    Template(String text) {
      super(text, SqlKind.OTHER, MDX_PRECEDENCE);
    }

    @Override
    public void unparse(SqlWriter writer, SqlCall call, int leftPrecedence, int rightPrecedence) {
      String[] pieces = getName().split("\\{}", -1);
      for (int i = 0; i < pieces.length; i++) {
        writer.print(i == 0 ? " " + pieces[i] : pieces[i]);
        writer.setNeedWhitespace(i == pieces.length - 1);
        if (i < call.operandCount()) {
          call.operand(i).unparse(writer, 0, 0);
          writer.setNeedWhitespace(false);
        }
      }
    }
  }
}
