package dev.spar.core.correlate;

/**
 * The options of a function that finds positions, as far as a {@link SearchChain} must know them.
 */
public interface PositionOptions {
  /** Whether the function gives the position of the first match by a scan, or else null. */
  boolean arePlain();
}
