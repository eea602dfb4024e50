package dev.spar.ide.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.api.Spar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EnginesTest {
  @TempDir Path folder;

  @Test
  void sourcesAreKeptWithoutTheirPasswordsInAFileThatEnginesRead() throws IOException {
    Path file = folder.resolve("datasources.properties");
    Engines engines = new Engines(Spar.open(), file);
    engines.setSources(
        List.of(
            new NamedConnection(
                "shop", Map.of("url", "jdbc:none:shop", "user", "me", "password", "sesame"))));
    assertThat(engines.open(text -> {}, text -> {}).dataSources()).containsExactly("shop");
    assertThat(Files.readString(file)).doesNotContain("sesame");
    assertThat(new Engines(Spar.open(), file).sources().get(0).get("user")).isEqualTo("me");
    assertThat(Spar.builder().config(file).open().dataSources()).containsExactly("shop");
  }

  @Test
  void pathsStartInTheChosenHome() throws IOException {
    Files.writeString(folder.resolve("a.txt"), "here");
    Engines engines = new Engines(Spar.open(), folder.resolve("none"));
    engines.setHome(folder);
    assertThat(
            engines.open(text -> {}, text -> {}).compile("=file(\"a.txt\").read()").call().value())
        .isEqualTo("here");
  }
}
