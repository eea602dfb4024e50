package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.api.SparException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Pushdown changes the SQL, and never the answer. */
class PushdownTest {
  private static final String CURSOR = "=db.cursor(\"select * from t\").";
  private static final String QUERY = "=db.query(\"select * from t\").";

  private static final List<String> CONDITIONS =
      List.of(
          "n==2",
          "n!=2",
          "n<2",
          "n<=2",
          "n>2",
          "n>=2",
          "2>n",
          "n==null",
          "n!=null",
          "n>null",
          "n<=null",
          "n==m",
          "n!=m",
          "n<m",
          "n>=m",
          "!(n>m)",
          "n",
          "!n",
          "n<2.5",
          "x>1",
          "x==n",
          "x/4>0.5",
          "n/2==1.5",
          "!(n>1 && s==\"a\")",
          "n>3 || !(x<2)",
          "s==\"a\"",
          "s!=\"a\"",
          "s<\"a\"",
          "s>=\"B\"",
          "s==u",
          "s==\"\"",
          "s==\"o'k\"",
          "s>\"5\"",
          "between(n,1:3)",
          "!between(n,m:3)",
          "[1,3].contain(n)",
          "![1,3].contain(n)",
          "[null,\"a\"].contain(s)",
          "![null,2].contain(n)",
          "![].contain(n)",
          "n%2==1",
          "big>9007199254740992",
          "n==floor",
          "~.n==2");

  /** SQLite has no such types, and its integers may all be too long to add. */
  private static final List<String> TYPED_CONDITIONS =
      List.of(
          "n+1==1",
          "n+m>3",
          "n-m<0",
          "1-n==1",
          "n*m<4",
          "n*2147483647>2147483647",
          "x+x==3",
          "x*n>3",
          "ok",
          "!ok",
          "ok==false",
          "d>date(\"2024-01-02\")",
          "d<at",
          "at==datetime(\"2024-01-02 10:00:00\")",
          "year(d)==2024",
          "month(at)<2",
          "price>1.1",
          "price*n>3",
          "price==2",
          "price<decimal(\"1.15\")",
          "at>since",
          "price==1.1",
          "price>=1.15",
          "at>datetime(\"2024-01-02 10:00:00\")");

  private static final List<String> SUMMARIES =
      List.of(
          "groups(n;count(1):c,sum(m),avg(m),min(x),max(x),count(s),icount(s))",
          "groups(s;sum(x):t,avg(x))",
          "groups(s,n;sum(m)/count(1):r,count(x>1))",
          "groups@u(s;count(1))",
          "groups@0(s;max(n))",
          "groups(n%2:k;max(big))",
          "groups(;sum(n),count(1))",
          "select(id<0).groups(;sum(n),count(1))",
          "select(id<0).groups@t(s;sum(n))",
          "select(n>1).new(s:k,m:v).groups(k;sum(v))",
          "derive(n%3:k).select(k!=1).groups(k;count(1))",
          "groups(#2;count(1))",
          "groups(;top(3;n))",
          "groups(;top(-3;n))",
          "groups(;top(3,-x))",
          "groups(;top@0(3;n))");

  private static final List<String> ON_TABLES =
      List.of(
          "sum(n)",
          "count(s)",
          "len()",
          "avg(n)",
          "min(x)",
          "icount(s)",
          "select(id<0).len()",
          "select(id<0).sum(n)",
          "select(id<0).count()",
          "top(4;n)",
          "top(-4;n)",
          "top(4,x)",
          "top(4;n,-m)",
          "sort(n).to(30)",
          "sort(n:-1,m).to(4)",
          "select(n>1).to(3)",
          "select(n>1).(s)",
          "select(n>1).new(id,d,ok,at)",
          "select(n>1 && len(s)==1).groups(s;count(1))",
          "select(n>2).derive(m:k).select(k>1)");

  private static final List<String> TYPED_SUMMARIES =
      List.of(
          "groups(ok;sum(price),avg(price),max(price),min(d),max(at))",
              "groups(year(d):y,month(d):o;sum(n*m),sum(price*n))",
          "groups(at;sum(n+m),min(n-m),count(ok))", "groups(price;count(1))");

