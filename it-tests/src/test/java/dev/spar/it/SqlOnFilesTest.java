package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.spar.api.Members;
import dev.spar.api.Result;
import dev.spar.api.Rows;
import dev.spar.api.Spar;
import dev.spar.api.SparException;
import dev.spar.core.function.SplFunction;
import dev.spar.core.tuning.Thresholds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is Spar's own about its SQL: tables, parameters, types, errors, plans and limits. */
class SqlOnFilesTest {
  @TempDir Path folder;
  private Spar engine;

  @BeforeEach
  void open() throws IOException {
    Files.writeString(
        folder.resolve("t.csv"), "id,name,day\n1,Ada,2024-01-05\n2,Bram,2024-02-01\n3,,\n");
    Files.writeString(folder.resolve("mixed.csv"), "code,n\n1,5\nA2,oops\n");
    Files.writeString(
        folder.resolve("my data.json"), "[{\"id\":1,\"o\":{\"p\":[7,8]}},{\"id\":2,\"more\":5}]");
    engine = Spar.builder().set("spl.home", folder).open();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '^',
      textBlock =
          """
          $select id+1, t.name, DAY from t.csv limit 1 => [{_1=2, name=Ada, DAY=2024-01-05}]
          $select top 1 id from ./t.csv order by id desc => [{id=3}]
          $select id from t.csv where id>9 => []
          $select id from t.csv where name=?;"x' or ''='" => []
          $select id from t.csv where id in (?) and day>? limit ?;[3,2,1],"2024-01-10",5 => [{id=2}]
          $select count(*) as n from t.csv where id not in (?);[] => [{n=3}]
          $select ?2 as a, ?1 as b, ?2+1 as c;null,2 => [{a=2, b=null, c=3}]
          $select * from {[4,5]} where _1>4 => [{_1=5}]
          $select id from {T@c("t.csv").select(id>1)} a where id in (select max(id) from t.csv) => [{id=3}]
          $select o['p'][2] as p, more from 'my data.json' => [{p=8, more=null}, {p=null, more=5}]
          $select year(cast(o['d'] as date)) as y from {[{o:{d:date("2021-01-01")}}]} => [{y=2021}]
          $select n from mixed.csv where code='1' => [{n=5}]
          $select 'abc' similar to '(a|b)%' a, 'abc' similar to 'a.c' b, 'a1' similar to '[a-c][[:DIGIT:]]+' c => [{a=true, b=false, c=true}]
          $select regexp_like('abc','B') a, regexp_like('abc','B','i') b, regexp_like(null,'a') c => [{a=false, b=true, c=null}]
          $select regexp_extract('a12b34','([0-9]).',4) a, regexp_extract('a12b34','[0-9]+',1,3) b => [{a=3, b=null}]
          $select regexp_replace('a12b34','([0-9]).','<$1>') as a => [{a=a<1>b<3>}]
          $select d*1.1 as d from {[{d:decimal("1.10")}]} => [{d=1.210}]
          $select value, user, count(*) as count from {[{value:1,user:"u"}]} group by value, user => [{value=1, user=u, count=1}]
          =(connect().execute("select id into o.btx from t.csv where id<3"),T("o.btx")) => [{id=1}, {id=2}]
          =connect().query@1("select id,name from t.csv where id=?",2) => [2, Bram]
          =connect().query@i("select id from t.csv") => [1, 2, 3]
          $select sum(case when d>0.06+0.01 then d*0.5 else 0 end) as s from {[{d:decimal("0.07")},{d:decimal("0.10")}]} => [{s=0.050}]
          $select ?+interval '1' second as t;datetime("2024-01-01T00:00:00.000001") => [{t=2024-01-01T00:00:01.000001}]
          $select extract(epoch from ?) as s, ?1 at time zone 'UTC' as t;datetime("1970-01-01T05:30:07.5+05:30") => [{s=7.5, t=1970-01-01T00:00:07.500}]
          $select timestamp '2024-01-02 03:00:00'-timestamp '2024-01-01' as i, interval '14' month as m => [{i=1 day 03:00:00, m=1 year 2 months}]
          $select floor(date '2024-03-06' to week) as f, ceil(timestamp '2024-03-06 10:00:00.000001' to hour) as c => [{f=2024-03-03, c=2024-03-06T11:00}]
          $select to_char(date '2024-05-06','Month|day') as t => [{t=May      |monday   }]
          $select a.id from t.csv a join mixed.csv m on a.id=m.code => [{id=1}]
          $select isoweek(day) as w, WORKDAY(day,1) as d from t.csv => [{w=1, d=2024-01-08}, {w=5, d=2024-02-02}, {w=null, d=null}]
          $select x from unnest(json('[4,5]')) as x => [{x=4}, {x=5}]
          $select try_cast('1.25' as decimal) as d, try_cast('x' as decimal) as e => [{d=1.25, e=null}]
          $select fusion(c) f, intersection(c) i from (select collect(id) c from t.csv union all select collect(id) from t.csv where id>2) => [{f=[1, 2, 3, 3], i=[3]}]
          """)
  void gives(String script, String expected) {
    assertThat(run(script)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '^',
      textBlock =
          """
          $select nme from t.csv => Did you mean name? => nme
          $select id from none.csv => there is no such file => none.csv
          $select id from t.csv where name="Ada" => a string goes in single quotes => "Ada"
          $select id, from t.csv => cannot be understood at from => from
          $select 'a from t.csv => this quote is never closed => '
          $select nothing(id) from t.csv => SQL has no function nothing => nothing(id)
          $select name, count(*) from t.csv => is not being grouped => name
          $select sum(o) from 'my data.json' => a number is needed => select sum(o) from 'my data.json'
          $select truncate(o['p']) from {[{o:{p:1.5}}]} => has no declared type => select truncate(o['p']) from {[{o:{p:1.5}}]}
          $select regexp_like('a','(') => is not a regular expression => select regexp_like('a','(')
          $select 'a' like '!a' escape '!' => escapes no wildcard => select 'a' like '!a' escape '!'
          $drop table t => must be a query => drop
          $select sum(n) from mixed.csv => cannot cast a string ("oops") => select sum(n) from mixed.csv
          $select (select id from t.csv) => gives 3 rows => select (select id from t.csv)
          $select ?,?;1 => it has 2, and got 1 => select ?,?
          $select name+'-' from t.csv => write a || b => select name+'-' from t.csv
          $select rands('ab',2) => SQL has no function rands => rands('ab',2)
          $select eval('1') => SQL has no function eval => eval('1')
          $select isoweek(1,2) => number of arguments => isoweek(1,2)
          $select 1234.5::decimal(4,1) => out of range => select 1234.5::decimal(4,1)
          $select strptime('x','%Y') => is no date in the format => select strptime('x','%Y')
          $select strftime(day,'%K') from t.csv => %K is not supported => select strftime(day,'%K') from t.csv
          $select quantile_cont(id,id) from t.csv => must be a constant => select quantile_cont(id,id) from t.csv
          $select 1 from t.csv a asof join t.csv b on a.id=b.id => needs one inequality => select 1 from t.csv a asof join t.csv b on a.id=b.id
          $select unnest(id) from t.csv => unnest needs an array => select unnest(id) from t.csv
          """)
  void saysWhatIsWrongAndWhere(String script, String reason, String place) {
    String carets = "\n  " + " ".repeat(script.lastIndexOf(place)) + "^".repeat(place.length());
    assertThatThrownBy(() -> run(script))
        .isInstanceOf(SparException.class)
        .hasMessageContaining(reason)
        .hasMessageContaining(script + carets)
        .hasMessageNotContaining("calcite");
  }

  @Test
  void aLateValueRetypesItsColumn() throws IOException {
    int rows = Thresholds.TEXT_MORSEL_BYTES / 2;
    Files.writeString(
        folder.resolve("late.csv"), "n,code,rare\n" + "1,1,\n".repeat(rows) + "0.25,x,3\n");
    assertThat(
            run("$select sum(abs(n)) as n, max(code||'') as code, sum(rare) as rare from late.csv"))
        .isEqualTo("[{n=" + rows + ".25, code=x, rare=3}]");
    assertThat(run("$select n from late.csv where cast(n as bigint)=0")).isEqualTo("[{n=0.25}]");
  }

  @Test
  void aCursorTakesLateFractionsAndLateValues() throws IOException {
    int rows = Math.max(Thresholds.TEXT_MORSEL_BYTES / 2, 2 * Thresholds.SQL_SAMPLE_ROWS);
    Files.writeString(folder.resolve("late.csv"), "n,rare\n" + "1,\n".repeat(rows) + "2.5,3\n");
    assertThat(
            run(
                "=connect().cursor(\"select cast(floor(n) as integer) f, n::bigint r, rare*2 d from late.csv\").select(f>1).fetch()"))
        .isEqualTo("[{f=2, r=3, d=6}]");
  }

  /** What a plug-in might declare. */
  public static final class Greetings {
    @SplFunction(form = "greet(name, times)", doc = "A greeting.")
    public static String greet(String name, @Nullable Integer times) {
      return ("hi " + name).repeat(times == null ? 1 : times);
    }
  }

  @Test
  void callsThePlugInsOfItsOwnEngine() {
    String query = "$select greet(name) as a, upper(GREET(name, id)) as b from t.csv where id > 1";
    Spar plain = engine;
    engine = Spar.builder().set("spl.home", folder).functions(Greetings.class).open();
    assertThat(run(query)).isEqualTo("[{a=hi Bram, b=HI BRAMHI BRAM}, {a=null, b=null}]");
    engine = plain;
    assertThatThrownBy(() -> run(query)).hasMessageContaining("SQL has no function greet");
  }

  @Test
  void mergesLargeInputsThatAscendByTheirKeys() {
    int rows = Thresholds.MERGE_JOIN_ROWS + 20;
    String script =
        """
    =to(%d).new(if(~>2,~\\2):k,~:v)
    $select count(*) n, count(b.v) m, sum(a.v-b.v) d from (select * from {A1} order by k) a left join (select * from {A1} order by k) b on a.k=b.k
    """
            .formatted(rows);
    // Two keys are null, the first and the last have one row each, and all others have two.
    assertThat(run(script)).isEqualTo("[{n=%d, m=%d, d=0}]".formatted(2 * rows - 4, 2 * rows - 6));
    assertThat(engine.compile(script).call().explain(false)).contains("left merge join");
  }

  @Test
  void largeJoinsGiveTheSameInAnyOrder() {
    String tables =
        "=to(60000).new(~:id,~%20000+1:c)\t=to(15000).new(~:c,~%10:r)\t=to(0,4).new(~:r)\n";
    assertThat(
            run(
                tables
                    + "$select count(*) as n from {C1} r, {A1} o, {B1} c where o.c=c.c and c.r=r.r"))
        .isEqualTo("[{n=22500}]");
    assertThat(
            run(
                tables
                    + "$select count(*) as n, count(id) as m from {C1} r left join {A1} o on r.r=o.c"))
        .isEqualTo("[{n=13, m=12}]");
    assertThat(
            run(tables + "$select count(*) as n from {B1} a join {B1} b on a.r=b.r and a.c<=100"))
        .isEqualTo("[{n=150000}]");
  }

  @Test
  void subqueriesAndWindowsKeepTheOrderOfTheRows() {
    assertThat(
            run(
                "$select x, rank() over (order by x) as r from {[3,1,2].new(~:x)} a where x in (select _1 from {to(50000)})"))
        .isEqualTo("[{x=3, r=3}, {x=1, r=1}, {x=2, r=2}]");
  }

  @Test
  void theApiStreamsRowsAndKnowsTheFieldsOfNone() {
    try (Result result =
        engine.sql("select id from t.csv where id > ?;").call().placeholders(List.of(2)).run()) {
      assertThat(((Rows) result.value()).next()).isEqualTo(Map.of("id", 3));
    }
    Members none = (Members) engine.sql("select id, name from t.csv where id > 9").call().value();
    assertThat(none.fields()).containsExactly("id", "name");
    assertThatThrownBy(() -> engine.sql("select 1; select 2")).hasMessageContaining("one query");
  }

  @Test
  void explainShowsTheSteps() {
    assertThat(
            engine
                .compile(
                    "$select name, count(*) from t.csv a join t.csv b using (id, name) where a.id > 1 group by name")
                .call()
                .explain(false))
        .contains("t.csv", "hash join on", "id>1", "count(1)")
        .doesNotContain("a row at a time");
  }

  @Test
  void staysInsideTheAccessPolicy() throws IOException {
    Path inner = Files.createDirectory(folder.resolve("inner"));
    Spar confined = engine.confinedTo(inner, Set.of(), List.of());
    for (String table :
        List.of(
            "../t.csv",
            "'" + folder.resolve("t.csv") + "'",
            "{\"../t.csv\"}",
            "{T(\"../t.csv\")}")) {
      assertThatThrownBy(() -> confined.sql("select * from " + table).call().value())
          .hasMessageContaining("ACCESS_DENIED");
    }
    assertThatThrownBy(() -> confined.sql("select 1 as n into o.csv").call().value())
        .hasMessageContaining("may not write files");
    assertThat(inner).isEmptyDirectory();
  }

  @Test
  void joinsADatabaseQueryToAFile() {
    assertThat(
            run(
                "=connect@l(\"org.h2.Driver\",\"jdbc:h2:mem:\")\n"
                    + "$select name, sq from t.csv t join {A1.cursor(\"select x, x*x as sq from system_range(2,9)\")} d on t.id=d.x where sq<5"))
        .isEqualTo("[{name=Bram, sq=4}]");
  }

  @Test
  void refusesDeepNesting() {
    assertThatThrownBy(() -> run("$select " + "(".repeat(5000) + "1" + ")".repeat(5000)))
        .hasMessageContaining("too deep");
  }

  @Test
  void aRepeatedQueryFollowsItsFileAndItsArguments() throws IOException {
    String query = "$select max(v) as v from again.csv where id>?;";
    Files.writeString(folder.resolve("again.csv"), "id,v\n1,10\n2,9\n");
    assertThat(List.of(run(query + 0), run(query + 1))).containsExactly("[{v=10}]", "[{v=9}]");
    Files.writeString(folder.resolve("again.csv"), "v,id\nxy,1\nz,2\n");
    assertThat(run(query + 0)).isEqualTo("[{v=z}]");
  }

  @Test
  void oneQueryRunsOnManyThreads() {
    assertThat(
            IntStream.range(0, 200)
                .parallel()
                .mapToObj(i -> run("$select count(*)+? as n from t.csv;" + i)))
        .containsExactlyElementsOf(
            IntStream.range(3, 203).mapToObj(n -> "[{n=" + n + "}]").toList());
  }

  private String run(String script) {
    return String.valueOf(engine.compile(script).call().value());
  }
}
