package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.api.JavaValues;
import dev.spar.api.Script;
import dev.spar.api.Spar;
import dev.spar.core.data.Seq;
import java.lang.ref.WeakReference;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Threads that share a table lose no write, and read only values that were written. */
class SharedTableTest {
  private static final int ROUNDS = Integer.getInteger("sharing.rounds", 1500);

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private Spar spar = engine("auto");

  private static Spar engine(String planning) {
    return Spar.builder().set("spl.planner", planning).set("spl.threads", 4).open();
  }

  @AfterEach
  void close() {
    threads.shutdownNow();
    run(">env(S)");
  }

  private String run(String... lines) {
    return Notation.write(spar.compile(String.join("\n", lines)).call().set("n", ROUNDS).value());
  }

  /** Runs each writer for i from 1 to n, and meanwhile the readers, which must all give true. */
  private void race(List<String> writers, List<String> readers) {
    AtomicBoolean writing = new AtomicBoolean(true);
    List<CompletableFuture<?>> reading = new ArrayList<>();
    for (int thread = 0; thread < 2; thread++) {
      List<Script> scripts = readers.stream().map(spar::compile).toList();
      Runnable reads =
          () -> {
            do {
              for (int i = 0; i < scripts.size(); i++) {
                assertThat(scripts.get(i).call().value()).as(readers.get(i)).isEqualTo(true);
              }
            } while (writing.get());
          };
      reading.add(CompletableFuture.runAsync(reads, threads));
    }
    try {
      writers.stream()
          .map(each -> CompletableFuture.runAsync(() -> run("for n\t>i=A1," + each), threads))
          .toList()
          .forEach(CompletableFuture::join);
    } finally {
      writing.set(false);
    }
    reading.forEach(CompletableFuture::join);
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "always", "never"})
  void insertsOfEveryTypeAreAllKept(String planning) {
    spar = engine(planning);
    run(">env(S,create(id,v,w).keys(id).insert(0,0,7,0))");
    race(
        List.of(
            "S.insert(0,i,7,i)",
            "S.insert(0,n+i,[7,null,7.0,7L](i%4+1),id)",
            "S.insert(1:1,2*n+i,if(i>n/2,decimal(7),7),id)"),
        List.of(
            "=S.select(v!=null && v!=7).len()==0",
            "=S.groups(v;count(1)).len()<=2",
            "=S.group(id%5).conj().sort(id).len()>0",
            "=S.find(0).v==7 && S.pfind(0)>0",
            "=S.cursor().total(max(v))==7",
            "=S.derive(v+1:u).max(u)==8 && len(json(S))>0",
            "=[{k:0}].switch(k,S).k.v==7 && join(S:a,id;[0]:b,~).len()>0"));
    assertThat(run("=[S.len(),S.icount(id),S.count(id==w)].(~-1)"))
        .isEqualTo(List.of(3 * ROUNDS, 3 * ROUNDS, 3 * ROUNDS).toString());
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "always", "never"})
  void updatesAreNeitherLostNorTorn(String planning) {
    spar = engine(planning);
    run(">env(S,300.new(~:id,0:a,0:b,0:c,5:v,5:text,1:ref).keys(id))");
    race(
        List.of(
            "S(i%150+1).a+=1,S(7).v=[5,0.5,null](i%3+1)",
            "S(i%150+151).a+=1,S.find(i%300+1).text=if(i>n/2,\"five\",5)",
            "if(i%10==0,S.run(b=b+1)),S(i%300+1).c+=1",
            "if(i%50==0,S.switch(ref,[{k:1}].derive().keys(k)).switch(ref)),S.insert(0,300+i)"),
        List.of(
            "=200.(S(7).v).id()\\[5,0.5,null]==[]",
            "=S.(v).id()\\[5,0.5,null]==[]",
            // Each mention of v is a read of its own, so a test must make do with one.
            "=S.count(v>5)+S.count(1/ifn(v,5)>2)==0",
            "=S.groups(string(text);sum(a)).len()<=3",
            "=S.sort(a,c).len()>=300 && S.groups(a,c;count(1)).sum(#3)>=300"));
    assertThat(run("=[S.sum(a),S.sum(c),S.to(300).id(b),S.len()]"))
        .isEqualTo(List.of(2 * ROUNDS, ROUNDS, List.of(ROUNDS / 10), 300 + ROUNDS).toString());
  }

  @Test
  void deletingAndReorderingLoseNoInsert() {
    run(">env(S,100.new(-~:id,1:v,0:seen).keys(id))");
    race(
        List.of(
            "S.insert(0,i,1)",
            "S.delete(S.insert@n(1,n+i,1)),S.insert(0,2*n+i,0)",
            "if(i%20==0,S.select@o(v==1).sort@o(id%7).run(seen=seen+1))"),
        List.of(
            "=100.(S.find(-~).id+~).id()==[0]",
            "=S.count(id<0)==100",
            ">k=0\nfor S\t>k+=if(A2.id<0,1,0)\n=k==100"));
    assertThat(run("=S.select(v==1).(id).sort()==to(-100,-1)|to(n)")).isEqualTo("true");
    assertThat(run("=S.select(id<0).id(seen)")).isEqualTo(List.of(ROUNDS / 20).toString());
  }

  @Test
  void whatIsPutIntoASharedValueIsSharedToo() {
    run(">env(S,[{inner:null}])", ">S.inner=2.new(~:k).group(k).([0])");
    race(
        List.of("S.inner(1).insert(0,i)", "S.inner(1).insert(0,i+0.5)", "S.inner(2)(1)=i/2"),
        List.of("=S.inner(1).sort().min()==0", "=S.inner(2).(~==0 || ~>=0.5)(1)"));
    assertThat(run("=S.inner(1).icount()-2*n")).isEqualTo("1");
  }

  @Test
  void forkTasksShareTheCellsAbove() {
    assertThat(
            run(
                "=create(task,i,v).keys(task,i)",
                "=4.(0)",
                "fork to(4)\tfor n\t>A1.insert(0,A3,B3,null),A1.find([A3,B3]).v=[1,1.0,1L,\"1\"](A3)",
                "\t\t>A2(A3)+=if(B3%50>0 || A1.select(task==A3).count(v)==B3,1,0)",
                "=A1.groups(task;count(v)).(#2-n)|A2.(~-n)"))
        .isEqualTo("[0, 0, 0, 0, 0, 0, 0, 0]");
  }

  @Test
  void oneScriptServesManyThreadsAndTypes() {
    Script script =
        engine("always")
            .compile(
                "[0]\n>A1(1)=x\n=200.new(~%4:g,x:v)\n>s=0\nfor 2000\t>s+=A1(1)\n"
                    + "=A3.select(v==x).group(g).sum(~.sum(v))+s+eval(\"x\")==2201*x");
    List<CompletableFuture<?>> calls = new ArrayList<>();
    for (Object x : List.of(1, 2.5, 3_000_000_000L, 4, 0.25, BigDecimal.TEN)) {
      Runnable repeated =
          () -> {
            for (int call = 0; call < ROUNDS / 20; call++) {
              assertThat(script.call().set("x", x).value()).isEqualTo(true);
            }
          };
      calls.add(CompletableFuture.runAsync(repeated, threads));
    }
    calls.forEach(CompletableFuture::join);
  }

  @Test
  void endlessInsertsAndDeletesLetOldRowsGo() {
    run(">env(S,100.new(-~:id,\"x\":v).keys(id))");
    String churn = "for 30000\t>S.insert(0,A1,\"x\"/A1),S.delete(1),if(A1%100==0,S.find(A1))";
    run(churn);
    WeakReference<Object> oldRows = new WeakReference<>(table().home());
    run(churn);
    assertThat(table().size()).isEqualTo(100);
    assertThat(table().home().size()).isLessThan(5000);
    for (int tries = 0; tries < 10 && oldRows.get() != null; tries++) {
      System.gc();
    }
    assertThat(oldRows.get()).isNull();
  }

  private Seq table() {
    return (Seq) JavaValues.toSpl(spar.compile("=S").call().value());
  }
}
