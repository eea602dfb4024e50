package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.spar.api.Call;
import dev.spar.api.Permission;
import dev.spar.api.Spar;
import dev.spar.core.expr.Context;
import dev.spar.core.function.SplFunction;
import dev.spar.runtime.cluster.RunningTask;
import dev.spar.runtime.cluster.Unsendable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Scripts on an {@link InProcessCluster}. In them, single quotes stand for double ones. */
class ClusterTest {
  @TempDir Path folder;

  private final List<String> notices = new CopyOnWriteArrayList<>();
  private final List<String> printed = new CopyOnWriteArrayList<>();
  private Spar alone;
  private Spar spar;

  @BeforeEach
  void writeFiles() {
    alone =
        Spar.builder().set("spl.home", folder).notices(notices::add).output(printed::add).open();
    spar = alone.with(InProcessCluster.forced(40, 50));
    run(
        alone,
        "=to(200).new(~:id,~%7:k,~\\30:run,~*37%101:n,'s'/(~%5):s)",
        ">T('facts.parquet',A1),T('facts.csv',A1),T('names.csv',to(0,6).new(~:k,'name'/~:name))");
  }

  private static Call call(Spar engine, String... lines) {
    return engine.compile(String.join("\n", lines).replace('\'', '"').replace('`', '\'')).call();
  }

  private static String run(Spar engine, String... lines) {
    return Notation.write(call(engine, lines).value()).replace('"', '\'');
  }

