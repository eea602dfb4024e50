package dev.spar.core.tuning;

/**
 * The mode in which small inputs behave like large ones: all {@link Thresholds} shrink, and tasks
 * run on several threads in a shuffled order. The system property {@code spl.testMode} turns it on
 * for the whole process, and its value seeds the order.
 */
public final class TestMode {
  private static final String VALUE = System.getProperty("spl.testMode", "");

  public static final boolean ON = !VALUE.isEmpty();
  public static final long SEED = VALUE.hashCode();

  private TestMode() {}
}
