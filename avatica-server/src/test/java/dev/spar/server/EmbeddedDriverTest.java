package dev.spar.server;

import static dev.spar.server.Fixtures.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.spar.api.Spar;
import dev.spar.jdbc.ConnectionTarget;
import dev.spar.jdbc.Request;
import dev.spar.server.session.Caller;
import dev.spar.server.session.EngineSession;
import dev.spar.server.session.Jobs;
import dev.spar.server.session.ScriptFinder;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class EmbeddedDriverTest extends WholeJdbcSuite {
  @Override
  Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:spl:home=" + home + ";threads=2");
  }

  @Test
  void aLimitCanBeSetInTheUrl() throws Exception {
    Files.writeString(home.resolve("long.csv"), "a\n" + "x".repeat(100));
    try (Connection strict =
        DriverManager.getConnection("jdbc:spl:home=" + home + ";maxLineBytes=50")) {
      assertThatThrownBy(() -> rows(strict, "=T(\"long.csv\")"))
          .hasMessageContaining("more than 50 bytes");
    }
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

  @Test
  void aPackagedScriptCallsAnother() throws Exception {
    Path jar = home.resolve("scripts.jar");
    try (FileSystem packaged = FileSystems.newFileSystem(jar, Map.of("create", "true"))) {
      Files.createDirectory(packaged.getPath("app"));
      Files.writeString(packaged.getPath("app/twice.spl"), "#n\n=n*2");
      Files.writeString(
          packaged.getPath("app/main.spl"),
          "fork [1,2]\t=call(\"app/twice.spl\",A1)\n=A1.sum()+call(\"app/twice\",10)");
    }
    ClassLoader usual = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader application = new URLClassLoader(new URL[] {jar.toUri().toURL()}, usual)) {
      assertThat(Spar.open().load("app/main.spl", application).call().value()).hasToString("26");
      Thread.currentThread().setContextClassLoader(application);
      try (Connection own = connect()) {
        assertThat(rows(own, "call app/main")).containsExactly("26");
        assertThat(rows(own, "=call(\"app/twice.spl\",4)")).containsExactly("8");
      }
      Spar confined = Spar.open().confinedTo(home, Set.of(), List.of());
      assertThatThrownBy(() -> confined.compile("=call(\"app/twice.spl\",4)").call().value())
          .hasMessageContaining("no script");
    } finally {
      Thread.currentThread().setContextClassLoader(usual);
    }
  }

  @Test
  void aCancelThatOvertakesItsStatementStopsIt() throws SQLException {
    ConnectionTarget session =
        new EngineSession(
            new Caller("", Spar.open(), new ScriptFinder(Spar.open(), null), true, false),
            Jobs.UNLIMITED);
    session.cancel(7);
    assertThatThrownBy(() -> session.execute(7, new Request("=1", Map.of(), Map.of(), 0, 0, 0)))
        .hasMessageContaining("cancelled");
  }

  @Test
  void takesAnySettingAsAProperty() throws SQLException {
    try (Connection strict =
        DriverManager.getConnection("jdbc:spl:HOME=" + home + ";maxValueBytes=1k")) {
      assertThat(rows(strict, "call add")).containsExactly("11");
      assertThatThrownBy(() -> rows(strict, "=to(1000)")).hasMessageContaining("MEMORY_LIMIT");
    }
    try (Connection odd =
        DriverManager.getConnection("jdbc:spl:home=" + home + ";parquetCodec=odd")) {
      assertThatThrownBy(() -> rows(odd, "=T(\"a.parquet\",[{a:1}])")).hasMessageContaining("odd");
    }
  }

  @Test
  void aGatewayRunsInPlaceOfEveryStatement() throws Exception {
    Files.writeString(
        home.resolve("gate.spl"), "#text\n#values\nreturn new(text,values.sum():total)");
    Path config =
        Files.writeString(
            home.resolve("gated.xml"),
            "<Config><Runtime><Esproc><mainPath>"
                + home
                + "</mainPath></Esproc></Runtime><JDBC><gateway>gate.spl</gateway></JDBC></Config>");
    try (Connection gated = DriverManager.getConnection("jdbc:esproc:local://?config=" + config)) {
      PreparedStatement any = gated.prepareStatement("any ? text ?");
      any.setInt(1, 2);
      any.setInt(2, 3);
      assertThat(rows(any.executeQuery())).containsExactly("any ? text ?|5");
    }
  }
}
