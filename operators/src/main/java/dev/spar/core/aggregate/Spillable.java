package dev.spar.core.aggregate;

/** An accumulator that can keep the rest of its state in a temporary file. */
public interface Spillable extends Accumulator, AutoCloseable {
  /** From now on, its memory grows only with the number of groups. */
  void spill();

  /** Deletes the file. */
  @Override
  void close();
}
