package dev.spar.jdbc;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TimeZone;
import java.util.TreeMap;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.AvaticaPreparedStatement;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaResultSetMetaData;
import org.apache.calcite.avatica.AvaticaSpecificDatabaseMetaData;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.DriverVersion;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.UnregisteredDriver;
import org.jspecify.annotations.Nullable;

/** What the drivers have in common. Each says only how a URL becomes a {@link ConnectionTarget}. */
public abstract class SparDriver extends UnregisteredDriver {
  /** Opens a session, with the connection's properties. The map ignores the case of their names. */
  protected abstract ConnectionTarget open(String url, Map<String, String> options)
      throws SQLException;

  /** The options that a URL holds; they win over the caller's properties. */
  protected abstract Properties optionsIn(String url) throws SQLException;

  protected static void register(SparDriver driver) {
    try {
      DriverManager.registerDriver(driver);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  protected static DriverVersion version(String driver, String product) {
    String version =
        Objects.requireNonNullElse(SparDriver.class.getPackage().getImplementationVersion(), "0.0");
    String[] parts = version.split("\\D");
    int major = Integer.parseInt(parts[0]);
    int minor = Integer.parseInt(parts[1]);
    return new DriverVersion(driver, version, product, version, false, major, minor, major, minor);
  }

  @Override
  public final @Nullable Connection connect(String url, @Nullable Properties given)
      throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Properties source : List.of(given == null ? new Properties() : given, optionsIn(url))) {
      source.stringPropertyNames().forEach(name -> options.put(name, source.getProperty(name)));
    }
    Properties shown = new Properties();
    shown.setProperty("user", options.getOrDefault("username", options.getOrDefault("user", "")));
    int fetchSize =
        (int) Conversions.whole(options.getOrDefault("fetch_size", "0"), Integer.MAX_VALUE);
    String withoutSecrets = url.replaceAll("(?i)(password=)[^;&]*", "$1");
    return new SparConnection(this, factory, withoutSecrets, shown, open(url, options), fetchSize);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties given) {
    return new DriverPropertyInfo[] {new DriverPropertyInfo("fetch_size", "0")};
  }

  @Override
  public final Meta createMeta(AvaticaConnection connection) {
    return new SessionMeta(handle -> ((SparConnection) connection).session);
  }

  @Override
  protected final AvaticaFactory createFactory() {
    return new Factory();
  }

  /** Connections and prepared statements need more than Avatica hands to a factory. */
  private static final class Factory implements AvaticaFactory {
    @Override
    public int getJdbcMajorVersion() {
      return 4;
    }

    @Override
    public int getJdbcMinorVersion() {
      return 2;
    }

    @Override
    public AvaticaConnection newConnection(
        UnregisteredDriver driver, AvaticaFactory factory, String url, Properties info)
        throws SQLException {
      throw Failures.unsupported("a connection without a session");
    }

    @Override
    public AvaticaStatement newStatement(
        AvaticaConnection connection,
        Meta.@Nullable StatementHandle handle,
        int type,
        int concurrency,
        int holdability)
        throws SQLException {
      return new SparStatement((SparConnection) connection, handle);
    }

    @Override
    public AvaticaPreparedStatement newPreparedStatement(
        AvaticaConnection connection,
        Meta.StatementHandle handle,
        Meta.Signature signature,
        int type,
        int concurrency,
        int holdability)
        throws SQLException {
      throw Failures.unsupported("a statement without its text");
    }

    @Override
    public AvaticaResultSet newResultSet(
        AvaticaStatement statement,
        QueryState state,
        Meta.Signature signature,
        TimeZone zone,
        Meta.Frame first)
        throws SQLException {
      return new AvaticaResultSet(
          statement, state, signature, newResultSetMetaData(statement, signature), zone, first);
    }

    @Override
    public AvaticaSpecificDatabaseMetaData newDatabaseMetaData(AvaticaConnection connection) {
      return new SparDatabaseMetaData(connection);
    }

    @Override
    public ResultSetMetaData newResultSetMetaData(
        AvaticaStatement statement, Meta.Signature signature) {
      return new AvaticaResultSetMetaData(statement, null, signature);
    }
  }
}
