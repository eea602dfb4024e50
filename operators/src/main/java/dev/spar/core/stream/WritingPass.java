package dev.spar.core.stream;

import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Pull;
import dev.spar.core.job.Job;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One pass of a {@link Tap} that writes files. If its reader stops early it reads on alone, so the
 * files never depend on how much was fetched. If it fails, or the job does first, they stay as they
 * were.
 */
final class WritingPass implements Operator {
  private final Pull<Batch> passed;
  private final List<Channel> writers;
  private final Job job;

  /** Whether it has yielded a batch, and has neither ended nor failed. */
  private boolean underWay;

  WritingPass(Pull<Batch> passed, List<Channel> writers, Job job) {
    this.passed = passed;
    this.writers = writers;
    this.job = job;
  }

  @Override
  public @Nullable Batch next() {
    underWay = false;
    Batch batch = passed.next();
    if (batch == null) {
      writers.forEach(Channel::result);
    }
    underWay = batch != null;
    return batch;
  }

  @Override
  public void close() {
    try (passed) {
      while (underWay && !job.isEnding()) {
        next();
      }
    } finally {
      underWay = false;

      writers.forEach(Channel::abandon);
    }
  }
}
