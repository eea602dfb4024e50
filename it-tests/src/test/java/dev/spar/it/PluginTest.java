package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.api.Spar;
import dev.spar.core.function.SplFunction;
import dev.spar.core.source.Source;
import dev.spar.it.plugin.PropertiesPlugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The plug-in of docs/extending.md, found through {@code META-INF/services}. */
class PluginTest {
  @TempDir Path home;

  @Test
  void aProvidedFormatServesT() throws IOException {
    Files.writeString(home.resolve("a.properties"), "b.x=2\na.y=1\n");
    assertThat(new DataFolder(home).run("=T@c(\"a.properties\").select(value!=\"1\").fetch()"))
        .isEqualTo("[{name:\"b.x\", value:\"2\"}]");
  }

  @Test
  void aProvidedFunctionIsKnownToEveryScript() {
    assertThat(new DataFolder(home).run("=[section(\"a.b.c\"),section@z(\"a.b.c\"),section(null)]"))
        .isEqualTo("[\"a\", \"c\", null]");
  }

  /** Functions for one engine. */
  public static final class Own {
    private Own() {}

    @SplFunction(form = "defaults()", doc = "A table of default entries.")
    public static Source defaults() {
      return PropertiesPlugin.entries(Map.of("colour", "red"));
    }
  }

  @Test
  void anEngineTakesASourceOfItsOwn() {
    Spar spar = Spar.builder().functions(Own.class).open();
    assertThat(new DataFolder(home, spar).run("=defaults().(value)")).isEqualTo("[\"red\"]");
  }
}
