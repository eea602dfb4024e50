package dev.spar.core.exec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.core.data.Seq;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** An operator is closed once, after its last task has run. */
class ClosingTest {
  private final List<String> events = new ArrayList<>();

  /** A stream of one task, which notes when the task runs and each time that it is closed. */
  private Operator stream(String name) {
    return new Operator() {
      private boolean begun;

      @Override
      public @Nullable Task next() {
        if (begun) {
          return null;
        }
        begun = true;
        return () -> {
          events.add("run " + name);
          return Batch.of(Seq.empty());
        };
      }

      @Override
      public void close() {
        events.add("close " + name);
      }
    };
  }

  @Test
  void aConcatenationKeepsAnEndedInputOpenUntilItsTasksHaveRun() {
    Operator all = Operators.concat(List.of(stream("a"), stream("b"), stream("c")));
    Task first = all.next();
    Task second = all.next();
    second.compute();
    first.compute();
    assertThat(events).containsExactly("run b", "run a");

    all.next();
    assertThat(events).containsExactly("run b", "run a", "close a", "close b");

    all.close();
    all.close();
    assertThat(events).containsExactly("run b", "run a", "close a", "close b", "close c");
  }

  @Test
  void closingDoesNotMultiplyFromLevelToLevel() {
    Operator top = Operators.map(stream("a"), batch -> batch);
    for (int level = 0; level < 10; level++) {
      Operator input = top;
      top = Operators.deferred(input, () -> Operators.map(input, batch -> batch));
    }
    top.next().compute();
    top.close();
    assertThat(events).containsExactly("run a", "close a");
    assertThat(top.next()).isNull();
  }
}
