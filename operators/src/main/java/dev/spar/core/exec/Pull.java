package dev.spar.core.exec;

import org.jspecify.annotations.Nullable;

/** Yields items in order, then null for ever. One thread at a time may call it. */
public interface Pull<T> extends AutoCloseable {
  @Nullable T next();

  /** May come at any point, and more than once; frees memory, files and inputs. */
  @Override
  void close();
}
