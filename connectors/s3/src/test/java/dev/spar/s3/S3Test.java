package dev.spar.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.spar.api.Permission;
import dev.spar.api.Spar;
import dev.spar.api.SparException;
import dev.spar.s3.Relay.Fault;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs under the profile {@code servers}. Every client has static credentials and an endpoint on
 * loopback. In scripts a backtick stands for a double quote, and {@code B/} for the test's bucket.
 */
@EnabledIfSystemProperty(named = "s3proxy.jar", matches = ".+")
class S3Test {
  private static final AtomicInteger BUCKETS = new AtomicInteger();
  private static final String LARGE = "fill(`0123456789`,900000)";

  @TempDir static Path folder;
  private static S3Proxy store;

  private final String bucket = "bucket" + BUCKETS.incrementAndGet();
  private Path objects;
  private Relay relay;
  private Spar spar;

  @BeforeAll
  static void startStore() throws Exception {
    store = S3Proxy.start(folder);
  }

  @AfterAll
  static void stopStore() {
    if (store != null) {
      store.close();
    }
  }

  @BeforeEach
  void connect() throws IOException {
    objects = Files.createDirectories(folder.resolve("data").resolve(bucket));
    relay = new Relay(store.port());
    spar =
        Spar.builder()
            .set("spl.home", folder)
            .set("spl.threads", 3)
            .set("spl.s3.endpoint", relay.endpoint())
            .set("spl.s3.region", "us-east-1")
            .set("spl.s3.accessKeyId", S3Proxy.KEY_ID)
            .set("spl.s3.secretAccessKey", S3Proxy.SECRET)
            .open();
  }

  @AfterEach
  void disconnect() throws IOException {
    relay.close();
  }

  private String run(String... lines) {
    String script =
        String.join("\n", lines).replace('`', '"').replace("B/", "s3://" + bucket + "/");
    return String.valueOf(spar.compile(script).call().value());
  }

  /** No cause may tell a credential either, for an application may log them all. */
  private void fails(String message, String... lines) {
    assertThatThrownBy(() -> run(lines))
        .isInstanceOf(SparException.class)
        .hasMessageContaining(message)
        .satisfies(
            failure -> {
              StringWriter trace = new StringWriter();
              failure.printStackTrace(new PrintWriter(trace));
              assertThat(trace.toString()).doesNotContain(S3Proxy.KEY_ID, S3Proxy.SECRET);
            });
  }

