package dev.spar.it.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.core.tuning.TestMode;
import dev.spar.it.differential.Referee.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Checks that generated scripts give the same results optimised as they do row by row.
 *
 * <p>{@code -Ddifferential.seed} is the first script's seed, {@code -Ddifferential.count} the
 * number of scripts, and {@code -Ddifferential.finds} the number of failures at which to stop. Each
 * failure is printed with its script, cut down, and the settings with which to run it.
 */
class DifferentialTest {
  static final long FIRST_SEED = Long.getLong("differential.seed", 1);
  private static final int COUNT = Integer.getInteger("differential.count", 300);
  static final int MOST_FINDS = Integer.getInteger("differential.finds", 3);
  private static final int REPORT_EVERY = 2000;

  /** A test's own folder of {@link DataFiles}. It is kept, so that a failure can be run again. */
  static Path home(String name) throws IOException {
    Path folder = Path.of("target", name + (TestMode.ON ? "-test-mode" : "")).toAbsolutePath();
    DataFiles.writeAll(Files.createDirectories(folder));
    return folder;
  }

  @Test
  void optimisingChangesNoResult() throws IOException {
    Referee referee = new Referee(home("differential"));
    List<Long> failed = new ArrayList<>();
    int values = 0;
    for (int done = 1; done <= COUNT && failed.size() < MOST_FINDS; done++) {
      long seed = FIRST_SEED + done - 1;
      String script = ScriptWriter.write(seed, false);
      Map<String, String> settings = Referee.optimisedSettings(seed);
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
    return "%s, with %s%n%s%n%s"
        .formatted(
            fault,
            referee.options(settings),
            small,
            difference(referee.plain(small).text(), referee.run(small, settings).text()));
  }

  /** Two results, from a little before the place where they part. */
  static String difference(String expected, String actual) {
    int from = Math.max(0, Arrays.mismatch(expected.toCharArray(), actual.toCharArray()) - 100);
    return "expected: %.300s%nactual:   %.300s%n"
        .formatted(expected.substring(from), actual.substring(from));
  }
}
