package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.spar.api.Permission;
import dev.spar.api.Spar;
import dev.spar.api.SparException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Patterns and folders as tables. In scripts and results, a backtick stands for a double quote. */
class DatasetTest {
  private static final List<Map<String, String>> MODES =
      List.of(
          Map.of("spl.threads", "3"),
          Map.of("spl.planner", "never", "spl.threads", "1"),
          Map.of("spl.planner", "always", "spl.threads", "3"),
          Map.of("spl.planner", "always", "spl.batchRows", "3", "spl.memory", "2k"));

  @TempDir Path home;

  private String run(Map<String, String> mode, String... lines) {
    String script = String.join("\n", lines).replace('`', '"') + "\n=json([A" + lines.length + "])";
    Spar spar = Spar.builder().set("spl.home", home).open();
    String json = String.valueOf(spar.with(mode).compile(script).call().value());
    return json.substring(1, json.length() - 1).replace('"', '`');
  }

  private void gives(String expected, String... lines) {
    for (Map<String, String> mode : MODES) {
      assertThat(run(mode, lines)).as("%s in %s", List.of(lines), mode).isEqualTo(expected);
    }
  }

  private void fails(String message, String... lines) {
    for (Map<String, String> mode : MODES) {
      assertThatThrownBy(() -> run(mode, lines))
          .isInstanceOf(SparException.class)
          .hasMessageContaining(message);
    }
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(home.resolve(name).getParent());
    Files.writeString(home.resolve(name), text);
  }

