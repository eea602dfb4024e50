package dev.spar.jdbc;

import dev.spar.jdbc.ConnectionTarget.Listing;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.calcite.avatica.AvaticaUtils;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.MetaImpl;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/**
 * Avatica's view of sessions: files are tables and scripts are procedures. It serves both drivers
 * and the server. Only the server, for stock clients, also runs statements through it: the drivers'
 * own take their rows from the session as columns, for which Avatica's frames have no form.
 */
public class SessionMeta extends MetaImpl {
  private final Function<ConnectionHandle, ConnectionTarget> sessions;
  private final AtomicInteger statements;

  public SessionMeta(Function<ConnectionHandle, ConnectionTarget> sessions) {
    this(sessions, new AtomicInteger());
  }

  /** The counter numbers statements, which must differ among all that serve one connection. */
  protected SessionMeta(
      Function<ConnectionHandle, ConnectionTarget> sessions, AtomicInteger statements) {
    super(null);
    this.statements = statements;
    this.sessions = sessions;
    connProps.setReadOnly(false);
  }

  @Override
  public StatementHandle createStatement(ConnectionHandle on) {
    return new StatementHandle(on.id, statements.incrementAndGet(), null);
  }

  @Override
  public void closeStatement(StatementHandle statement) {}

  @Override
  public void commit(ConnectionHandle on) {}

  @Override
  public void rollback(ConnectionHandle on) {}

  @Override
  public MetaResultSet getTables(
      ConnectionHandle on,
      @Nullable String catalog,
      Pat schema,
      Pat name,
      @Nullable List<String> types) {
    List<Map<String, Object>> rows = new ArrayList<>();
    if (types == null || types.contains("TABLE")) {
      for (List<@Nullable Object> table : list(on, Listing.TABLES, name)) {
        rows.add(Map.of("TABLE_NAME", text(table, 0), "TABLE_TYPE", "TABLE"));
      }
    }
    return result(on.id, MetaTable.class, rows);
  }

  @Override
  public MetaResultSet getColumns(
      ConnectionHandle on, @Nullable String catalog, Pat schema, Pat table, Pat name) {
    List<Map<String, Object>> rows = new ArrayList<>();
    for (List<@Nullable Object> field : list(on, Listing.FIELDS, table)) {
      if (NamePattern.matches(name.s, text(field, 1))) {
        Map<String, Object> row = column(field, Kind.valueOf(text(field, 3)));
        row.putAll(
            Map.of(
                "TABLE_NAME",
                text(field, 0),
                "IS_AUTOINCREMENT",
                "NO",
                "IS_GENERATEDCOLUMN",
                "NO"));
        rows.add(row);
      }
    }
    return result(on.id, MetaColumn.class, rows);
  }

  @Override
  public MetaResultSet getProcedures(
      ConnectionHandle on, @Nullable String catalog, Pat schema, Pat name) {
    List<Map<String, Object>> rows = new ArrayList<>();
    for (List<@Nullable Object> script : list(on, Listing.SCRIPTS, name)) {
      rows.add(
          Map.of(
              "PROCEDURE_NAME",
              text(script, 0),
              "SPECIFIC_NAME",
              text(script, 0),
              "PROCEDURE_TYPE",
              (short) DatabaseMetaData.procedureReturnsResult));
    }
    return result(on.id, MetaProcedure.class, rows);
  }

  @Override
  public MetaResultSet getProcedureColumns(
      ConnectionHandle on, @Nullable String catalog, Pat schema, Pat script, Pat name) {
    List<Map<String, Object>> rows = new ArrayList<>();
    for (List<@Nullable Object> parameter : list(on, Listing.PARAMETERS, script)) {
      if (NamePattern.matches(name.s, text(parameter, 1))) {
        Map<String, Object> row = column(parameter, Kind.valueOf(text(parameter, 3)));
        boolean required = Boolean.parseBoolean(text(parameter, 4));
        row.put("IS_NULLABLE", required ? "NO" : "YES");
        row.put("REMARKS", text(parameter, 5));
        if (parameter.get(6) instanceof String usual) {
          row.put("COLUMN_DEF", usual);
        }
        row.putAll(
            Map.of(
                "PROCEDURE_NAME",
                text(parameter, 0),
                "SPECIFIC_NAME",
                text(parameter, 0),
                "COLUMN_TYPE",
                (short) DatabaseMetaData.procedureColumnIn,
                "NULLABLE",
                (short)
                    (required
                        ? DatabaseMetaData.procedureNoNulls
                        : DatabaseMetaData.procedureNullable)));
        rows.add(row);
      }
    }
    return result(on.id, MetaProcedureColumn.class, rows);
  }

