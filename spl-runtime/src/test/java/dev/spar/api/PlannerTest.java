package dev.spar.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each row is a script, with {@code ¶} between its lines, and a piece of its optimised plans; after
 * {@code !}, a piece that they must lack. Its result must be what it is without the planner.
 */
class PlannerTest {
  @TempDir Path home;

  @BeforeEach
  void writeTables() throws IOException {
    Files.writeString(
        home.resolve("t.csv"),
        "k,v,w,note\nb,3,1.5,x\na,,2.5,y\n,7,0.5,z\nb,1,4.0,y\na,5,,x\nc,3,1.0,q\nb,3,2.0,r\n");
    Files.writeString(home.resolve("d.csv"), "id,name,size\na,Ann,1\nb,Bob,2\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
      =T("t.csv").sort(-v).to(3) => Top first 3
      =T("t.csv").sort(v).to(2) => Top first 2
      =T("t.csv").sort(v).to(-2) => !Top
      =T("t.csv").sort(v[-1]).to(2) => !Top
      =T("t.csv").sort(v).select(w>1) => Sort sort(v) [A1] Filter
      =T("t.csv").sort(v).select(w>100) => Sort sort(v) [A1] Filter
      =T("t.csv").sort(v).select(#>2) => Filter select(#>2) [A1] Sort
      =T("t.csv").sort(v).select(w>w[-1]) => [A1] Sort
      =T("t.csv")¶=A1.sort(v).select(A1.w>2) => [A2] Sort
      =T("t.csv").derive(v*2:d).select(w>1).groups(k;sum(d)) => [A1] Filter early select(w>1) [A1] Scan
      =T("t.csv").derive(v*2:d).select(w>100).sum(d) => [A1] Filter early select(w>100) [A1] Scan
      =T("t.csv").derive(v*2:d).select(d>2).sum(d) => Filter select(d>2) [A1] Project
      =T("t.csv").derive(#:d).select(w>1).sum(d) => Filter select(w>1) [A1] Window
      =T("t.csv").derive(v*2:d).select(w>100).count(d) => Filter select(w>100) [A1] Project
      =T("t.csv").derive(v*2:d).select(w>100) => Filter select(w>100) [A1] Project
      =T("d.csv")¶=T("t.csv").join(k,A1:id,name).select(v>1).groups(name;sum(w)) => [A2] Filter
      =T("d.csv")¶=T("t.csv").join(k,A1:id,name).select(name>"B").groups(name;sum(w)) => !early
      =T("t.csv").group(k).conj(~.sort(-v).to(2)) => first 2 of each group
      =n=1¶=T("t.csv").group(k).(~.sort(w).to(n)) => first 1 of each group
      =T("t.csv").group(k).conj(~.sort(w).to(v)) => !each group
      =T("t.csv").group(k).conj(~.sort(w).to(-1)) => !each group
      =T("t.csv").select(v>100).group(k).conj(~.sort(w).to(1)) => each group
      =T("t.csv").group(k).conj(~.new(k,v-v[-1]:d,#:n,w[-1:0].avg():m)) => in each group
      =T("t.csv").group(k).conj(~.derive(cum(v):c)) => in each group
      =T("t.csv").group(k).(~.derive(v[1]:c)).conj().sum(c) => in each group
      =T("t.csv").select(v>100).group(k).conj(~.new(v)) => in each group
      =T("t.csv").group(k).conj(~.new(v+c[-1]:c)) => !in each group
      =T("t.csv").group(k).conj(~.new@i(v,w)) => !in each group
      =T("t.csv").group(k;~.sum(v),~.count(w):n,~.len():all,~.avg(w),~.max(note),~.icount(v)) => Aggregate groups(k
      =T("t.csv").group@u0(k;~.min(v),note) => Aggregate groups
      =T("t.csv").group@i(v>2;~.sum(v)) => OrderedGroup groups@i
      =T("t.csv").group(k).new(k,~.count():n,~.sum(w)) => Aggregate groups(k
      =T("t.csv").group@o(k).new(note,~.len()) => OrderedGroup groups@o
      =T("t.csv").select(v>100).group(k).new(k,~.count():n).fname() => Aggregate groups(k
      =T("t.csv").select(v>100).group(k;~.count():n) => Aggregate groups(k
      =T("t.csv").group(k;~.sum(#)) => !Aggregate
      =T("t.csv").group(k;~.sum(v-v[-1])) => !Aggregate
      =T("t.csv").select(v).group@n(v;~.count()) => !Aggregate groups
      =T("t.csv").group(k).new(~.min(v):m,~.count(v>m):n) => !Aggregate
      =T("t.csv").sort(k,v).group(k) => OrderedGroup
      =T("t.csv").sort(k).groups@0(k;sum(v)) => OrderedGroup
      =T("t.csv").sort(k,v).select(#>1).group@1(k,v) => OrderedGroup
      =T("t.csv").sort(-k).group(k) => !OrderedGroup
      =T("t.csv").sort@0(k).group(k) => !OrderedGroup
      =T("t.csv").sort(k,v).group(v) => !OrderedGroup
      """)
  void rewritesOnlyWhereItIsSafe(String script, String piece) {
    check(script, piece);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
      =T("t.csv").select(v>1).groups(k;count(1)) => fields k, v [
      =T("t.csv").len() => !fields k
      =T("t.csv").new(v*2:a,a+1:b,note:c).sum(b) => fields v [
      =T("t.csv").new@i(v:a,w:b).sum(b) => fields v, w [
      =T("t.csv").group(k).new(~.select@1(v>1).w:x) => fields k, v, w [
      =T("t.csv").group(k;~:g).sum(g.max(v)) => fields k, v [
      =T("t.csv").new(~:r).sum(r.v) => fields v [
      =T("t.csv").maxp(v).w => fields v, w [
      =T("t.csv").maxp(v) => fields k, v, w, note [
      =T("t.csv").group(k).(~.minp(v)).sum(w) => fields k, v, w [
      =T("t.csv").groups(k;maxp(v).w:x).sum(x) => fields k, v, w [
      =T("t.csv").groups(k;maxp(v):x) => fields k, v, w, note [
      =T("t.csv").groups(k;top(2;v):x).conj(x).sum(w) => fields k, v, w [
      =T("t.csv").groups(k;iterate(~~+v,0):x) => fields k, v [
      =T("t.csv").group(k).conj((m=~.avg(v),~.select(v>=m))).sum(w) => fields k, v, w [
      =join(T("t.csv"):t,k;T("d.csv"):d,id).groups(d.name;sum(t.v)) => fields id, name [
      =joinx(T@c("d.csv"):a,id;T@c("d.csv"):b,id).groups(a.name;sum(b.size)) => MergeJoin
      =[T@c("t.csv"),T@c("t.csv")].conjx().groups(k;sum(v)) => fields k, v [
      =[T@c("t.csv"),T("t.csv").cursor()].conjx().derive(1:one).groups(k;sum(w)) => !fields k, w [
      =T("t.csv").select(v>1) => fields k, v, w, note
      =T("t.csv")¶=T("d.csv")¶=join@1(A1,k;A2:d,id)¶=A3.sum(A1.v) => fields k, v [
      =join(T("t.csv"):t,k;T("d.csv"):d,id).(t) => fields k, v, w, note [
      =join(T("d.csv"):a;T("d.csv"):b).len() => !fields id [
      =join@x(T("t.csv"):t,k;T("d.csv"):d,id).len() => !fields k [
      =T@c("t.csv").sortx(k)¶=joinx(A1:t,k;T@c("d.csv"):d,id).total(sum(t.w)) => fields k, w [
      =T("t.csv").sum(#2) => fields k, v, w, note
      =T("t.csv").(~.array().len()) => fields k, v, w, note
      =T("t.csv").(string(~)) => fields k, v, w, note
      =T("t.csv").(~.field("no"+"te")) => fields k, v, w, note
      =T("t.csv").sort().(v) => fields k, v, w, note
      =T("t.csv").group(k).(~.sort().(v)) => fields k, v, w, note
      =T("t.csv").group(k;~.maxp(v):best) => fields k, v, w, note
      =T("t.csv").groups(k;top(1;v):best) => fields k, v, w, note
      =T("t.csv").group(k).(~.m(-1)) => fields k, v, w, note
      =T("t.csv").(to(2).(get(1))) => fields k, v, w, note
      =T("t.csv").(~[-1]) => fields k, v, w, note
      =T("t.csv").new(r[-1]:p,~:r).(p) => fields k, v, w, note
      =T("t.csv")¶=A1.sum(v)+A1.count(k) => fields k, v [
      =t=T("t.csv")¶=t.sum(v)+t.count(k) => fields k, v [
      =T("t.csv")¶>A1.run(v=v*2)¶=A1.sum(v) => fields v [
      =T("d.csv")¶=T("t.csv")¶>A2.switch(k,A1:id)¶=A2.groups(k.name;sum(w)) => fields k, w [
      =T("t.csv")¶for A1\t>s=A2.v¶return s => fields v [
      =T@c("t.csv").sortx(v)¶=A1.group(v;~.max(k)).fetch() => fields k, v [
      =T@c("t.csv")¶>s=0¶for A1,2\t>s+=A3.sum(v)¶return s => fields v [
      =T@c("t.csv").select(w>0)¶>s=0¶for A1;k\t>s+=A3.sum(v)¶return s => fields k, v, w [
      =T@c("t.csv")¶for A1,2\treturn A2 => fields k, v, w, note [
      =T@c("t.csv")¶=A1.select(v>0)¶for A2,2\treturn A3.sum(v),A1.fetch() => fields k, v, w, note [
      =T@c("t.csv").new(v,w:x)¶for A1,2\treturn A2 => fields v, w [
      =T@c("t.csv")¶for A1,2\t>s=A2.sum(v)¶>A1.reset()¶=A1.fetch() => fields k, v, w, note [
      =T@c("t.csv").total(top(2;v)).(w) => fields v, w [
      =T@c("t.csv").total(top(2;v)) => fields k, v, w, note [
      =T@c("t.csv").groups(k;maxp(v):x)¶=A1.sum(x.w) => fields k, v, w [
      =T@c("t.csv").fetch()¶=A1.sum(v)+A1.count(k) => fields k, v [
      =T@c("t.csv")¶=A1.fetch(2).sum(v)+A1.fetch(2).sum(w) => fields v, w [
      =T@c("t.csv")¶=A1.fetch(2).sum(v)¶=A1.groups(k;sum(w)) => fields k, v, w [
      =T@c("t.csv")¶=A1.fetch(2).sum(v)¶=A1.fetch(1) => fields k, v, w, note [
      =T@c("t.csv").derive(v*2:x,v:y)¶>s=0¶for A1,2\t>s+=A3.sum(x)¶return s => fields v [
      =T@c("t.csv")¶>A1.derive(v*2:x)¶=A1.fetch(2) => fields k, v, w, note [
      =T@c("t.csv")¶cursor A1\t=A2.total(sum(v))¶cursor\t=A3.select(w>1).groups(k;count(1))¶=[A2,A3] => fields k, v, w [
      =T@c("t.csv")¶cursor A1\t=A2.total(sum(v))¶cursor\t=A3.select(w>1).fetch()¶=[A2,A3] => fields k, v, w, note [
      =T@c("t.csv")¶cursor A1\t=A2.total(top(1;v))¶=A2 => fields k, v, w, note [
      =T@c("t.csv")¶cursor A1\t=A2.run(r=~).total(sum(v))¶=r => fields k, v, w, note [
      =T@c("t.csv")¶=channel(A1).groups(k;max(w))¶=A1.total(sum(v))¶=[A2.result(),A3] => fields k, v, w [
      =T@c("t.csv")¶=channel(A1)¶=channel(A2).total(max(note))¶=A2.total(max(w))¶=A1.skip()¶=A3.result() => fields k, v, w, note [
      =T@c("t.csv").memory(k)¶=A1.sum(v) => fields k, v, w, note [
      =T("t.csv")¶=A1.sum(v)¶=A1.fname() => fields k, v, w, note
      =T("t.csv")¶=A1.sum(v)¶=A1(1) => fields k, v, w, note
      =T("t.csv")¶=A1.sum(v)¶=[A1:A2] => fields k, v, w, note
      =T("t.csv")¶=A1.sum(v)¶=eval("A"+"1") => fields k, v, w, note
      =T("t.csv")¶=A1.sum(v)¶=${"A"+"1"} => fields k, v, w, note
      =t=T("t.csv")¶=t.sum(v)¶return t => fields k, v, w, note
      >env@j(t,0)¶=t=T("t.csv")¶=t.sum(v) => fields k, v, w, note
      func\t=T("t.csv")¶=func(A1) => fields k, v, w, note
      =T("t.csv")¶=func(A3,A1)¶func\treturn A3.fname() => fields k, v, w, note
      """)
  void readsOnlyTheFieldsThatCanBeReached(String script, String piece) {
    check(script, piece);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
      =T("t.csv")¶=A1.select(v>1)¶=A2.derive(v*w:a)¶=A3.groups(k;sum(a)) => cells A1, A2, A3, A4
      =T("t.csv")¶=T("d.csv")¶>n=2¶return A1.join(k,A2:id,size).sum(size*n) => cells A1, A2, A4
      >s=0¶for 3\t=T("t.csv").select(v>A2)\t>s+=B2.len()¶return s => cells B2, C2 (the first of 3 runs)
      >s=0,t=to(9)¶for 30000\t=t.select(~>A2%9)\t>s+=B2.len()¶return s => cells B2, C2
      =T("t.csv")¶=A1.len()+A1.len() => !cells
      =T("t.csv")¶for 2\t=A1.select(v>1).run(v=v-1).sum(v) => !cells
      =T("t.csv")¶=to(2).(A1.len()) => !cells
      >n=1¶=T("t.csv").select(v>n)¶>n=4¶=A2.len() => !cells
      >n=1¶=T("t.csv").select(v>n)¶=A2.select(w>0)¶>n=4¶=A3.len() => !A3, A5
      >n=1¶=T("t.csv").select(v>n)¶=(n=4,A2.len()) => !cells
      =T("t.csv").select(v>A2)¶=4¶=A1.len() => !cells
      =T("t.csv")¶=A1.select(v>1)¶>A1.run(v=0)¶=A2.len() => !A2, A4
      =T("t.csv")¶=A1.cursor().run(v=0)¶=A1.select(v>1)¶=A2.total(count(1))¶=A3.len() => !A3, A5
      =T("t.csv")¶if false\t=A1.len()¶return 1 => !cells
      for 2\t=T("t.csv").select(v>A1)¶=B1.len() => !cells
      =T("t.csv")¶>A1.len() => !cells
      for 2\t=to(3).conj([~,@])\t=B1.len() => !cells
      =T("t.csv").(1\\note.len())¶try\t=A1.len()¶return A2 => fails
      """)
  void chainsSpanCellsOnlyWhereNothingCouldTell(String script, String piece) {
    if (piece.equals("fails")) {
      assertThatThrownBy(() -> result(script, "always")).hasMessageContaining("A1");
    } else {
      check(script, piece);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
      .select(v>=3 && w<2).fetch() => skipping by v, skipping by w
      .select(3==v).fetch() => skipping by v
      .select(v<n).fetch() => skipping by v
      .select(v<n).fetch(2) => !skipping
      .select(v>3 || w<2).fetch() => !skipping
      .select(v>w).fetch() => !skipping
      .select(v>=3 && #<4).fetch() => !skipping
      .select(v>w).fetch() => keeping v>w
      .select(v>100).fetch() => keeping v>100
      .select(k=="b").select(w>2).groups(note;sum(v)) => keeping k=="b"
      .select(v>n).fetch(2) => keeping v>n
      .select(v>v[-1]).fetch() => !keeping
      .select(~.array().len()>1).fetch() => !keeping
      .select((n+=1,v>1)).fetch() => !keeping
      """)
  void tellsASourceOfAFilter(String calls, String piece) {
    result(">T(\"t.parquet\":T(\"t.csv\"))", "never");
    check(">n=3¶=T@c(\"t.parquet\")" + calls, piece);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          =T("d.csv").select(size>1)¶=T("t.parquet").switch@i(k,A1:id).groups(k.name;sum(w)) => cells A2, A1
          =T("d.csv").select(size>1)¶=T("t.parquet").switch@i(k,A1:id).groups(k.name;sum(w)) => fields id, name, size [
          =T("d.csv")¶=T("t.parquet").switch(k,A1:id).sum(k.size) => fields id, size [
          =T("d.csv")¶=T("t.parquet").switch(k,A1:id) => fields id, name, size [
          =T("d.csv").keys(id)¶=T("t.parquet").switch(k,A1).sum(k.size) => fields id, size [
          =T("d.csv")¶=T("t.csv")¶=A2.select(v>1)¶>A3.switch(k,A1:id)¶return A2 => fields id, name, size [
          =T("d.csv")¶=T("t.csv").join(k,A1:id,size)¶=A2.sum(size)+A1.len() => fields id, size [
          =T("d.csv")¶=T("t.csv").join(k,A1:id,~:d) => fields id, name, size [
          =T("d.csv").select(name>"B")¶=T("t.parquet").join@i(v,A1:size,name) => keeping v among the join's size
          =T("d.csv").select(name>"B")¶=T("t.parquet").switch@i(v,A1:size).derive().len() => keeping v among
          =T("d.csv").select(name>"Z")¶=T("t.parquet").switch@i(v,A1:size).fname() => keeping v among
          =T("d.csv").select(name>"B")¶=T("t.parquet").join(v,A1:size,name) => !among
          =T("d.csv").select(name>"B")¶=T("t.parquet").join@d(v,A1:size) => !among
          =T("d.csv")¶=T("t.parquet").join@i(#,A1:size,name) => !among
          =T("d.csv")¶=T("t.csv").join@i(k,A1:id,name:who).select(who>"B").sum(w) => early select(who>"B") [A2] Scan d.csv
          =T("d.csv")¶=T("t.csv").switch@i(k,A1:id).select(k.size>1) => early select(k.size>1) [A2] Scan d.csv
          =T("d.csv")¶=T("t.csv").switch(k,A1:id).select(k.size!=1) => !early
          =join(T("t.csv"):t,k;T("d.csv"):d,id)¶=join(A1:x,d.size;T("d.csv"):e,size).select(x.t.w>1) => early select(x.t.w>1) [A2] Scan t.csv
          =T("t.csv").new(if(v==7,"x",v*5):code,w).sort(code).select(w>0.5) => early
          =join(T("t.csv").derive(if(k,v,"x"):n):t,k;T("d.csv"):d,id).select(t.n*2>5).len() => early
          >n=1¶=T("d.csv").select(size>n)¶>n=0¶=T("t.csv").switch@i(k,A2:id).len() => !A4, A2
          """)
  void joinsTakeTheirDimensionsAsInputs(String script, String piece) {
    result(">T(\"t.parquet\":T(\"t.csv\"))", "never");
    check(script, piece);
  }

  @Test
  void aMisspeltFieldOfADimensionIsAnErrorThatListsThemAll() {
    assertThatThrownBy(
            () -> result("=T(\"d.csv\")¶=T(\"t.csv\").switch(k,A1:id).count(k.nmae)", "always"))
        .hasMessageContainingAll("no field named nmae", "id, name, size");
  }

  @Test
  void anErrorNamesItsOwnCellAndAllTheFields() {
    assertThatThrownBy(() -> result("=T(\"t.csv\")¶=A1.select(noet>1)¶=A2.sum(v)", "always"))
        .hasMessageContainingAll("A2", "no field named noet", "k, v, w, note");
  }

  @Test
  void aFilterThatASourceRunsFailsInItsOwnCell() {
    result(">T(\"t.parquet\":T(\"t.csv\"))", "never");
    assertThatThrownBy(() -> result("=T(\"t.parquet\")¶=A1.select(k*v>1)¶=A2.sum(w)", "always"))
        .hasMessageContaining("A2");
  }

  @Test
  void aChannelsResultKeepsItsFields() {
    for (String ending :
        List.of(
            "sortx(a)¶>A1.skip()¶=A2.result().fetch().fname()",
            "total(maxp(a))¶>A1.skip()¶=A2.result().fname()")) {
      assertThat(result("=T@c(\"t.csv\")¶=channel(A1)¶>A2.new(v:a,w:b)." + ending, "always"))
          .asString()
          .contains("a", "b");
    }
  }

  @Test
  void aSettingKeepsEveryCell() {
    Spar engine = engine("always").with(Map.of("spl.keepCells", "true"));
    assertThat(engine.compile("=T(\"t.csv\")\n=A1.sum(v)").call().explain(false))
        .doesNotContain("cells", "fields v");
  }

  @Test
  void analysingCountsRowsAndWritesNothing() {
    String script = "=T(\"t.csv\").select(v>1)\n>T(\"out.csv\":A1)\n=T@c(\"d.csv\").run(size=0)";
    assertThat(engine("auto").compile(script).call().explain(true))
        .contains(
            "select(v>1)  [A1]  (rows: about ", ")  5 rows", ")  2 rows", "size=0 has an effect");
    assertThat(home.resolve("out.csv")).doesNotExist();
  }

  private void check(String script, String piece) {
    assertThat(result(script, "always")).isEqualTo(result(script, "never"));
    String plans =
        engine("auto")
            .compile(script.replace('¶', '\n'))
            .call()
            .explain(false)
            .replaceAll("(?s)As written:.*?Optimised", "")
            .replaceAll("\\(rows: [^)]*\\)", "")
            .replaceAll("\\s+", " ");
    if (piece.startsWith("!")) {
      assertThat(plans).contains("Plan 1").doesNotContain(piece.substring(1));
    } else {
      assertThat(plans).contains(piece);
    }
  }

  private String result(String script, String planner) {
    return String.valueOf(engine(planner).compile(script.replace('¶', '\n')).call().value());
  }

  private Spar engine(String planner) {
    return Spar.builder()
        .set("spl.home", home)
        .set("spl.planner", planner)
        .set("spl.batchRows", 3)
        .open();
  }
}
