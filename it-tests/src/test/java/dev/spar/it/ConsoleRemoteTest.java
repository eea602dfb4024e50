package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.spar.api.Spar;
import dev.spar.ide.run.NamedConnection;
import dev.spar.ide.run.RemoteRun;
import dev.spar.parser.Address;
import dev.spar.parser.SplText;
import dev.spar.server.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The console's runs on a server. */
@Timeout(120)
class ConsoleRemoteTest {
  private final CompletableFuture<String> printed = new CompletableFuture<>();
  private Server server;

  @BeforeEach
  void start(@TempDir Path root) throws IOException {
    server =
        Server.builder(Spar.builder().output(printed::complete).open()).root(root).port(0).start();
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private NamedConnection source(String token) {
    return new NamedConnection(
        "remote", Map.of("url", "jdbc:spl:" + server.url(), "password", token));
  }

  private RemoteRun run(String script) {
    return new RemoteRun(source(server.token()), SplText.read(script));
  }

  @Test
  void theConnectionIsTested() {
    assertThat(source(server.token()).test(Spar.open())).startsWith("Spar");
    assertThatThrownBy(() -> source("mistyped").test(Spar.open())).hasMessageContaining("token");
  }

  @Test
  void parametersGoOutAndEveryResultComesBack() throws SQLException {
    assertThat(run("#day=2024-03-05\n=to(2).new(~:id,day:due)\nreturn A1.to(1),7").run().tables())
        .isEqualTo(
            List.of(
                List.of(Map.of("id", 1, "due", LocalDate.of(2024, 3, 5))),
                List.of(Map.of("Field", 7))));
    assertThat(run("=5").run().tables()).isEqualTo(List.of(List.of(Map.of("Field", 5))));
  }

  @Test
  void aFailureLeadsToItsCell() {
    assertThat(RemoteRun.cellOf(catchThrowable(run("=1\n\t=[1](2)")::run).getMessage()))
        .isEqualTo(new Address(2, 2));
  }

  @Test
  void anEndlessRunIsStopped() {
    RemoteRun endless = run(">output(1)\nfor\t=A2");
    CompletableFuture<Void> stopped = printed.thenRun(endless::cancel);
    assertThatThrownBy(endless::run).isInstanceOf(SQLException.class);
    assertThat(stopped).isCompleted();
  }
}
