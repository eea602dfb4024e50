package dev.spar.core.job;

import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A job's source of random numbers, which repeats itself only once it is seeded. */
public final class RandomSource {
  private volatile @Nullable Random seeded;

  private RandomSource() {}

  /** To be used by the calling thread only. */
  public static Random of(Job job) {
    RandomSource generator = job.service(RandomSource.class);
    Random seeded = generator == null ? null : generator.seeded;
    return seeded == null ? ThreadLocalRandom.current() : seeded;
  }

  public static void seed(Job job, long seed) {
    job.service(RandomSource.class, RandomSource::new).seeded = new Random(seed);
  }
}