  private List<Path> stored() throws IOException {
    try (Stream<Path> all = Files.walk(objects)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  private long requests(String regex) {
    return relay.requests.stream().filter(request -> request.matches(regex)).count();
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "csv.gz", "json", "jsonl", "parquet", "btx", "xlsx"})
  void whatIsWrittenReadsBack(String extension) {
    String name = "B/a b+c/t." + extension;
    assertThat(
            run(
                "=to(50).new(~:id,`é`/~:s)",
                ">T(`" + name + "`:A1)",
                "=T(`" + name + "`).([id,s])==A1.([id,s])"))
        .isEqualTo("true");
    assertThat(run("$select sum(id) as n from 'B/a b+c'", "=A1.n")).isEqualTo("1275");
  }

  @Test
  void aFileHasItsSizeAndCannotBeExtended() {
    assertThat(
            run(
                ">f=file(`B/e.txt`),f.write(``)",
                "=[f.exists(),f.size(),f.read(),file(`B/no`).exists()]"))
        .isEqualTo("[true, 0, , false]");
    fails("not changed in place", ">file(`B/e.txt`).write@a(`x`)");
    fails("no such file", "=T(`B/none.csv`)");
  }

  @Test
  void onlyTheNeededColumnsAreFetched() throws IOException {
    run(">T(`B/wide.parquet`:to(60000).new(~%7:k,sin(~):a,cos(~):b,sqrt(~):c,ln(~):d))");
    relay.answerBytes.set(0);
    assertThat(run("$select sum(k) as n from 'B/wide.parquet'", "=A1.n")).isEqualTo("179997");
    assertThat(relay.answerBytes.get()).isLessThan(Files.size(objects.resolve("wide.parquet")) / 4);
  }

  @Test
  void aListingGoesOnPastItsFirstPage() throws IOException {
    Path logs = Files.createDirectories(objects.resolve("logs"));
    for (int i = 1000; i < 2100; i++) {
      Files.writeString(logs.resolve(i + (i % 500 == 50 ? ".csv" : ".tmp")), "n\n" + i);
    }
    assertThat(run("=T(`B/logs/*.csv`).(n)")).isEqualTo("[1050, 1550, 2050]");
    assertThat(requests(".*continuation-token.*")).isPositive();
  }

  @Test
  void aLargeFileGoesInPartsAndAFailureLeavesNone() throws IOException {
    run(">file(`B/big.txt`).write(`old`)");
    List<Path> before = stored();
    relay.faults = request -> request.contains("partNumber=2") ? Fault.DENIED : Fault.NONE;
    fails("permission is denied", ">file(`B/big.txt`).write(" + LARGE + ")");
    assertThat(requests("DELETE .*uploadId.*")).isEqualTo(1);
    assertThat(stored()).isEqualTo(before);
    assertThat(run("=file(`B/big.txt`).read()")).isEqualTo("old");

    relay.faults = request -> Fault.NONE;
    assertThat(run("=" + LARGE, ">file(`B/big.txt`).write(A1)", "=file(`B/big.txt`).read()==A1"))
        .isEqualTo("true");
  }

  @ParameterizedTest
  @ValueSource(strings = {"BUSY", "CUT_SHORT"})
  void aRequestIsTriedThreeTimes(Fault fault) {
    run(">file(`B/a.txt`).write(`whole text`)");
    AtomicInteger left = new AtomicInteger(2);
    relay.faults = request -> left.getAndDecrement() > 0 ? fault : Fault.NONE;
    assertThat(run("=file(`B/a.txt`).read()")).isEqualTo("whole text");
    relay.requests.clear();
    relay.faults = request -> fault;
    fails("cannot read", "=file(`B/a.txt`).read()");
    assertThat(relay.requests).hasSize(3);
  }

  @Test
  void anObjectThatChangesInMidReadIsAnError() {
    run(">T(`B/a.csv`:to(90000).new(~:n))");
    AtomicInteger reads = new AtomicInteger();
    relay.faults =
        request -> {
          if (request.startsWith("GET") && reads.incrementAndGet() == 2) {
            run(">T(`B/a.csv`:to(90001).new(~:n))");
          }
          return Fault.NONE;
        };
    fails("another writer", "=file(`B/a.csv`).read()");
  }

  @Test
  void partitionsAreReplacedWholeOrNotAtAll() throws IOException {
    String target = ">T(`B/out/k=*/*.parquet`:";
    run(target + "to(6).new(~%3:k,~:n))");
    List<Path> before = stored();
    relay.faults = request -> request.matches("PUT .*/k(=|%3D)8/.*") ? Fault.DENIED : Fault.NONE;
    fails("permission is denied", target + "to(7,9).new(~:k,~:n))");
    fails("does not fit", ">T(`B/out/j=*/*.parquet`:[{j:1,n:1}])");
    assertThat(stored()).isEqualTo(before);
    assertThat(run("=T(`B/out`).select(k==1).(n)")).isEqualTo("[1, 4]");
    assertThat(run(target + "[{k:5,n:50}])", "=T(`B/out`).([k,n])")).isEqualTo("[[5, 50]]");

    Files.createFile(objects.resolve("out/_SPAR_WRITING"));
    fails("has not ended", "=T(`B/out/k=5/*.parquet`)");
    fails("has not ended", "=T(`B/**/*.parquet`)");
    fails("has not ended", target + "[{k:5,n:50}])");
  }

  @Test
  void noFailureTellsACredential() {
    relay.faults = request -> Fault.DENIED;
    fails("403 AccessDenied", "=file(`B/a.txt`).read()");
    relay.faults = request -> Fault.NONE;
    spar = spar.with(Map.of("spl.s3.secretAccessKey", S3Proxy.SECRET + "x"));
    fails("permission is denied", "=file(`B/a.txt`).read()");
    spar =
        spar.with(
            Map.of(
                "spl.s3.endpoint", relay.endpoint().replace("//", "//u:" + S3Proxy.SECRET + "@")));
    fails("spl.s3.endpoint", "=file(`B/a.txt`).read()");
  }

  @Test
  void aConfinedEngineNeedsThePermissionAndExplainingWritesNothing() {
    Spar free = spar;
    spar = free.confinedTo(folder, Set.of(Permission.WRITE), List.of());
    fails("object storage", "=T(`B/a.csv`)");
    spar = free.confinedTo(folder, Set.of(Permission.OBJECT_STORAGE), List.of());
    fails("write files", ">T(`B/a.parquet`:[{n:1}])");
    spar = free.with(Map.of("spl.explain", "true"));
    run(">T(`B/a.csv`:[{n:1}])", ">T(`B/out/k=*/*.csv`:[{k:1,n:1}])");
    assertThat(relay.requests).isEmpty();
  }
}
