package dev.spar.server;

import static dev.spar.server.Fixtures.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class EmbeddedDriverTest extends WholeJdbcSuite {
  @Override
  Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:spl:home=" + home + ";threads=2");
  }

  @Test
  void aProgramForEsprocWorks() throws Exception {
    Path config =
        Files.writeString(
            home.resolve("raqsoftConfig.xml"),
            """
        <Config Version="3"><Runtime>
          <DBList><DB name="shop">
            <property name="url" value="jdbc:h2:mem:shop;DB_CLOSE_DELAY=-1"/><property name="autoConnect" value="true"/>
          </DB></DBList>
          <Esproc><mainPath>%s</mainPath><splPathList><splPath>%s</splPath></splPathList></Esproc>
        </Runtime></Config>
        """
                .formatted(home, home.resolve("sub")));
    Class.forName("com.esproc.jdbc.InternalDriver");
    try (Connection old = DriverManager.getConnection("JDBC:esProc:local://?CONFIG=" + config)) {
      assertThat(old.getMetaData().getDatabaseProductName()).isEqualTo("esProc");
      assertThat(rows(old, "call echo(1,\"a,b\")")).containsExactly("1", "a,b");
      old.createStatement().execute("$(shop)create table item(n int)");
      PreparedStatement insert = old.prepareStatement("$(shop)insert into item values (?),(?)");
      insert.setInt(1, 4);
      insert.setInt(2, 5);
      assertThat(insert.executeUpdate()).isEqualTo(2);
      assertThat(rows(old, "$(shop)select n from item where n>?;4")).containsExactly("5");
      assertThat(rows(old, "$select sum(n) from item")).containsExactly("9");
      old.createStatement().execute(">db=connect(\"shop\")");
      assertThat(rows(old, "=db.query(\"select count(*) from item\")")).containsExactly("2");
    }
    assertThatThrownBy(() -> DriverManager.getConnection("jdbc:esproc:local://?config=absent.xml"))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining("absent.xml");
  }

  @Test
  void findsScriptsOnTheClassPath() throws Exception {
    ClassLoader usual = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader application =
        new URLClassLoader(new URL[] {home.resolve("sub").toUri().toURL()}, usual)) {
      Thread.currentThread().setContextClassLoader(application);
      try (Connection own = connect()) {
        assertThat(rows(own, "call echo(1,2)")).containsExactly("1", "2");
      }
    } finally {
      Thread.currentThread().setContextClassLoader(usual);
    }
  }
}
