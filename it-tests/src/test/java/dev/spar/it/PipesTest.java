package dev.spar.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A pipe gives its bytes once, though a query or a restart may need them twice. */
@DisabledOnOs(OS.WINDOWS)
class PipesTest {
  private static final int ROWS = 250_000;

  @TempDir Path home;

  /** Runs a script in a process whose standard input is a pipe. */
  static final class Reading {
    private Reading() {}

    public static void main(String[] arguments) {
      System.out.print(new DataFolder(Path.of(".")).run(arguments));
    }
  }

  @Test
  void standardInputServesSqlARestartAndASecondReading() throws IOException {
    Process reading =
        Jvm.start(
            Reading.class,
            "=file(\"/dev/stdin\").import@tc()",
            "$select count(*) as n from {file(\"/dev/stdin\").cursor@tc()}",
            "=[A1.len(),A1(1).n,A2.n]");
    try (OutputStream in = reading.getOutputStream()) {
      in.write(
          IntStream.range(1, ROWS)
              .mapToObj(Integer::toString)
              .collect(Collectors.joining("\n", "n\n", "\n007"))
              .getBytes(UTF_8));
    }
    assertThat(new String(reading.getInputStream().readAllBytes(), UTF_8))
        .isEqualTo("[%d, \"1\", %d]", ROWS, ROWS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json", "jsonl", "parquet", "xlsx"})
  void theNameOfAHyphenIsStandardInputInAnyFormat(String extension) throws IOException {
    DataFolder folder = new DataFolder(home);
    folder.run(">T(\"stored.%s\":20.new(~:n,\"x\":s))".formatted(extension));
    InputStream usual = System.in;
    try (InputStream stored = Files.newInputStream(home.resolve("stored." + extension))) {
      System.setIn(stored);
      assertThat(folder.run("=T(\"-\")", "$select sum(n) as n from '-'", "=[A1.len(),A2.n]"))
          .isEqualTo("[20, 210]");
    } finally {
      System.setIn(usual);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "csv.gz", "json", "jsonl", "btx", "parquet", "xlsx"})
  void aNamedPipeReadsAsAFileDoes(String extension) throws Exception {
    DataFolder folder = new DataFolder(home);
    folder.run(">T(\"stored.%s\":20.new(~:n))".formatted(extension));
    byte[] stored = Files.readAllBytes(home.resolve("stored." + extension));
    Path pipe = home.resolve("pipe." + extension);
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    CompletableFuture<Path> writing = new CompletableFuture<>();
    Thread writer =
        new Thread(
            () -> {
              try {
                writing.complete(Files.write(pipe, stored));
              } catch (IOException e) {
                writing.completeExceptionally(e);
              }
            });
    writer.setDaemon(true);
    writer.start();
    assertThat(folder.run("$select sum(n) as s from pipe." + extension)).isEqualTo("[{s:210}]");
    writing.join();
  }
}
