package dev.spar.core.job;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.spar.core.error.SplException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class CoroutineTest {
  private final Job job =
      new Job(
          new Settings(Map.of()), AccessPolicy.UNRESTRICTED, text -> {}, new ConcurrentHashMap<>());
  private final List<String> events = new ArrayList<>();
  private final Coroutine twoSteps = new Coroutine(job, this::takeTwoSteps);

  private void takeTwoSteps() {
    try {
      events.add("first");
      twoSteps.suspend();
      events.add("second");
    } finally {
      events.add("unwound");
    }
  }

  @Test
  void takesTurnsWithItsCaller() {
    events.add("before");
    assertTrue(twoSteps.resume());
    events.add("between");
    assertFalse(twoSteps.resume());
    assertEquals(List.of("before", "first", "between", "second", "unwound"), events);
  }

  @Test
  void unwindsWhenItsJobEnds() {
    assertTrue(twoSteps.resume());
    job.close();
    assertEquals(List.of("first", "unwound"), events);
    assertFalse(twoSteps.resume());
  }

  @Test
  void neverStartsOnceClosed() {
    twoSteps.close();
    assertFalse(twoSteps.resume());
    assertEquals(List.of(), events);
  }

  @Test
  void failsInItsCaller() {
    Coroutine failing =
        new Coroutine(
            job,
            () -> {
              throw SplException.badArgument("no good");
            });
    assertEquals("no good", assertThrows(SplException.class, failing::resume).reason());
    assertFalse(failing.resume());
  }
}
