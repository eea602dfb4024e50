package dev.spar.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URL;
import java.net.URLClassLoader;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;

/** Avatica's own driver, and what it gets wrong whatever the server sends. */
abstract class StockJdbcSuite extends CoreJdbcSuite {
  private static final String AVATICA = "org.apache.calcite.avatica.";

  abstract String serialization();

  @Override
  Connection connect() throws Exception {
    return Fixtures.connectStock(server(), serialization());
  }

  /** Avatica reads the default zone once, when it is loaded. So it is loaded again. */
  @Override
  Connection connectInNewZone() throws Exception {
    URL jar =
        org.apache.calcite.avatica.Meta.class.getProtectionDomain().getCodeSource().getLocation();
    ClassLoader allButAvatica =
        new ClassLoader(getClass().getClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith(AVATICA) && !name.startsWith(AVATICA + "metrics.")) {
              throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
          }
        };
    Class<?> driver =
        new URLClassLoader(new URL[] {jar}, allButAvatica).loadClass(AVATICA + "remote.Driver");
    return ((Driver) driver.getConstructor().newInstance())
        .connect(Fixtures.stockUrl(server(), serialization()), new Properties());
  }

  @Test
  void aChangeOfTheDefaultZoneShiftsItsTimes() throws Exception {
    TimeZone usual = TimeZone.getDefault();
    try {
      TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
      try (Connection loadedInUtc = connectInNewZone()) {
        String noon = "=datetime(2021,7,4,12,0,0)";
        ResultSet before = loadedInUtc.createStatement().executeQuery(noon);
        before.next();
        assertThat(before.getTimestamp(1)).hasToString("2021-07-04 12:00:00.0");
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
        ResultSet after = loadedInUtc.createStatement().executeQuery(noon);
        after.next();
        assertThat(after.getTimestamp(1)).hasToString("2021-07-04 03:00:00.0");
        assertThat(after.getString(1)).isEqualTo("2021-07-04 12:00:00.000");
      }
    } finally {
      TimeZone.setDefault(usual);
    }
  }

  @Test
  void hasOneResultAndNoCallsOrProcedures() throws SQLException {
    assertThat(Fixtures.rows(statement.executeQuery("=return 1,2"))).containsExactly("1");
    assertThat(statement.getMoreResults()).isFalse();
    assertThatThrownBy(() -> connection.prepareCall("call add"))
        .isInstanceOf(SQLFeatureNotSupportedException.class);
    assertThat(connection.getMetaData().getProcedures(null, null, "%").next()).isFalse();
  }

  @Test
  void microsecondsAreRefusedRatherThanCut() throws SQLException {
    assertThat(Fixtures.rows(connection, "=datetime(\"2024-01-02 09:30:00.179\")"))
        .containsExactly("2024-01-02 09:30:00.179");
    assertThatThrownBy(() -> statement.executeQuery("=datetime(\"2024-01-02 09:30:00.179001\")"))
        .hasMessageContaining("microseconds");
  }
}
