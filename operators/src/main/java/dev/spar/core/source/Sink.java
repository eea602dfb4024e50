package dev.spar.core.source;

import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;

/** Where rows are written. A sink takes all of a stream, or leaves its target as it was. */
@FunctionalInterface
public interface Sink {
  /** Reads the stream, through {@link Execution#read}, to its end and commits. */
  void write(Operator rows, Execution run);
}
