package dev.spar.it.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.it.differential.Referee.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/**
 * Checks that generated scripts give the same results optimised as they do row by row.
 *
 * <p>{@code -Ddifferential.seed} is the first script's seed, {@code -Ddifferential.count} the
 * number of scripts, and {@code -Ddifferential.finds} the number of failures at which to stop. Each
 * failure is printed with its script, cut down, and the settings with which to run it.
 */
class DifferentialTest {
  private static final Path HOME = Path.of("target/differential").toAbsolutePath();
  private static final long FIRST_SEED = Long.getLong("differential.seed", 1);
  private static final int COUNT = Integer.getInteger("differential.count", 300);
  private static final int MOST_FINDS = Integer.getInteger("differential.finds", 3);
  private static final int REPORT_EVERY = 2000;
  private static final int LONGEST_SHOWN = 400;

  @Test
  void optimisingChangesNoResult() throws IOException {
    Tables.writeFiles(Files.createDirectories(HOME));
    Referee referee = new Referee(HOME);
    List<Long> failed = new ArrayList<>();
    int values = 0;
    for (int done = 1; done <= COUNT && failed.size() < MOST_FINDS; done++) {
      long seed = FIRST_SEED + done - 1;
      String script = ScriptWriter.write(seed, false);
      Map<String, String> settings = Referee.optimisedSettings(new Dice(seed * 31, false));
      Outcome plain = referee.plain(script);
      values += plain.error() == null ? 1 : 0;
      String fault = Referee.fault(plain, referee.run(script, settings));
      if (fault != null) {
        failed.add(seed);
        System.out.println("Seed " + seed + ": " + report(referee, script, settings, fault));
      }
      if (done % REPORT_EVERY == 0) {
        System.out.printf(
            "%d scripts, %d with a value, %d failures%n", done, values, failed.size());
      }
    }
    assertThat(failed).as("the seeds of the failures printed above").isEmpty();
    assertThat(values).as("scripts that give a value").isGreaterThanOrEqualTo(COUNT * 2 / 3);
  }

  private static String report(
      Referee referee, String script, Map<String, String> settings, String fault) {
    String small =
        Shrinker.shrink(
            script,
            text -> fault.equals(Referee.fault(referee.plain(text), referee.run(text, settings))));
    String options =
        settings.entrySet().stream().map(setting -> " -D" + setting).collect(Collectors.joining());
    return "%s, with -Dspl.home=%s%s%n%s%nplain:     %s%noptimised: %s%n"
        .formatted(
            fault,
            HOME,
            options,
            small,
            shown(referee.plain(small)),
            shown(referee.run(small, settings)));
  }

  private static String shown(Outcome outcome) {
    return outcome.text().substring(0, Math.min(LONGEST_SHOWN, outcome.text().length()));
  }
}
