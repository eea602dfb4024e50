package dev.spar.core.exec;

import org.jspecify.annotations.Nullable;

/** The deferred work for one morsel. It runs at most once, beside other tasks of its stream. */
@FunctionalInterface
public interface Task {
  /** The morsel's batch, or null if it comes to nothing. */
  @Nullable Batch compute();
}
