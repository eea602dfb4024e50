package dev.spar.core.job;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.util.ArrayDeque;
import java.util.Deque;

/** What a job's sources know about where else a field may be, such as in another sheet. */
public final class FieldAdvice {
  private static final int MOST_KEPT = 3;

  private final Deque<String> latest = new ArrayDeque<>();

  private FieldAdvice() {}

  public static void offer(Job job, String sentence) {
    FieldAdvice advice = job.service(FieldAdvice.class, FieldAdvice::new);
    synchronized (advice.latest) {
      advice.latest.remove(sentence);
      advice.latest.add(sentence);
      if (advice.latest.size() > MOST_KEPT) {
        advice.latest.remove();
      }
    }
  }

  /** Adds it to an error about an unknown field, unless that has it already. */
  public static SplException addTo(SplException error, Job job) {
    FieldAdvice advice = job.service(FieldAdvice.class);
    if (advice != null && error.code() == ErrorCode.UNKNOWN_FIELD) {
      synchronized (advice.latest) {
        for (String sentence : advice.latest) {
          if (!error.getMessage().contains(sentence)) {
            error.hint(sentence);
          }
        }
      }
    }
    return error;
  }
}
