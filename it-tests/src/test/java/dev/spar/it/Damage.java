package dev.spar.it;

import java.util.Arrays;
import java.util.Random;

/** Seeded damage for fuzz tests. {@code -Dfuzz.seconds=N} makes each test go on for that long. */
final class Damage {
  private final long deadline = System.nanoTime() + Long.getLong("fuzz.seconds", 0) * 1_000_000_000;
  private final int rounds;

  Damage(int rounds) {
    this.rounds = rounds;
  }

  boolean goesOn(int round) {
    return round < rounds || System.nanoTime() < deadline;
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
