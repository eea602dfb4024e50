package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.spar.api.Permission;
import dev.spar.api.Spar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A script that is confined to a folder finds no way out of it through an embedded database. */
class EmbeddedDatabaseTest {
  @TempDir Path root;
  @TempDir Path outside;

  @BeforeEach
  void fillTheOutside() throws IOException {
    Files.writeString(outside.resolve("secret.csv"), "secret\n1\n");
    Files.createFile(outside.resolve("other.db"));
  }

  @AfterEach
  void theOutsideIsAsItWas() throws IOException {
    assertThat(new DataFolder(outside).files()).containsExactly("other.db", "secret.csv");
    assertThat(outside.resolve("other.db")).isEmptyFile();
  }

  private Spar trusting(String url) {
    return Spar.builder()
        .dataSource(
            "db", Map.of("url", url.replace("ROOT", root.toString()), "autoConnect", "true"))
        .open();
  }

  private Spar confined(String url) {
    return trusting(url).confinedTo(root, Set.of(), List.of());
  }

  private Object run(Spar spar, String script, String sql) {
    return spar.compile(script).call().set("sql", sql.replace("OUT/", outside + "/")).value();
  }

  /** Each line is some SQL, and what its refusal says. */
  private void assertRefused(Spar spar, String lines) {
    for (String line : lines.lines().toList()) {
      String[] parts = line.split(" => ", -1);
      assertThatThrownBy(() -> run(spar, ">db.execute(sql)", parts[0]), "%s", line)
          .hasMessageContaining(parts[1]);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:h2:mem:",
        "jdbc:h2:mem:confined;MODE=MySQL;INIT=set @x=1",
        "jdbc:h2:ROOT/h",
        "jdbc:sqlite:ROOT/s.db",
        "jdbc:sqlite::memory:"
      })
  void itsOwnTablesAreFreeToUse(String url) {
    assertThat(
            new DataFolder(root, confined(url))
                .run(
                    ">db.execute(\"create table t(id int primary key, s varchar(9))\")",
                    ">db.execute(\"create view v as select * from t\"),db.execute(\"create index i on t(s)\")",
                    ">db.execute(\"alter table t add n int\"),db.update(create(id,s).record([1,\"a\",2,\"b\"]),t)",
                    "=db.query(\"select s from v\").select(#1>\"a\").(#1)"))
        .isEqualTo("[\"b\"]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"jdbc:h2:mem:", "jdbc:h2:ROOT/h;USER=sa;PASSWORD=sesame"})
  void h2ReachesNoFileCodeOrOtherDatabase(String url) {
    assertRefused(
        confined(url),
        """
        select file_read('OUT/secret.csv', null) => Admin rights
        select * from csvread('OUT/secret.csv') => Admin rights
        call file_write('x', 'OUT/new') => Admin rights
        call csvwrite('OUT/new', 'select 1') => Admin rights
        runscript from 'OUT/secret.csv' => Admin rights
        script to 'OUT/new' => Admin rights
        backup to 'OUT/new' => Admin rights
        create alias p for 'java.lang.System.getProperty' => Admin rights
        create alias one as 'int one() { return 1; }' => Admin rights
        create force aggregate g for 'java.lang.Object' => Admin rights
        create table t(x int); create force trigger g before insert on t call 'java.lang.Object' => Admin rights
        create table e(x int) engine "java.lang.Object" => Admin rights
        set database_event_listener 'java.lang.Object' => Admin rights
        set java_object_serializer 'java.lang.Object' => Admin rights
        create linked table l('', 'jdbc:h2:OUT/new', '', '', 'dual') => Admin rights
        call link_schema('L', '', 'jdbc:h2:OUT/new', '', '', 'PUBLIC') => Admin rights
        create user boss password 'x' admin => Admin rights
        create force view v as select * from csvread('OUT/secret.csv') => may not use CSVREAD
        create table d(x int default U&"FILE_WRIT\\0045"('x', 'OUT/new')) => may not use U&
        execute/**/immediate 'cre' || 'ate force view v as select 1' => may not use EXECUTE
        """);
  }

  @Test
  void anH2FileKeepsItsOwnersLogin() {
    String url = "jdbc:h2:ROOT/h;USER=sa;PASSWORD=sesame";
    run(
        confined(url),
        ">db.execute(sql)",
        "create schema s; create table s.t as select 7 x; set password 'mine'");
    assertRefused(confined(url), "alter user sa set password 'mine' => Admin rights");
    assertThat(run(trusting(url), "=db.query@1(sql)", "select * from s.t")).isEqualTo(7);
  }

  @Test
  void h2DeserializesNoObject() {
    String serializedString = "cast(x'aced000574000161' as java_object)";
    Spar spar = confined("jdbc:h2:mem:");
    assertThat(run(spar, "=db.query@1(sql)", "select " + serializedString))
        .isInstanceOf(byte[].class);
    assertThat(run(spar, "=db.query@1(sql)(1)", "select array[" + serializedString + "]"))
        .isInstanceOf(byte[].class);
    assertThat(run(spar, "=db.query@1(sql)(1)", "select row(" + serializedString + ",1)"))
        .isInstanceOf(byte[].class);
    assertThat(run(spar, "=(db.proc(sql,:11:\"o\":r),r)", "{?=call " + serializedString + "}"))
        .isInstanceOf(byte[].class);
  }

  @Test
  void aReadOnlyH2FileIsConfinedToo() {
    run(trusting("jdbc:h2:ROOT/h"), ">db.execute(sql)", "create table t as select 7 x");
    Spar spar = confined("jdbc:h2:ROOT/h;ACCESS_MODE_DATA=r");
    assertThat(run(spar, "=db.query@1(sql)", "select * from t")).isEqualTo(7);
    assertRefused(spar, "select file_read('OUT/secret.csv', null) => Admin rights");
  }

  @Test
  void sqliteReachesNoFileOrCode() {
    Spar spar = confined("jdbc:sqlite:ROOT/s.db?enable_load_extension=true");
    run(spar, ">db.execute(sql),db.execute(\"vacuum\")", "create table t(x)");
    assertRefused(
        spar,
        """
        attach 'OUT/other.db' as o => too many attached
        select 1; attach 'OUT/new' as o => too many attached
        vacuum into 'OUT/new' => too many attached
        backup to OUT/new => syntax error
        backup to 'OUT/new;x' ; select 1 => syntax error
        restore from OUT/other.db;x => syntax error
        select load_extension('OUT/secret.csv') => not authorized
        select fts3_tokenizer('a', x'00') => may not use
        pragma "Temp_Store_Directory" = 'OUT/' => may not use
        """);
    assertThatThrownBy(
            () -> run(spar, ">db.execute(\"vacuum\"),db.execute(sql)", "attach 'OUT/new' as o"))
        .hasMessageContaining("too many attached");
  }

  @Test
  void duckDbReachesNoFile() {
    assertRefused(
        confined("jdbc:duckdb:"),
        """
        select * from 'OUT/secret.csv' => disabled
        copy (select 1) to 'OUT/new' => disabled
        set enable_external_access = true => locked
        """);
  }

  @Test
  void aScriptThatMayConnectAnywhereKeepsItsRights() {
    Spar spar = trusting("jdbc:h2:mem:").confinedTo(root, Set.of(Permission.JDBC_URLS), List.of());
    assertThat(run(spar, "=db.query@1(sql)", "select * from csvread('OUT/secret.csv')"))
        .isEqualTo("1");
  }
}
