package dev.spar.server;

import static dev.spar.server.Fixtures.as;
import static dev.spar.server.Fixtures.await;
import static dev.spar.server.Fixtures.begin;
import static dev.spar.server.Fixtures.posting;
import static dev.spar.server.Fixtures.request;
import static dev.spar.server.Fixtures.rows;
import static dev.spar.server.Fixtures.send;
import static dev.spar.server.Fixtures.tokenEntries;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class TokenFileTest {
  @TempDir Path root;
  private final List<String> notices = new CopyOnWriteArrayList<>();

  private Server start(String entries) throws IOException {
    return Fixtures.serving(root).tokens(write(entries)).notices(notices::add).start();
  }

  private Path write(String entries) throws IOException {
    return Files.writeString(root.resolve("tokens.properties"), entries);
  }

  private static HttpResponse<String> run(Server server, String token, String script)
      throws Exception {
    return send(as(token, posting(server, "/run", script)));
  }

  @ParameterizedTest
  @CsvSource({
    "role=boss,needs a role",
    "hash=ann,needs a hash",
    "folder=a,has no attribute folder",
    "folders=../a,outside the root",
    "sources=nope,no data source",
    "scripts=a,only the role call",
    "jobs=some,own or all"
  })
  void aFlawedTokenStopsTheStart(String entry, String reason) {
    assertThatThrownBy(() -> start(tokenEntries("ann", "read", "folders=.", entry)).close())
        .hasMessageContaining("the token ann")
        .hasMessageContaining(reason);
  }

  @Test
  void aChangeTakesEffectWhileTheServerRuns() throws Exception {
    String ann = tokenEntries("ann", "read", "folders=.");
    try (Server server =
            start(
                ann
                    + tokenEntries("bob", "read", "folders=.")
                    + tokenEntries("cy", "read", "folders=."));
        Connection anns = DriverManager.getConnection("jdbc:spl:" + server.url(), "", "ann");
        Connection cys = DriverManager.getConnection("jdbc:spl:" + server.url(), "", "cy")) {
      run(server, "ann", ">env(kept,1)");
      run(server, "cy", ">env(kept,1)");
      var bobs = begin(as("bob", posting(server, "/run", "=sleep(60000)")));
      await(() -> send(request(server, "/jobs")).body().contains("bob"));

      write(
          ann
              + "token.ann.hash="
              + Tokens.hash("ann")
              + ";"
              + Tokens.hash("next")
              + "\n"
              + tokenEntries("bob", "raed", "folders=.")
              + tokenEntries("cy", "read", "folders=sub")
              + tokenEntries("dee", "read", "folders=."));
      await(() -> run(server, "dee", "=1").statusCode() == 200);

      assertThat(notices).singleElement().asString().contains("the token bob needs a role");
      assertThat(run(server, "bob", "=1").statusCode()).isEqualTo(401);
      assertThat(bobs.get().body()).contains("ACCESS_DENIED", "withdrawn");
      assertThat(run(server, "next", "=kept").body()).isEqualTo("1\n");
      assertThat(rows(anns, "=kept")).containsExactly("1");
      assertThat(run(server, "cy", "=ifv(kept)").body()).isEqualTo("false\n");
      assertThatThrownBy(() -> rows(cys, "=1")).hasMessageContaining("no such connection");

      Files.delete(root.resolve("tokens.properties"));
      await(() -> run(server, "ann", "=1").statusCode() == 401);
      assertThat(Fixtures.run(server, "=1").body()).isEqualTo("1\n");
    }
  }
}
