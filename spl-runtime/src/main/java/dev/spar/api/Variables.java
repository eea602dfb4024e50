package dev.spar.api;

import dev.spar.core.data.Type;
import dev.spar.core.job.Job;
import dev.spar.core.stream.Cursor;
import dev.spar.runtime.interpret.Activation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Variables that last from one {@link Call} to the next. One that holds a cursor or a connection
 * keeps the job that made it alive, until it is overwritten or these are closed.
 */
public final class Variables implements AutoCloseable {
  private final Map<String, @Nullable Object> values = new HashMap<>();
  private final IdentityHashMap<Object, Job> makers = new IdentityHashMap<>();

  synchronized void lendTo(Activation activation) {
    values.forEach(activation::set);
  }

  /** Takes what a run has changed, and says whether its job must now stay alive. */
  synchronized boolean update(
      Map<String, @Nullable Object> before, Map<String, @Nullable Object> after, Job job) {
    before.keySet().stream().filter(name -> !after.containsKey(name)).forEach(values::remove);
    after.forEach(
        (name, value) -> {
          if (value != before.get(name) || !before.containsKey(name)) {
            values.put(name, value);
            if (value != null && Type.of(value) == Type.OTHER) {
              makers.putIfAbsent(value, job);
            }
          }
        });
    endUnusedJobs();
    return makers.containsValue(job);
  }

  /** A cursor is read on behalf of the job that made it, so only that job can stop it. */
  synchronized void cancelCursors(String reason) {
    makers.forEach(
        (made, job) -> {
          if (made instanceof Cursor) {
            job.cancel(reason);
          }
        });
  }

  private void endUnusedJobs() {
    if (!makers.isEmpty()) {
      Set<Job> jobs = new HashSet<>(makers.values());
      makers.keySet().removeIf(made -> values.values().stream().noneMatch(value -> value == made));
      jobs.stream().filter(job -> !makers.containsValue(job)).forEach(Job::close);
    }
  }

  @Override
  public synchronized void close() {
    values.clear();
    try {
      endUnusedJobs();
    } catch (RuntimeException e) {
      throw SparException.of(e);
    }
  }
}
