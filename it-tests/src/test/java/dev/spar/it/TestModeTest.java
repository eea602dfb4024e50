package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.api.Spar;
import dev.spar.core.job.AccessPolicy;
import dev.spar.core.job.Job;
import dev.spar.core.job.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The test mode does what the other tests rely on it to do. */
@EnabledIfSystemProperty(named = "spl.testMode", matches = ".+")
class TestModeTest {
  @Test
  void tasksRunOnceEachAndOutOfOrder() {
    List<Integer> order = new CopyOnWriteArrayList<>();
    Thread caller = Thread.currentThread();
    List<Integer> onCaller = new CopyOnWriteArrayList<>();
    try (Job job =
        new Job(
            new Settings(Map.of()),
            AccessPolicy.UNRESTRICTED,
            text -> {},
            new ConcurrentHashMap<>())) {
      job.inParallel(
          100,
          part -> {
            order.add(part);
            if (Thread.currentThread() == caller) {
              onCaller.add(part);
            }
          });
    }
    assertThat(order).hasSize(100).doesNotHaveDuplicates();
    assertThat(onCaller).isNotEqualTo(onCaller.stream().sorted().toList());
  }

  @Test
  void aSortOfAFewHundredRowsSpills(@TempDir Path home) {
    Spar engine = Spar.builder().set("spl.home", home).set("spl.tempPath", "spill").open();
    assertThat(engine.compile("=to(300).cursor().sortx(-~).fetch(1)").call().value())
        .isEqualTo(List.of(300));
    assertThat(home.resolve("spill")).isDirectory();
  }
}
