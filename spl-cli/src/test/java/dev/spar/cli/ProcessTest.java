package dev.spar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a process of its own can show. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(120)
class ProcessTest {
  private static final String SPILL =
      "=to(300000).cursor().new(~:n,\"row \"/~:text).sortx(-n)\n=A1.fetch(1)\n";

  @TempDir Path folder;
  private Process process;

  private void start(String script) throws IOException {
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + Files.createDirectory(folder.resolve("tmp")),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "run",
                "--memory=1m",
                "-")
            .start();
    try (var input = process.outputWriter(UTF_8)) {
      input.write(script);
    }
  }

  @AfterEach
  void stop() {
    process.destroyForcibly();
  }

  @Test
  void aClosedPipeEndsTheJobQuietly() throws Exception {
    start(SPILL + "return A1");
    assertThat(process.inputReader(UTF_8).readLine()).contains("text");
    process.getInputStream().close();
    assertThat(process.waitFor()).isZero();
    assertThat(process.getErrorStream()).isEmpty();
    assertThat(folder.resolve("tmp")).isEmptyDirectory();
  }

  /** In the second, the job is stuck on a pipe that nobody reads. */
  @ParameterizedTest
  @ValueSource(strings = {"for\t=1", "return A1"})
  void aSignalRemovesTemporaryFiles(String lastRow) throws Exception {
    start(SPILL + ">output(\"sorted\")\n" + lastRow);
    assertThat(process.errorReader(UTF_8).readLine()).isEqualTo("sorted");
    assertThat(folder.resolve("tmp")).isNotEmptyDirectory();
    process.toHandle().destroy();
    assertThat(process.waitFor()).isEqualTo(128 + 15);
    assertThat(process.errorReader(UTF_8).readLine()).isNull();
    assertThat(folder.resolve("tmp")).isEmptyDirectory();
  }
}