  private static Map<String, Object> column(List<@Nullable Object> listed, Kind kind) {
    return new HashMap<>(
        Map.of(
            "COLUMN_NAME",
            text(listed, 1),
            "ORDINAL_POSITION",
            Integer.valueOf(text(listed, 2)),
            "DATA_TYPE",
            kind.type().id,
            "TYPE_NAME",
            kind.type().name,
            "COLUMN_SIZE",
            kind.width(),
            "NULLABLE",
            DatabaseMetaData.columnNullable,
            "IS_NULLABLE",
            "YES"));
  }

  @Override
  public MetaResultSet getTableTypes(ConnectionHandle on) {
    return result(on.id, MetaTableType.class, List.of(Map.of("TABLE_TYPE", "TABLE")));
  }

  @Override
  public MetaResultSet getTypeInfo(ConnectionHandle on) {
    List<Map<String, Object>> rows = new ArrayList<>();
    EnumSet.range(Kind.BOOLEAN, Kind.OTHER).stream()
        .filter(kind -> kind == kind.ofColumn())
        .sorted(Comparator.comparingInt(kind -> kind.type().id))
        .forEach(
            kind ->
                rows.add(
                    Map.of(
                        "TYPE_NAME",
                        kind.type().name,
                        "DATA_TYPE",
                        kind.type().id,
                        "PRECISION",
                        kind.precision(),
                        "NULLABLE",
                        (short) DatabaseMetaData.typeNullable,
                        "CASE_SENSITIVE",
                        kind == Kind.STRING,
                        "SEARCHABLE",
                        (short) DatabaseMetaData.typeSearchable)));
    return result(on.id, MetaTypeInfo.class, rows);
  }

  @Override
  public MetaResultSet getCatalogs(ConnectionHandle on) {
    return result(on.id, MetaCatalog.class, List.of());
  }

  @Override
  public MetaResultSet getSchemas(ConnectionHandle on, @Nullable String catalog, Pat schema) {
    return result(on.id, MetaSchema.class, List.of());
  }

  /** The protocol has no request for the listings that come here, so only a driver asks. */
  @Override
  protected <E> MetaResultSet createEmptyResultSet(Class<E> layout) {
    return result("", layout, List.of());
  }

  private List<List<@Nullable Object>> list(ConnectionHandle on, Listing listing, Pat pattern) {
    try {
      return sessions.apply(on).list(listing, pattern.s);
    } catch (SQLException e) {
      throw new IllegalStateException(e); // Avatica unwraps it.
    }
  }

  private static String text(List<@Nullable Object> row, int position) {
    return String.valueOf(row.get(position));
  }

  /** Rows in the columns that JDBC lays down, which Avatica has as the fields of a class. */
  private MetaResultSet result(
      String connectionId, Class<?> layout, List<Map<String, Object>> rows) {
    List<ColumnMetaData> columns = fieldMetaData(layout).columns;
    List<Object> ordered = new ArrayList<>();
    for (Map<String, Object> row : rows) {
      List<@Nullable Object> values = new ArrayList<>();
      columns.forEach(column -> values.add(row.get(column.label)));
      ordered.add(values);
    }
    Signature signature =
        Signature.create(columns, "", List.of(), CursorFactory.LIST, StatementType.SELECT);
    return MetaResultSet.create(
        connectionId, statements.incrementAndGet(), true, signature, new Frame(0, true, ordered));
  }

  @Override
  public StatementHandle prepare(ConnectionHandle on, String text, long maxRows) {
    throw framesAreForStockClients();
  }

  @Deprecated
  @Override
  public final ExecuteResult prepareAndExecute(
      StatementHandle statement, String text, long maxRows, PrepareCallback callback) {
    return prepareAndExecute(statement, text, maxRows, 0, callback);
  }

  @Override
  public ExecuteResult prepareAndExecute(
      StatementHandle statement,
      String text,
      long maxRows,
      int firstRows,
      PrepareCallback callback) {
    throw framesAreForStockClients();
  }

  @Deprecated
  @Override
  public final ExecuteResult execute(
      StatementHandle statement, List<TypedValue> values, long firstRows) {
    return execute(statement, values, AvaticaUtils.toSaturatedInt(firstRows));
  }

  @Override
  public ExecuteResult execute(StatementHandle statement, List<TypedValue> values, int firstRows) {
    throw framesAreForStockClients();
  }

  @Override
  public ExecuteBatchResult prepareAndExecuteBatch(StatementHandle statement, List<String> texts) {
    throw framesAreForStockClients();
  }

  @Override
  public ExecuteBatchResult executeBatch(StatementHandle statement, List<List<TypedValue>> rows) {
    throw framesAreForStockClients();
  }

  @Override
  public Frame fetch(StatementHandle statement, long offset, int rows) {
    throw framesAreForStockClients();
  }

  /** To find its place in a lost result, a client would have the script run again. */
  @Override
  public final boolean syncResults(StatementHandle statement, QueryState state, long offset) {
    throw new IllegalStateException(
        Failures.unsupported("running a statement again to resume its result"));
  }

  private static RuntimeException framesAreForStockClients() {
    return new UnsupportedOperationException("Spar's drivers run statements on their session");
  }
}