  private static final List<String> LEFT_ALONE =
      List.of(
          "select(#>3 && n>1)",
          "select(n>n[-1])",
          "select(s==1)",
          "select(n==\"2\")",
          "select([\"2\"].contain(n))",
          "select(d==\"2024-01-02\")",
          "select(d!=\"2024-01-02\")",
          "select(ok==\"true\")",
          "select(x==decimal(\"0.75\"))",
          "select([1.1,1.15].contain(price))",
          "select(at<now())",
          "select(n/m>1)",
          "select(big+1>0)",
          "select(s<u)",
          "select(s<\"ｚ\")",
          "groups(n;min(s),max(s))",
          "groups@o(n;count(1))",
          "groups(n;s)",
          "groups(n+0.5;count(1))",
          "groups(n;min@0(m))",
          "top(3;s)",
          "sort(s).to(5)",
          "select(id<0).derive(1:k).count()",
          "select(id<0).derive(1:k).len()",
          "new(n,n:m,m:k).select(m>k)");

  private static final List<String> OWN_SQL =
      List.of(
          "select * from t order by x desc, id",
          "select * from t; -- all",
          "select * from t -- all",
          "/* a; */ select * from t order by id desc limit 9;",
          "with w as (select * from t where s<>';') select * from w",
          "select n,m as n,s from t",
          "select n,m+1,s as \\\"a b\\\",s from t",
          "select n,s from t union all select m,u from t",
          "select n,s,count(*) from t group by n,s order by 3,1,2",
          "select n,s,row_number() over (order by id) as spl_row from t");

  @TempDir Path home;

  static String explain(DataFolder folder, String script) {
    return folder.spar().compile(script).call().explain(false);
  }

  /** Its indexes give the rows in other orders, and its strings sort otherwise than Java's. */
  private DataFolder sample(Backend backend) throws SQLException {
    DataFolder folder = backend.open(home, "sample");
    String text = backend == Backend.SQLITE ? "varchar(9) collate nocase" : "varchar(9)";
    folder.run(
        ">db.execute(\"create table t(id int, n int, m int, big bigint, x float8, price numeric(9,2), s %s, u %1$s, ok boolean, d date, at timestamp)\")"
            .formatted(text),
        "=[\"a\",\"A\",\"b\",\"B\",null,\"\",\"o'k\",\"é\",\"a \",\"😀\",\"10\"]",
        "=[null,3,-1,2,0,1,4]",
        ">db.execute(to(200),\"insert into t values(?,?,?,?,?,?,?,?,?,?,?)\",~*37%211,A3(~%7+1),A3(~\\3%7+1),"
            + "A3(~%5+1)*9007199254740993,A3(~%6+1)*0.75,[null,decimal(\"1.10\"),2,decimal(\"1.15\")](~%4+1),A2(~%11+1),A2(~%9+1),"
            + "[true,false,null](~%3+1),if(~%8>0,date(\"2023-12-30\")+~%5),if(~%9>0,datetime(\"2024-01-02 10:00:00\")-~%4))",
        ">db.execute(\"update t set at='2024-01-02 10:00:00.0004' where id<20\")",
        ">[\"id\",\"n\",\"s\",\"x\"].run(db.execute(\"create index by_\"+~+\" on t(\"+~+\")\"))");
    return folder.with("spl.batchRows", "64");
  }

  private static void check(
      SoftAssertions all, DataFolder folder, String chain, boolean mustBePushed) {
    String script = ">floor=2,since=datetime(1704186000000)\n" + chain;
    all.assertThat(outcome(folder, script))
        .as(chain)
        .isEqualTo(folder.with("spl.pushdown", "off").run(script));
    if (mustBePushed) {
      all.assertThat(explain(folder, script)).as(chain).contains("spl_query");
    }
  }

