package dev.spar.runtime.hot;

/** The rounds of one run of a {@code for} statement. */
public interface LoopRounds {
  /** Sets what the loop's cell holds in the next round; or, giving false, after a normal finish. */
  boolean next(Register cell);

  /** Whether that evaluates any of the script's expressions. */
  default boolean runsScript() {
    return false;
  }
}
