package dev.spar.it.differential;

import dev.spar.api.Spar;
import dev.spar.api.SparException;
import dev.spar.it.Notation;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Runs a script plainly and optimised, and judges whether the outcomes may differ as they do. */
final class Referee {
  /** A result in {@link Notation}, or a failure's code and message. */
  record Outcome(@Nullable String error, String text) {}

  static final String INTERNAL = "INTERNAL";

  private static final Map<String, String> PLAIN =
      Map.of("spl.planner", "never", "spl.threads", "1");

  private final Spar base;
  private final Map<Map<String, String>, Spar> engines = new HashMap<>();

  Referee(Path home) {
    base = Spar.builder().set("spl.home", home).notices(notice -> {}).open();
  }

  static Map<String, String> optimisedSettings(Dice dice) {
    Map<String, String> settings = new TreeMap<>();
    settings.put("spl.planner", dice.percent(8) ? "auto" : "always");
    settings.put("spl.batchRows", dice.of("1", "2", "3", "3", "5", "16", "32768", "32768"));
    settings.put("spl.threads", dice.of("1", "1", "1", "2", "4"));
    if (dice.percent(20)) {
      settings.put("spl.memory", dice.of("1", "1", "3000", "20000"));
    }
    return settings;
  }

  Outcome plain(String script) {
    return run(script, PLAIN);
  }

  Outcome run(String script, Map<String, String> settings) {
    try {
      Spar engine = engines.computeIfAbsent(settings, base::with);
      return new Outcome(null, Notation.write(engine.compile(script).call().value()));
    } catch (Notation.NotPlain e) {
      return new Outcome("NOT_PLAIN", e.getMessage());
    } catch (SparException e) {
      return new Outcome(e.getMessage().contains(INTERNAL) ? INTERNAL : e.code(), e.getMessage());
    }
  }

  /** What is wrong, or null. An optimised run may skip an error, but never one inside try. */
  static @Nullable String fault(Outcome plain, Outcome optimised) {
    if (INTERNAL.equals(plain.error) || INTERNAL.equals(optimised.error)) {
      return "an internal error";
    } else if (plain.error != null) {
      return null;
    } else if (optimised.error != null) {
      return "an error that plain evaluation does not raise, " + optimised.error;
    }
    return plain.equals(optimised) || Notation.agree(plain.text, optimised.text, false)
        ? null
        : "different results";
  }
}