  private static String outcome(DataFolder folder, String script) {
    try {
      return folder.run(script);
    } catch (SparException e) {
      return e.getMessage();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "H2", "SQLITE"})
  void filtersKeepTheSameRowsInTheSameOrder(Backend backend) throws SQLException {
    DataFolder folder = sample(backend);
    SoftAssertions all = new SoftAssertions();
    for (String condition :
        Stream.concat(CONDITIONS.stream(), TYPED_CONDITIONS.stream()).toList()) {
      boolean pushed = backend != Backend.SQLITE || CONDITIONS.contains(condition);
      check(all, folder, CURSOR + "select(" + condition + ").fetch()", pushed);
      // Here no filter runs in Spar, which would hide rows that the SQL let through wrongly.
      check(all, folder, CURSOR + "select(" + condition + ").total(count(1),sum(id))", false);
    }
    all.assertAll();
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "H2", "SQLITE"})
  void summariesAndFirstRowsAreTheSame(Backend backend) throws SQLException {
    DataFolder folder = sample(backend);
    SoftAssertions all = new SoftAssertions();
    SUMMARIES.forEach(steps -> check(all, folder, CURSOR + steps, true));
    SUMMARIES.forEach(steps -> check(all, folder, QUERY + steps, true));
    ON_TABLES.forEach(steps -> check(all, folder, QUERY + steps, true));
    TYPED_SUMMARIES.forEach(steps -> check(all, folder, CURSOR + steps, backend != Backend.SQLITE));
    LEFT_ALONE.forEach(steps -> check(all, folder, QUERY + steps, false));
    all.assertAll();
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "H2", "SQLITE"})
  void theScriptsOwnSqlKeepsWorking(Backend backend) throws SQLException {
    DataFolder folder = sample(backend);
    SoftAssertions all = new SoftAssertions();
    for (String sql : OWN_SQL) {
      for (String steps : List.of("select(n>1)", "groups@u(s;sum(n))", "top(3;n)", "(s)")) {
        check(all, folder, "=db.query(\"" + sql + "\")." + steps, false);
      }
    }
    check(
        all,
        folder,
        "=db.query(\"select * from t where m in (?) and id>?\",[1,2],9).select(n<3).top(2;x)",
        true);
    String special =
        switch (backend) {
          case POSTGRESQL -> "=db.query(\"select * from t for update\").select(n>1)";
          case H2 -> "=db.query(\"call abs(-3)\").select(#1>1)";
          default -> "=db.query(\"pragma table_info(t)\").select(cid>1)";
        };
    check(all, folder, special, false);
    all.assertAll();
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "H2", "SQLITE"})
  void aVariableMayChangeWhileACursorIsRead(Backend backend) throws SQLException {
    SoftAssertions all = new SoftAssertions();
    check(
        all,
        sample(backend),
        CURSOR + "select(n>floor)\n>A2.fetch(1),floor=-9\n=A2.fetch().m(-9:-1).(id)",
        false);
    all.assertAll();
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "H2", "SQLITE"})
  void infinitiesGiveOneAnswer(Backend backend) throws SQLException {
    DataFolder folder = backend.open(home, "infinite");
    folder.run(
        ">db.execute(\"create table t(id int, x float8)\")",
        ">db.execute([1/0,-1/0,2.5,null],\"insert into t values(?,?)\",#,~)");
    SoftAssertions all = new SoftAssertions();
    for (String steps :
        List.of(
            "sum(x)",
            "avg(x)",
            "max(x)",
            "select(x>0).sum(x)",
            "select(x-x==0).(id)",
            "select(x*0>0).(id)",
            "select(x*0==null).len()",
            "groups(x*0;count(1))",
            "top(2;x*0)")) {
      check(all, folder, QUERY + steps, false);
    }
    all.assertAll();
    assertThat(folder.run(QUERY + "sum(x)")).isEqualTo("NaN");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "H2", "SQLITE"})
  void eachRunHasItsOwnValues(Backend backend) throws SQLException {
    DataFolder folder = sample(backend);
    SoftAssertions all = new SoftAssertions();
    for (String steps : List.of("len()", "select(m>1).(id)", "groups@u(m;count(1))", "top(2;x)")) {
      check(
          all, folder, "=[0,9,3].(db.query(\"select * from t where n>?\",~)." + steps + ")", true);
      check(
          all,
          folder,
          "=[0,9,3].(floor=~,db.query(\"select * from t\").select(n>floor)." + steps + ")",
          true);
    }
    all.assertAll();
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "H2", "SQLITE"})
  void joinsOnOneConnectionGiveTheSameRowsInTheSameOrder(Backend backend) throws SQLException {
    DataFolder folder = sample(backend);
    SoftAssertions all = new SoftAssertions();
    String first = "db.query(\"select * from t where id>?\",150)";
    String second = "db.query(\"select * from t where id<? order by x desc,id\",40).select(m!=3)";
    String sides = "=" + first + "\n=" + second + "\n";
    for (String join :
        List.of(
            "join(A2:a,n;A3:b,m)",
            "join@1(" + first + ":a,s,n;" + second + ":b,u,m)",
            "join(A2:a,id%50;A3:b,id)")) {
      for (String steps :
          List.of(
              "len()",
              "groups(b.s;count(1),sum(a.x),max(b.id))",
              "groups@u(a.m,b.n;count(b.id))",
              "select(a.m<b.n || b.s==null).new(a.id,b.id:other,b.s,a.price,b.d,b.at,b.ok)",
              "select(a.id<0).new(a.id)",
              "select(a.id<0).groups(;count(1))",
              "select(b.x>1).new(a.s:k,b.n:v).groups(k;sum(v))",
              "select(a.id<0).sum(b.n)")) {
        String script = (join.contains("A2") ? sides : "") + "=" + join + "." + steps;
        check(all, folder, script, false);
        boolean showsOrder = steps.contains("@u") || !steps.matches(".*(len|groups|sum)\\(.*");
        all.assertThat(explain(folder, ">floor=2\n" + script).contains(" JOIN "))
            .as(script)
            .isEqualTo(backend == Backend.POSTGRESQL && !showsOrder);
      }
    }
    for (String leftAlone :
        List.of(
            "join(A2:a,n;A3:b,m).select(a.m>3).new(a.id,b).icount(b)",
            "join@f(A2:a,id;A3:b,n).len()",
            "join(A2:a,s;A3:b,id).len()",
            "join(A2:a,x;A3:b,n).len()",
            "join(A2:a,n;A3:b,m).select(a.m>3 && len(b.s)==1).len()",
            "join(A2:a,d;A3:b,d).len()",
            "join(A2:a,n;A3:b,m).select(a.m>3).derive(b.id).(b.s)")) {
      check(all, folder, sides + "=" + leftAlone, false);
    }
    check(
        all,
        folder,
        "=join(db.query(\"select * from t\"):a,id;db.query@x(\"select * from t\"):b,n).len()",
        false);
    for (String between :
        List.of(">db.execute(\"update t set n=n\")", ">db.close()", "=db.query@x(\"select 1\")")) {
      check(all, folder, sides + between + "\n=join(A2:a,n;A3:b,m).len()", false);
    }
    all.assertAll();
  }

  @Test
  void aJoinWhoseOrderMayChangeIsPushedWithItsFilters() throws SQLException {
    DataFolder folder = sample(Backend.POSTGRESQL);
    DataFolder unordered = folder.with("spl.pushdown", "unordered");
    for (String filter : List.of("a.id<4", "a.id<0")) {
      String join =
          "=join@1(db.query(\"select * from t\"):a,id;db.query(\"select * from t\"):b,n).select("
              + filter
              + ").new(a.id,b.id:other,b.s,a.price,b.d,b.at,b.ok).sort(id,other)";
      assertThat(explain(unordered, join)).contains(" LEFT JOIN ");
      assertThat(unordered.run(join)).isEqualTo(folder.with("spl.pushdown", "off").run(join));
    }
  }

  @Test
  void aChainMaySpanCellsUntilTheDatabaseChanges() throws SQLException {
    DataFolder folder = sample(Backend.H2);
    String query = "=db.query(\"select * from t\")\n";
    assertThat(explain(folder, query + "=A1.groups(s;sum(n))")).contains("GROUP BY");
    assertThat(
            folder.run(query + "=db.query(\"select * from old table (delete from t)\")\n=A1.len()"))
        .isEqualTo("200");
  }

  @Test
  void sqliteColumnsOfMixedTypesAreLeftAlone() throws SQLException {
    DataFolder folder = Backend.SQLITE.open(home, "mixed");
    folder.run(
        ">db.execute(\"create table t(n int)\"),db.execute([1,\"x\",2.5,null],\"insert into t values(?)\",~)");
    assertThat(folder.run(QUERY + "avg(n)")).isEqualTo("1.75");
  }

  @Test
  void explainShowsSqlWithBoundValues() throws SQLException {
    DataFolder folder = sample(Backend.POSTGRESQL);
    String script = ">who=\"pri\"+\"vate\"\n" + CURSOR + "select(s==who && n>2).groups(m;sum(x))";
    assertThat(explain(folder, script))
        .contains("WHERE", "GROUP BY", "SUM(", "CAST(? AS VARCHAR)")
        .doesNotContain("private", PostgresServer.PASSWORD, "jdbc:");
    assertThat(explain(folder, QUERY + "top(3;x)")).contains("ORDER BY", "FETCH");
    assertThat(explain(folder, QUERY + "(s)")).contains("SELECT \"s\" FROM");
    assertThat(explain(folder.with("spl.pushdown", "off"), script)).doesNotContain("WHERE");
    assertThat(explain(folder.with("spl.pushdown", "unordered"), QUERY + "select(id==3)"))
        .contains("NOT MATERIALIZED");
  }
}
