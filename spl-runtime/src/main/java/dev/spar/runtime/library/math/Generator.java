package dev.spar.runtime.library.math;

import dev.spar.core.job.Job;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A job's source of random numbers, which repeats itself only once it is seeded. */
public final class Generator {
  private volatile @Nullable Random seeded;

  private Generator() {}

  /** To be used by the calling thread only. */
  public static Random of(Job job) {
    Generator generator = job.service(Generator.class);
    Random seeded = generator == null ? null : generator.seeded;
    return seeded == null ? ThreadLocalRandom.current() : seeded;
  }

  static void seed(Job job, long seed) {
    job.service(Generator.class, Generator::new).seeded = new Random(seed);
  }
}
