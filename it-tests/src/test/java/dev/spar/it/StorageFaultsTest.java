package dev.spar.it;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writers that fail, are killed or compete leave the old data or the new, whole. */
class StorageFaultsTest {
  private static final String CREATE_TABLE =
      "=file(\"t.ctx\").create(#k,v).append(9000.new(~:k,0:v))";
  private static final String OPEN = "=file(\"t.ctx\").open()";

  @TempDir Path home;
  private DataFolder folder;

  /** Runs a script in a process of its own. */
  static final class Child {
    private Child() {}

    public static void main(String[] arguments) {
      new DataFolder(Path.of(arguments[0])).run(arguments[1]);
    }
  }

  @BeforeEach
  void open() {
    folder = new DataFolder(home);
  }

  private Process start(String script) throws IOException {
    return Jvm.start(Child.class, home.toString(), script);
  }

  private static String writer(int number) {
    return OPEN
        + "\nfor 40\t>A1.update([{k:10000+A2*10+%1$d,v:1}]),".formatted(number)
        + "file(\"t.btx\").export@ab(100.new(%1$d:w))".formatted(number);
  }

  @Test
  void competingThreadsAndProcessesLoseNothing() throws Exception {
    folder.run(CREATE_TABLE);
    List<Process> processes = List.of(start(writer(1)), start(writer(2)));
    try {
      CompletableFuture<String> thread = CompletableFuture.supplyAsync(() -> folder.run(writer(3)));
      folder.run(writer(4));
      thread.join();
      for (Process process : processes) {
        assertThat(process.waitFor()).isZero();
      }
    } finally {
      processes.forEach(Process::destroyForcibly);
    }
    assertThat(folder.run("=T(\"t.ctx\").sum(v)|T(\"t.btx\").groups(w;count(1)).(#2)"))
        .isEqualTo("[160, 4000, 4000, 4000, 4000]");
    assertThat(folder.files()).containsExactly("t.btx", "t.ctx");
  }

  @Test
  void competingAppendsToFilesThatAreRewrittenLoseNothing() throws Exception {
    String script =
        "fork to(2)\tfor 4\t>file(\"t.xlsx\").xlsexport@at([{n:1}]),"
            + "file(\"t.xls\").xlsexport@at([{n:1}]),file(\"t.parquet\").export@a([{n:1}])";
    Process other = start(script);
    try {
      folder.run(script);
      assertThat(other.waitFor()).isZero();
    } finally {
      other.destroyForcibly();
    }
    assertThat(folder.run("=[\"xlsx\",\"xls\",\"parquet\"].(T(\"t.\"+~).sum(n))"))
        .isEqualTo("[16, 16, 16]");
    assertThat(folder.files()).containsExactly("t.parquet", "t.xls", "t.xlsx");
  }

  @Test
  void aKilledWriterLeavesOneVersion() throws Exception {
    folder.run(CREATE_TABLE);
    String versions = "=T@c(\"t.ctx\").total(count(1),icount(v))";
    for (int round = 1; round <= 3; round++) {
      String before = folder.run("=T(\"t.ctx\").v");
      Process writer =
          start(
              OPEN
                  + "\nfor\t>A1.update(9000.new(~:k,%d+#A2:v))".formatted(round * 100_000)
                  + "\n\t>file(\"t.btx\").export@az(5000.new(~:n))");
      try {
        while (writer.isAlive() && folder.run("=T(\"t.ctx\").v").equals(before)) {
          Thread.sleep(20);
        }
        for (int read = 0; read < 10 * round; read++) {
          assertThat(folder.run(versions)).isEqualTo("[9000, 1]");
        }
        assertThat(writer.isAlive()).isTrue();
      } finally {
        writer.destroyForcibly().waitFor();
      }
      assertThat(folder.run(versions)).isEqualTo("[9000, 1]");
      folder.run(OPEN, ">A1.delete([{k:0}]),file(\"t.btx\").export@az(5000.new(~:n))");
      assertThat(folder.run("=T@c(\"t.btx\").groups(n;count(1)).icount(#2)")).isEqualTo("1");
      assertThat(folder.files()).containsExactly("t.btx", "t.ctx");
    }
  }

  @Test
  void whatFollowsTheCommittedEndIsIgnoredAndThenDropped() throws Exception {
    folder.run(CREATE_TABLE, ">file(\"t.btx\").export@z(3.new(~:n))");
    for (String name : List.of("t.ctx", "t.btx", ".t.ctx.lock", ".t.ctx.lock.tmp")) {
      Files.write(home.resolve(name), new byte[100_000], CREATE, APPEND);
    }
    assertThat(folder.run("=[T(\"t.ctx\").len(),T(\"t.btx\").len()]")).isEqualTo("[9000, 3]");

    folder.run(OPEN, ">A1.append([{k:9001,v:1}]),file(\"t.btx\").export@ab([{n:4}])");
    assertThat(folder.sql("select count(*) from read_parquet('./t.ctx')")).isEqualTo("9001");
    assertThat(folder.run("=T(\"t.btx\").(n)")).isEqualTo("[1, 2, 3, 4]");
    assertThat(folder.files()).containsExactly("t.btx", "t.ctx");
  }

  @ParameterizedTest
  @ValueSource(ints = {20, 44})
  void eitherCopyOfThePointerIsEnough(int damagedByte) throws IOException {
    folder.run(CREATE_TABLE);
    byte[] bytes = Files.readAllBytes(home.resolve("t.ctx"));
    bytes[damagedByte] ^= 1;
    Files.write(home.resolve("t.ctx"), bytes);
    assertThat(folder.run("=T(\"t.ctx\").len()")).isEqualTo("9000");
  }

  @Test
  void aFailedAppendChangesNoByte() throws IOException {
    folder.run(CREATE_TABLE);
    byte[] before = Files.readAllBytes(home.resolve("t.ctx"));
    assertThatThrownBy(
            () -> folder.run(OPEN, ">A1.append(200000.new(9000+~:k,if(~<190000,1,\"x\"):v))"))
        .hasMessageContainingAll("column v", "one type");
    assertThat(home.resolve("t.ctx")).hasBinaryContent(before);
    assertThat(folder.files()).containsExactly("t.ctx");
  }

  @Test
  void aCursorKeepsItsVersionThroughChangesAndRewrites() {
    assertThat(
            folder.run(
                "=file(\"t.ctx\").create(#k,v).append(300000.new(~:k,1:v))",
                "=A1.cursor()",
                ">A2.fetch(1),A1.update(300000.new(~:k,2:v)),file(\"t.ctx\").reset()",
                "=[A2.total(sum(v)),A1.cursor().total(sum(v))]"))
        .isEqualTo("[299999, 600000]");
  }
}
