package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.api.Problem;
import dev.spar.api.Spar;
import dev.spar.api.SparException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Damaged scripts are parsed and bound, never run, and give only proper errors. */
class ScriptFuzzTest {
  @Test
  void damagedCases() throws IOException {
    List<String> scripts = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of("src/test/resources/conformance/cases"))) {
      for (Path file : files.sorted().toList()) {
        Case.readAll(file).forEach(c -> scripts.add(c.script()));
      }
    }
    Spar spar = Spar.open();
    Damage.fuzz(
        2000,
        random -> {
          String text =
              Damage.spliced(
                  scripts.get(random.nextInt(scripts.size())),
                  scripts.get(random.nextInt(scripts.size())),
                  random);
          try {
            List<Problem> problems = spar.compile(text).check();

            assertThat(problems.toString()).as(text).doesNotContain("INTERNAL");
            return !problems.isEmpty();
          } catch (SparException e) {
            assertThat(e.code()).as("%s: %s", text, e).isNotIn("INTERNAL", "MEMORY_LIMIT");
            return true;
          }
        });
  }
}