  private List<String> tree() throws IOException {
    try (Stream<Path> all = Files.walk(home)) {
      return all.skip(1).map(path -> home.relativize(path).toString()).sorted().toList();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "csv.gz", "txt", "json", "jsonl", "parquet", "btx", "xlsx"})
  void filesAreUnitedByColumnNameInNameOrder(String extension) {
    run(
        MODES.get(0),
        ">T(`d/b.%s`:[{n:3,id:2,note:`x`}])".formatted(extension),
        ">T(`d/a.%s`:[{id:1,n:2}])".formatted(extension),
        ">T(`d/sub/c.%s`:[{id:3}])".formatted(extension),
        ">file(`d/_SUCCESS`).write(``),file(`d/README.md`).write(`hello`)");
    String two = "{`id`:1,`n`:2,`note`:null},{`id`:2,`n`:3,`note`:`x`}";
    String three = "[" + two + ",{`id`:3,`n`:null,`note`:null}]";
    gives("[" + two + "]", "=T(`d/*." + extension + "`)");
    gives(three, "=T@c(`d/**/?." + extension + "`).fetch()");
    gives(three, "=T(`d`)");
    gives(three, "$select * from 'd'");
    gives("[{`c`:3}]", "$select count(*) as c from 'd/'");
    gives("[null,`x`,null]", "=T(`d`,note).(note)");
    gives("`d/sub/c." + extension + "`", "=T@f(`d`).select(id==3).filename");
    gives("[{`filename`:`d/b." + extension + "`}]", "$select filename from 'd' where n=3");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 13, 39})
  void aTypeDoesNotDependOnWhichFileDecidesIt(int deciding) throws IOException {
    for (int file = 0; file < 40; file++) {
      write(
          "d/k=%d/f.csv".formatted(100 + file),
          "id,zip,n,day\n%d,%s\n"
              .formatted(file, file == deciding ? "00501,1.5,25/04/2024" : "501,2,03/04/2024"));
    }
    String row = "[`501`,true,`2024-04-03`]";
    String fields = ".([zip,!ifnumber(zip) && string(n)==`2.0`,day])(1)";
    gives(row, "=T(`d`).select(id==5)" + fields);
    gives(row, "=T(`d`).select(k==105)" + fields);
    gives(row, "=T@c(`d`).select(id==5).fetch(1)" + fields);
    gives(row, "=file(`d/*/*.csv`).cursor@tc(;2:8).fetch(1)" + fields);
    gives(row, "$select zip, n, day from 'd' where k=105", "=A1" + fields);
    gives("[{`zip`:`00501`,`c`:1},{`zip`:`501`,`c`:39}]", "=T(`d`).groups(zip;count(1):c)");
    gives("[{`c`:39}]", "$select count(*) as c from 'd' where zip='501'");
    gives("`501`", "=T(`d`).select@1(id==1).zip");
  }

  @Test
  void aValueLateInALargeFileDecidesForTheOthers() throws IOException {
    write("a.csv", "zip\n501\n");
    write("b.csv", "zip\n" + "12345678\n".repeat(150_000) + "007\n");
    for (Map<String, String> mode : MODES.subList(0, 3)) {
      assertThat(run(mode, "=T(`*.csv`).groups(zip;count(1):c).(zip)"))
          .isEqualTo("[`007`,`12345678`,`501`]");
      assertThat(run(mode, "$select zip from '*.csv' limit 1")).isEqualTo("[{`zip`:`501`}]");
    }
  }

  @Test
  void datesThatNoFileSettlesAreAnError() throws IOException {
    write("a.csv", "day\n03/04/2024\n");
    write("b.csv", "day\n05/04/2024\n");
    fails("ambiguous", "=T(`*.csv`).(day)");
    gives("[4,4]", "=file(`*.csv`).import@tc(day:date:`d/M/yyyy`).(month(day))");
  }

  @Test
  void storedTypesWiden() {
    run(
        MODES.get(0),
        ">T(`a.parquet`:[{n:1,x:1,code:7,day:date(`2024-01-02`),none:null}])",
        ">T(`b.parquet`:[{n:5000000000,x:2.5,code:`A`,day:datetime(`2024-01-03 10:00:00`),none:4}])");
    gives(
        "[1,`1.0`,`7`,`2024-01-02 00:00:00`,null]",
        "=T(`*.parquet`).select(code==`7`).([n,string(x),code,day,none])(1)");
    gives(
        "[{`n`:5000000001,`x`:3.5,`c`:`7`,`s`:4}]",
        "$select sum(n) as n, sum(x) as x, min(code) as c, sum(none) as s from '*.parquet'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv"})
  void aFilterOnAFolderLeavesTheOtherFilesOut(String extension) throws IOException {
    run(MODES.get(0), ">T(`s/year=*/*." + extension + "`:to(6).new(2021+~%3:year,~:n))");
    Files.createDirectories(home.resolve("s/year=1999"));
    Files.write(home.resolve("s/year=1999/bad." + extension), new byte[] {0, 0, 0, 0});
    Map<String, String> usual = MODES.get(0);
    assertThat(run(usual, "=T(`s`).select(year==2022).sum(n)")).isEqualTo("5");
    assertThat(run(usual, "=T(`s`).select(year==2050).len()")).isEqualTo("0");
    if (extension.equals("parquet")) { // For text, SQL reads the first rows to learn the types.
      assertThat(run(usual, "$select sum(n) as n from 's' where year >= 2022 and n > 0"))
          .isEqualTo("[{`n`:12}]");
    }
    fails("bad." + extension, "=T(`s`).sum(n)");
  }

  @Test
  void folderValuesAreTypedTogether() throws IOException {
    write("d/m=01/day=2024-01-31/a.csv", "n\n1\n");
    write("d/m=11/day=NULL/a.csv", "n\n2\n");
    write("d/loose.csv", "n,m\n3,own\n");
    gives("[[`01`,31],[`11`,null]]", "=T(`d/*/*/*.csv`).([m,day(day)])");
    gives("[1,11]", "=file(`d/*/*/*.csv`).import@tci(m:int)");
    gives("[3]", "=T(`d`).select(m==`own`).(n)");
    gives("[{`n`:1}]", "$select n from 'd' where day = '2024-01-31'");
  }

  @Test
  void badSetsAreRefused() throws IOException {
    write("d/a.csv", "n\n1\n");
    write("d/b.json", "[1]");
    write("e/notes.md", "");
    write("f/empty.csv", "");
    write("f/.hidden.csv", "n\n1\n");
    write("what?.csv", "n\n7\n");
    write("whatx.csv", "n\n8\n");
    fails("no file matches d/*.parquet", "=T(`d/*.parquet`)");
    fails("different formats", "=T(`d`)");
    fails("no file of a known format", "=T(`e`)");
    fails("not records", "=T(`d/*.json`)");
    fails("nope", "=T(`d/*.csv`,nope)");
    fails("stands for many", "=file(`d/*.csv`).cursor@tcx()");
    fails("no connector for gs://", "=T(`gs://bucket/a.csv`)");
    fails("a local file is needed", "=directory(`s3://bucket/*.csv`)");
    gives("null", "=T(`f/*.csv`)");
    gives("[7]", "=T(`what?.csv`).(n)");
  }

  @Test
  void linksAreFollowedButNoFileIsReadTwice() throws IOException {
    write("d/2024/a.csv", "n\n1\n");
    write("elsewhere/b.csv", "n\n2\n");
    Files.createSymbolicLink(home.resolve("d/0latest"), home.resolve("d/2024"));
    Files.createSymbolicLink(home.resolve("d/2024/up"), home.resolve("d"));
    Files.createSymbolicLink(home.resolve("d/more"), home.resolve("elsewhere"));
    gives("[`d/2024/a.csv`,`d/more/b.csv`]", "=T@f(`d`).(filename)");
    Files.createSymbolicLink(home.resolve("d/gone.csv"), home.resolve("nowhere"));
    fails("d/gone.csv", "=T(`d`)");
  }

  @Test
  void noLinkLeadsOutOfTheRoot() throws IOException {
    write("root/files/a.csv", "n\n1\n");
    write("root/folders/a.csv", "n\n1\n");
    write("outside/private.csv", "secret\n42\n");
    Files.createSymbolicLink(home.resolve("root/files/b.csv"), home.resolve("outside/private.csv"));
    Files.createSymbolicLink(home.resolve("root/folders/link"), home.resolve("outside"));
    Path root = home.resolve("root");
    Spar spar =
        Spar.builder()
            .set("spl.home", root)
            .open()
            .confinedTo(root, Set.of(Permission.WRITE), List.of());
    for (String script :
        List.of(
            "=T(`files/*.csv`)",
            "=T(`folders`)",
            "=T(`folders/link/*.csv`)",
            "=T(`../outside/*.csv`)",
            "$select count(*) from 'folders/**/*.csv'",
            ">T(`folders/link/k=*/*.csv`:[{k:1,n:1}])",
            ">T(`./k=*/*.csv`:[{k:1,n:1}])",
            "=T(`-`)")) {
      assertThatThrownBy(() -> spar.compile(script.replace('`', '"')).call().value())
          .as(script)
          .hasMessageContaining("ACCESS_DENIED")
          .hasMessageNotContaining("private");
    }
    assertThat(spar.compile("=T(\"folders/*.csv\").len()").call().value()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv", "jsonl", "btx"})
  void partitionsReadBack(String extension) {
    gives(
        "true",
        "=[`a/b`,`50%`,`..`,`NULL`,``,null,`x=y `,`é*`,`a+b`]",
        "=to(900).new(~:id,A1(~%9+1):tag,date(`2024-02-28`)+~%2:day,if(~>800,~/4):x)",
        ">T(`out/tag=*/day=*/*.%s`:A2.cursor())".formatted(extension),
        "=T(`out`).sort(id).([id,tag,day,x])==A2.([id,tag,day,x])");
  }

  @Test
  void duckDbAndSparReadEachOthersPartitions() throws SQLException {
    run(
        MODES.get(0),
        "=to(60000).new(~:id,[`a b`,`c/d`,null](~%3+1):tag)",
        "$select * into 'ours/tag=*/*.parquet' from {A1}");
    List<String> found = new ArrayList<>();
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = duck.createStatement()) {
      String ours = "'" + home + "/ours/*/*.parquet'";
      try (ResultSet rows =
          sql.executeQuery("select tag, sum(id) from " + ours + " group by 1 order by 1")) {
        while (rows.next()) {
          found.add(rows.getString(1) + ":" + rows.getLong(2));
        }
      }
      sql.execute(
          "copy (from %s) to '%s/theirs' (format parquet, partition_by (tag))"
              .formatted(ours, home));
    }
    assertThat(found).containsExactly("a b:600030000", "c/d:599990000", "null:600010000");
    assertThat(run(MODES.get(0), "=T(`theirs`).groups(tag;sum(id):s).([tag,s])"))
        .isEqualTo("[[null,600010000],[`a b`,600030000],[`c/d`,599990000]]");
  }

  @Test
  void aWriteReplacesAllPartitionsOrNone() throws IOException {
    String first = ">T(`out/k=*/*.csv`:to(4).new(~%2:k,~:n))";
    run(MODES.get(0), first);
    List<String> before = tree();
    fails("k", ">T(`out/k=*/*.csv`:[{n:1}])");
    fails("zero", ">T(`out/k=*/*.csv`:to(9).cursor().new(~:k,1\\(9-~):n))");
    fails("blob", ">T(`out/k=*/*.csv`:[{k:5,n:1},{k:6,n:blob([255])}])");
    fails("several kinds", ">T(`out/k=*/*.parquet`:[{k:5,n:1},{k:6,n:`a`}])");
    fails("does not fit the pattern", ">T(`out/j=*/*.csv`:[{j:1,n:1}])");
    fails("cannot append", ">file(`out/k=*/*.csv`).export@atc([{k:1,n:1}])");
    fails("cannot write to the pattern", ">T(`out/*.csv`:[{k:1,n:1}])");
    fails("cannot write to the pattern", ">T(`k=*/*.csv`:[{k:1,n:1}])");
    assertThat(tree()).isEqualTo(before);

    gives("[[0,2],[0,4],[1,9]]", ">T(`out/k=1/*.csv`:[{n:9}])", "=T(`out`).([k,n])");
    gives(
        "[7,7]", first, ">T(`out/k=*/*.csv`:T@c(`out`).select(k==0).new(7:k,n))", "=T(`out`).(k)");
    gives("[`n`,`k`]", ">T(`out/k=*/*.csv`:create(k,n))", "=T(`out`).fname()");
    assertThat(tree()).hasSize(3);
  }

  @Test
  void theOldFolderComesBackAfterAKillInMidCommit() throws IOException {
    write(".out.old/k=1/a.csv", "n\n1\n");
    write(".out.new/k=2/a.csv", "n\n2\n");
    gives("[1]", "=T(`out`).(n)");
    assertThat(tree()).containsExactly("out", "out/k=1", "out/k=1/a.csv");
  }
}
