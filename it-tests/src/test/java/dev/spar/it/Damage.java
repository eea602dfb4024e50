package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;

/** Seeded damage for fuzz tests. */
final class Damage {
  private static final long SECONDS = Long.getLong("fuzz.seconds", 0);

  private Damage() {}

  interface Round {
    /** Whether the damaged input was refused. */
    boolean run(Random random) throws IOException;
  }

  /**
   * Runs this many rounds, and goes on for {@code fuzz.seconds}. Each has the next seed, from
   * {@code fuzz.seed} on.
   */
  static void fuzz(int rounds, Round round) throws IOException {
    long first = Long.getLong("fuzz.seed", 0);
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(SECONDS);
    LongSummaryStatistics nanos = new LongSummaryStatistics();
    int refused = 0;
    for (long seed = first; seed < first + rounds || System.nanoTime() < deadline; seed++) {
      long start = System.nanoTime();
      try {
        refused += round.run(new Random(new SplittableRandom(seed).nextLong())) ? 1 : 0;
      } catch (RuntimeException | AssertionError failure) {
        throw new AssertionError("seed " + seed + ": " + failure, failure);
      }
      nanos.accept(System.nanoTime() - start);
    }
    assertThat(refused).isPositive();
    if (SECONDS > 0) {
      System.out.printf(
          "%d inputs, %d refused, the slowest in %d ms%n",
          nanos.getCount(), refused, nanos.getMax() / 1_000_000);
    }
  }

  static byte[] of(byte[] seed, Random random) {
    byte[] bytes =
        random.nextInt(10) == 0 ? Arrays.copyOf(seed, 1 + random.nextInt(seed.length)) : seed;
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int at = random.nextInt(random.nextInt(8) == 0 ? Math.min(64, bytes.length) : bytes.length);
      int end = Math.min(bytes.length, at + 1 + random.nextInt(5));
      switch (random.nextInt(4)) {
        case 0 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
        case 1 -> bytes[at] = (byte) random.nextInt();
        case 2 -> Arrays.fill(bytes, at, end, (byte) 0xFF);
        default -> System.arraycopy(bytes, random.nextInt(at + 1), bytes, at, end - at);
      }
    }
    return bytes;
  }

  /** The text with a few pieces removed, or replaced by pieces of the other. */
  static String spliced(String text, String other, Random random) {
    StringBuilder result = new StringBuilder(text);
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int at = random.nextInt(result.length() + 1);
      int from = random.nextInt(other.length());
      int to = Math.min(other.length(), from + random.nextInt(random.nextBoolean() ? 3 : 20));
      result.replace(at, at + random.nextInt(4), other.substring(from, to));
    }
    return result.toString();
  }
}
