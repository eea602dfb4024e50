package dev.spar.runtime.library.format;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.spar.api.Spar;
import dev.spar.api.SparException;
import java.nio.file.Path;
import java.util.Map;
import org.assertj.core.api.AbstractThrowableAssert;

/** Runs scripts in a folder. Single quotes stand for double ones, in scripts and in results. */
record Scripts(Spar spar) {
  static Scripts in(Path folder) {
    return new Scripts(Spar.builder().set("spl.home", folder).set("spl.threads", 3).open());
  }

  Scripts with(String setting, Object value) {
    return new Scripts(spar.with(Map.of(setting, value.toString())));
  }

  /** The last line's value, as JSON. */
  String run(String... lines) {
    String script =
        String.join("\n", lines).replace('\'', '"') + "\n=json([A" + lines.length + "])";
    String json = String.valueOf(spar.compile(script).call().value());
    return json.substring(1, json.length() - 1).replace('"', '\'');
  }

  AbstractThrowableAssert<?, ?> fails(String... lines) {
    return assertThatThrownBy(() -> run(lines))
        .isInstanceOf(SparException.class)
        .hasMessageNotContaining("Exception")
        .hasMessageNotContaining("INTERNAL");
  }
}
