package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What is peculiar to MariaDB and MySQL, with the driver of each. */
class MariadbTest {
  @TempDir Path home;

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "MYSQL"})
  void aCursorStreamsWhileAnotherQueryRunsBesideIt(Backend backend) throws Exception {
    Map<String, String> source = backend.newDatabase(home, "large");
    String large = "cursor(\"select seq n, repeat('x',1000) s from seq_1_to_100000\")";
    ProcessBuilder java =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx80m",
            "-cp",
            System.getProperty("java.class.path"),
            PostgresTest.class.getName(),
            "=connect(\"%s\",\"%s?user=%s&password=%s\")"
                .formatted(
                    backend == Backend.MYSQL
                        ? "com.mysql.cj.jdbc.Driver"
                        : "org.mariadb.jdbc.Driver",
                    source.get("url"),
                    source.get("user"),
                    source.get("password")),
            "=A1." + large + ".total(sum(len(s)))",
            "=A1." + large,
            "=[A2,A3.fetch(1).n,A1.query@1(\"select 7\"),A3.total(count(1))]",
            "=A1." + large + ".fetch(1)",
            "=A4");
    java.environment().remove("JAVA_TOOL_OPTIONS");
    Process process = java.redirectErrorStream(true).start();
    assertThat(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
        .endsWith("[100000000, 1m, 7, 99999]");
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "MYSQL"})
  void itsStringsAndCommentsHideNoPlaceholder(Backend backend) throws SQLException {
    Map<String, String> source = new HashMap<>(backend.newDatabase(home, "syntax"));
    assertThat(
            Backend.folder(home, source)
                .run(
                    "=db.query@1(\"select 'it\\\\'s?', \\\"a\\\\\\\"?\\\", 2 in (?), 'x' # it's a ?\\n, 1--?\",[1,2],3)"))
        .isEqualTo("[\"it's?\", \"a\\\"?\", 1, \"x\", 4]");
    assertThat(Backend.folder(home, source).run("$(db)select 'it\\'s' s, 2 in (?) n;[1,2]", "=A1"))
        .isEqualTo("[{s:\"it's\", n:1}]");
    source.put("property.sessionVariables", "sql_mode='NO_BACKSLASH_ESCAPES'");
    assertThat(
            Backend.folder(home, source)
                .run("=db.query@1(\"select 'c:\\\\', 2 in (?), 'x'\",[1,2])"))
        .isEqualTo("[\"c:\\\\\", 1, \"x\"]");
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "MYSQL"})
  void whatNoTypeOfSplHoldsIsANumberOrText(Backend backend) throws SQLException {
    assertThat(
            backend
                .open(home, "odd")
                .run(
                    ">db.execute(\"create table t(a bool, b bool, c time, d time, e time, f year, g date, h float, i date)\")",
                    ">db.execute(\"insert into t values(1,5,'30:00:00','-00:30:00','06:00:00',2024,'0000-00-00',0.1,'2024-05-00')\")",
                    "=db.query@1(\"select * from t\")"))
        .isEqualTo(
            "[true, 5, \"30:00:00\", \"-00:30:00\", time\"06:00:00\", 2024, \"0000-00-00\", 0.1, \"2024-05-00\"]");
  }
}
