package dev.spar.jdbc;

import java.sql.CallableStatement;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.InternalProperty;
import org.apache.calcite.avatica.util.Casing;
import org.jspecify.annotations.Nullable;

/** A connection to a session. There are no transactions: committing and rolling back do nothing. */
final class SparConnection extends AvaticaConnection {
  private static final String OPTION_CHANGED = "01S02";

  final ConnectionTarget session;
  final int fetchSize;
  final AtomicInteger executions = new AtomicInteger();
  private final Properties clientInfo = new Properties();
  private @Nullable SQLWarning warning;

  SparConnection(
      SparDriver driver,
      AvaticaFactory factory,
      String url,
      Properties info,
      ConnectionTarget session,
      int fetchSize) {
    super(driver, factory, url, info);
    this.session = session;
    this.fetchSize = fetchSize;
    properties.put(InternalProperty.UNQUOTED_CASING, Casing.UNCHANGED);
  }

  @Override
  public AvaticaStatement createStatement(int type, int concurrency, int holdability)
      throws SQLException {
    warnUnlessForwardOnly(type, concurrency);
    return super.createStatement(type, concurrency, holdability);
  }

  /** JDBC lets a driver give a lesser kind of result set than was asked for, with a warning. */
  private synchronized void warnUnlessForwardOnly(int type, int concurrency) throws SQLException {
    checkOpen();
    boolean isLesser =
        type != ResultSet.TYPE_FORWARD_ONLY || concurrency != ResultSet.CONCUR_READ_ONLY;
    if (isLesser && warning == null) {
      warning = new SQLWarning("result sets are forward-only and read-only", OPTION_CHANGED);
    }
  }

  @Override
  public synchronized @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return warning;
  }

  @Override
  public synchronized void clearWarnings() throws SQLException {
    checkOpen();
    warning = null;
  }

  @Override
  public PreparedStatement prepareStatement(String text, int type, int concurrency, int holdability)
      throws SQLException {
    warnUnlessForwardOnly(type, concurrency);
    return new SparPreparedStatement(this, text);
  }

  @Override
  public PreparedStatement prepareStatement(String text, int generatedKeys) throws SQLException {
    return generatedKeys == Statement.NO_GENERATED_KEYS
        ? prepareStatement(text)
        : super.prepareStatement(text, generatedKeys);
  }

  @Override
  public CallableStatement prepareCall(String text) throws SQLException {
    checkOpen();
    return NamedParameters.around(new SparPreparedStatement(this, text));
  }

  @Override
  public CallableStatement prepareCall(String text, int type, int concurrency) throws SQLException {
    warnUnlessForwardOnly(type, concurrency);
    return prepareCall(text);
  }

  @Override
  public CallableStatement prepareCall(String text, int type, int concurrency, int holdability)
      throws SQLException {
    return prepareCall(text, type, concurrency);
  }

  @Override
  public String nativeSQL(String text) {
    return text;
  }

  @Override
  public Map<String, Class<?>> getTypeMap() {
    return new HashMap<>();
  }

  @Override
  public void setClientInfo(String name, @Nullable String value) {
    clientInfo.compute(name, (same, old) -> value);
  }

  @Override
  public void setClientInfo(Properties all) {
    clientInfo.clear();
    clientInfo.putAll(all);
  }

  @Override
  public @Nullable String getClientInfo(String name) {
    return clientInfo.getProperty(name);
  }

  @Override
  public Properties getClientInfo() {
    return (Properties) clientInfo.clone();
  }

  @Override
  public boolean isValid(int seconds) throws SQLException {
    return super.isValid(seconds) && session.isAlive(seconds);
  }

  @Override
  public void abort(Executor executor) throws SQLException {
    close();
  }

  @Override
  public void close() throws SQLException {
    if (!isClosed()) {
      super.close();
      try (session) {
        for (AvaticaStatement statement : List.copyOf(statementMap.values())) {
          statement.close();
        }
      }
    }
  }
}