  private static long tasksOf(Runnable work) {
    long before = InProcessCluster.TASKS.get();
    work.run();
    return InProcessCluster.TASKS.get() - before;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          =T('facts.csv').groups(k;sum(n),avg(n),count(1),icount(s))                    | by ranges of
          =T('facts.parquet').groups(;sum(if(id>100,-1,1)*4611686018427387904))          | to the driver, for groups(
          =T('facts.parquet').groups(;min(s),max(n))                                    | to the driver, for groups(
          =T('facts.parquet').groups@u(n;median(,id))                                   | back to where each row came from
          =T('facts.parquet').groups@u(n;median(,id):m).select(m>150)                   | back to where each row came from
          =T('facts.parquet').select(n>3).top(5;-n,id)                                  | to the driver, for top 5
          =T('facts.csv').sort(s,-n)                                                    | by ranges of [s, n]
          =T('facts.parquet').join(k,T('names.csv'):k,name).groups(name;count(1))       | from the driver to every task
          =T('facts.parquet').join(n,T('facts.csv'):id,k:other).sum(other*id)           | by hash of [n]
          =T('facts.parquet').group@o(run;~.sum(n))                                     | move borders to where [run] changes
          =T('facts.csv').group@i(n<=n[-1]).max(~.len())                                | move borders to where [n<=n[-1]] holds
          =T('facts.parquet').derive(cum(n;run):total).sum(total)                       | move borders to where [run] changes
          =T('facts.parquet').select(n>n[-1] && #%2==0)                                 | 1 rows before it
          =joinx(T@c('facts.csv'):a,id;T@c('facts.parquet'):b,id).total(sum(a.n*b.k))   | then inner merge join
          $()select a.id, b.s from facts.parquet a full join facts.csv b on a.n=b.id    | number unmatched rows last
          $()select id, rank() over (partition by k order by n) from facts.parquet      | by hash of [k]
          """)
  void cutsAtAnExchangeAndGivesOneMachinesAnswer(String script, String exchange) {
    assertThat(run(spar, script)).isEqualTo(run(alone, script));
    assertThat(call(spar, script).explain(false))
        .contains(exchange)
        .doesNotContain("but the driver");
    assertThat(notices).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          =T('facts.csv').select(n>3).derive(cum(n):total)      | it carries a value through all the rows
          =T('facts.csv').select(n>3).median(,n)                | it needs all its rows in one place
          =T@c('facts.csv').select(n>3).select(rand()<2).skip() | it has effects
          =file('facts.csv').cursor@tc(;1:2).total(sum(n))      | it cannot be split
          =T('facts.parquet').new(id,n+1)                       | all its rows are needed there
          """)
  void saysWhatStaysOnTheDriverAndWhy(String script, String reason) {
    assertThat(run(spar, script)).isEqualTo(run(alone, script));
    assertThat(call(spar, script).explain(true)).contains("on the driver, because " + reason);
  }

  @Test
  void theBlocksOfABinaryFileAreSplit() {
    run(alone, ">file('blocks.btx').export@z(to(5000).new(~:id))");
    assertThat(
            tasksOf(
                () ->
                    assertThat(run(spar, "=T('blocks.btx').select(id-id[-1]==1).sum(id)"))
                        .isEqualTo("12502500")))
        .isPositive();
  }

  @Test
  void smallInputsNeverGo() {
    Spar usual = alone.with(Map.of("spl.cluster", InProcessCluster.MASTER));
    assertThat(tasksOf(() -> run(usual, "=T('facts.csv').groups(k;sum(n))"))).isZero();
    assertThat(call(usual, "=T('facts.csv').groups(k;sum(n))").explain(false))
        .contains("because it is small");
  }

  @Test
  void aCursorStartsOnlyTheTasksThatItNeeds() {
    String script = "=T@c('facts.parquet').select(n>=0).fetch(3).(id)";
    Spar tiny = spar.with(Map.of("spl.cluster.splitRows", "4", "spl.threads", "1"));
    assertThat(tasksOf(() -> assertThat(run(tiny, script)).isEqualTo("[1, 2, 3]")))
        .isBetween(1L, 10L);
  }

  @Test
  void aCursorSeesALaterChangeOfAVariable() {
    String[] script = {
      ">least=0",
      "=T@c('facts.parquet').select(n>=least)",
      "=A2.fetch(1)",
      ">least=1000",
      "=A2.skip()"
    };
    Map<String, String> byRow = Map.of("spl.batchRows", "1", "spl.threads", "1");
    assertThat(run(spar.with(byRow), script)).isEqualTo(run(alone.with(byRow), script));
  }

  @Test
  void recordsOfTheScriptComeBackAsThemselves() {
    assertThat(
            run(
                spar,
                "=T('names.csv').keys(k)",
                "=T@c('facts.parquet').switch(k,A1).groups@u(k;count(1):n)",
                ">A2(1).k.name='changed'",
                "=[A2.len(),A1.(name)(2)]"))
        .isEqualTo("[7, 'changed']");
  }

  @Test
  void splitsReadAColumnAsTheWholeFileSays() throws IOException {
    // Beyond the first megabyte, one value makes codes of the numbers.
    String rows = ("12," + "x".repeat(60) + "\n").repeat(20_000);
    Files.writeString(folder.resolve("late.csv"), "code,pad\n" + rows + "007,y\n");
    Files.createDirectory(folder.resolve("set"));
    Files.writeString(folder.resolve("set/a.csv"), "code\n12\n");
    Files.writeString(folder.resolve("set/b.csv"), "code\n007\n");
    Spar large = spar.with(Map.of("spl.cluster.splitRows", "10000", "spl.batchRows", "4096"));
    for (String name : List.of("late.csv", "set")) {
      assertThat(
              tasksOf(
                  () ->
                      assertThat(run(large, "=T('" + name + "').id(code)"))
                          .isEqualTo("['007', '12']")))
          .isPositive();
    }
  }

  @Test
  void keysOfMixedKindsGoBackToTheDriver() {
    String script =
        "=T('facts.parquet').new(if(id==200,'10',id%12):key).groups(key;count(1):n).(key)";
    assertThat(run(spar, script)).isEqualTo(run(alone, script));
    assertThat(notices)
        .singleElement()
        .asString()
        .startsWith("cell A1 runs on the driver, because a key holds");
  }

  @Test
  void aRecordThatIsAMemberTwiceStaysOne() {
    assertThat(
            run(
                spar,
                "=T('facts.parquet').select(n>=0).conj(if(id>190,[~,~],[~])).sort(id)",
                "=[A1.len(),A1.m(-1)==A1.m(-2)]"))
        .isEqualTo("[210, true]");
  }

  @Test
  void theDriverGoesOnInMidStreamUnlessTheFileHasChanged() {
    Spar tiny =
        Spar.builder()
            .set("spl.home", folder)
            .set("spl.threads", 1)
            .functions(Mishaps.class)
            .notices(notices::add)
            .open()
            .with(InProcessCluster.forced(4, 50));
    String script =
        "=T@c('facts.parquet').select(early(id))\n=A1.fetch(5)\n=%s\n=(A2|A1.fetch()).(id)==to(200)";
    assertThat(run(tiny, script.formatted("0"))).isEqualTo("true");
    assertThat(notices).containsExactly("cell A1 runs on the driver, because it is late");
    assertThatThrownBy(() -> run(tiny, script.formatted("touch()")))
        .hasMessageContaining("facts.parquet has changed while it was being read");
  }

  /** Things that go wrong in the middle of a run. */
  public static final class Mishaps {
    private Mishaps() {}

    @SplFunction(form = "early(id)", doc = "True, but a task refuses the last rows.")
    public static boolean early(int id, Context context) {
      if (id > 190 && context.job().service(RunningTask.class) != null) {
        throw new Unsendable("it is late");
      }
      return true;
    }

    @SplFunction(form = "touch()", doc = "Makes the file look changed.", pure = false)
    public static boolean touch(Context context) {
      return context.job().readable("facts.parquet").toFile().setLastModified(1000);
    }
  }

  @Test
  void anErrorNamesItsCellAndIsNotTriedAgain() {
    long tasks =
        tasksOf(
            () ->
                assertThatThrownBy(
                        () ->
                            run(
                                spar,
                                "=T('facts.parquet')",
                                "=A1.select(if(id==199,n.nothing,true))",
                                "=A2.sum(n)"))
                    .hasMessageStartingWith("cell A2: no field named nothing"));
    assertThat(tasks).isOne();
  }

  @Test
  void cancellingStopsATask() throws InterruptedException {
    Call endless = call(spar, "fork to(2);'cluster'\tfor");
    long before = InProcessCluster.TASKS.get();
    CompletableFuture<Object> result = CompletableFuture.supplyAsync(endless::value);
    while (InProcessCluster.TASKS.get() == before && !result.isDone()) {
      Thread.sleep(10);
    }
    endless.cancel("enough");
    assertThatThrownBy(result::join).hasMessageContaining("enough [CANCELLED]");
  }

  @Test
  void aConfinedScriptNeedsLeaveAndStaysConfined() throws IOException {
    Spar closed = spar.confinedTo(folder, Set.of(), List.of());
    assertThat(tasksOf(() -> run(closed, "=T('facts.csv').sum(n)"))).isZero();
    assertThatThrownBy(() -> run(closed, "fork 1;'cluster'\t=1"))
        .hasMessageContaining("scripts may not use a cluster here");
    Files.writeString(folder.resolve("secret.txt"), "x");
    Spar open =
        spar.confinedTo(folder, Set.of(Permission.CLUSTER), List.of(folder.resolve("secret.txt")));
    assertThat(tasksOf(() -> run(open, "=T('facts.csv').sum(n)"))).isPositive();
    assertThat(tasksOf(() -> run(open.readOnly(), "=T('facts.csv').sum(n)"))).isZero();
    for (String code :
        List.of(
            "file('../x').read()",
            "file('secret.txt').read()",
            "file('x').write(1)",
            "system('true')")) {
      assertThatThrownBy(() -> run(open, "fork 1;'cluster'\t=" + code))
          .hasMessageContaining("cell B1")
          .hasMessageContaining("ACCESS_DENIED");
    }
    assertThatThrownBy(() -> run(open, "fork 1;'in-process'\t=1"))
        .hasMessageContaining("only the configured cluster");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv"})
  void tasksWriteAPartitionedFolderOnce(String format) throws IOException {
    String write = ">T('%s/k=*/*." + format + "',T@c('facts.parquet').select(%s))";
    run(alone, write.formatted("local", "n>9"));
    run(spar, write.formatted("out", "n<=9"));
    run(spar, write.formatted("out", "n>9"));
    assertThat(run(alone, "=T('out')")).isEqualTo(run(alone, "=T('local')"));
    assertThat(namesIn(folder.resolve("out/k=3")))
        .hasSizeGreaterThan(1)
        .allMatch(name -> name.matches("part-.*\\d{7}\\." + format));

    assertThatThrownBy(() -> run(spar, write.formatted("out", "id>1 || n.nothing")))
        .hasMessageContaining("no field named nothing");
    assertThat(run(alone, "=T('out')")).isEqualTo(run(alone, "=T('local')"));
    assertThat(namesIn(folder))
        .containsOnly("facts.csv", "facts.parquet", "names.csv", "local", "out");

    run(spar, "$()select k, id into `out/k=*/*." + format + "` from facts.parquet where n<0");
    assertThat(run(alone, "=T('out').len()")).isEqualTo("0");
    run(spar, "$()select k, id into `out/k=*/*." + format + "` from facts.parquet");
    assertThat(run(alone, "=T('out').sum(id)")).isEqualTo("20100");
    assertThat(namesIn(folder.resolve("out/k=3"))).hasSizeGreaterThan(1);
  }

  private static List<String> namesIn(Path place) throws IOException {
    try (Stream<Path> files = Files.list(place)) {
      return files.map(file -> file.getFileName().toString()).toList();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ";null", ";'cluster'", ";'in-process'"})
  void forkAndCallxGiveResultsInOrder(String hosts) throws IOException {
    assertThat(
            run(
                spar,
                ">base=100",
                "=[1,2]",
                "fork to(3),10" + hosts + "\t=A3(1)*A3(2)+base+A2.sum()",
                "=A3"))
        .isEqualTo("[113, 123, 133]");
    assertThat(
            run(
                spar,
                "fork to(2)" + hosts + "\treturn A1,-A1",
                "fork ['a','b']" + hosts + "\t>output(A2)",
                "=[A1,A2]"))
        .isEqualTo(
            "[[[1, -1], [2, -2]], " + (hosts.contains("'") ? "['a', 'b']]" : "[null, null]]"));
    assertThat(String.join("", printed)).contains("a", "b");
    assertThat(
            run(
                spar,
                "fork to(5)" + hosts + "\t=A1*A1",
                "reduce\t=A1+A2",
                "=[A1.sum(),A1.len()<5]"))
        .isEqualTo("[55, " + !hosts.isEmpty() + "]");
    assertThat(
            run(
                spar,
                "func twice(x)\treturn x*B3",
                "fork to(2)" + hosts + "\t=twice(A2)+eval('A'/3)",
                "5\t2",
                "=A2"))
        .isEqualTo("[7, 9]");
    assertThat(
            run(
                spar,
                "fork to(2)" + hosts + "\t=T@c('facts.csv').select(id%2==A1-1)",
                "=A1.conjx().total(count(1),sum(id))"))
        .isEqualTo("[200, 20100]");
    Files.writeString(folder.resolve("square.spl"), "#n\n=n*n");
    assertThat(run(spar, "=callx('return arg1*arg2',to(3),10" + hosts + ")"))
        .isEqualTo("[10, 20, 30]");
    assertThat(
            run(
                spar,
                "=callx('square.spl',to(5)"
                    + (hosts.isEmpty() ? ";" : hosts)
                    + ";'return arg1+arg2').sum()"))
        .isEqualTo("55");
  }

  @Test
  void aClustersJobsGetCopies() {
    assertThat(
            run(
                spar,
                "=T('names.csv').keys(k)",
                "fork to(4);'cluster'\t>A1(1).name+='!'\t=[A1.find(0).name]",
                "reduce\t=A2|A3",
                "=[A2.conj(),A1(1).name]"))
        .isEqualTo("[['name0!', 'name0!', 'name0!', 'name0!'], 'name0']");
    assertThat(run(spar, "1\t2\t3", "fork 1;'cluster'\t=[A1:C1].sum()+$B$1", "=A2"))
        .isEqualTo("[8]");
    assertThatThrownBy(() -> run(spar, ">env@j(shared,1)", "fork 1;'cluster'\t=shared"))
        .hasMessageContaining("no variable or cell named shared");
  }

  @Test
  void forkRefusesWhatItCannotSend() {
    assertThat(
            tasksOf(
                () -> {
                  assertThatThrownBy(
                          () ->
                              run(spar, "=T@c('facts.csv')", "fork to(2);'cluster'\t=A1.fetch(1)"))
                      .hasMessageStartingWith("cell A2: a cursor cannot be copied");
                  assertThatThrownBy(() -> run(spar, "fork [T@c('facts.csv')];'cluster'\t=1"))
                      .hasMessageContaining("a cursor cannot be copied");
                  assertThatThrownBy(() -> run(spar, "fork [];'cluster'\t=1"))
                      .hasMessageContaining("not empty");
                  assertThatThrownBy(() -> run(spar, "fork 1;['a:8281','b:8281']\t=1"))
                      .hasMessageContaining("spark://host:7077");
                  assertThatThrownBy(() -> run(alone, "fork 1;'cluster'\t=1"))
                      .hasMessageContaining("no cluster is configured");
                }))
        .isZero();
  }
}
