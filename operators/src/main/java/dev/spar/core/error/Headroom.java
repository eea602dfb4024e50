package dev.spar.core.error;

import org.jspecify.annotations.Nullable;

/** A piece of the heap that is given up when the rest is full, to leave room for the error. */
public final class Headroom {
  private static final int BYTES = 1 << 20;
  private static volatile byte @Nullable [] kept;

  private Headroom() {}

  public static void keep() {
    if (kept == null) {
      kept = new byte[BYTES];
    }
  }

  static void release() {
    kept = null;
  }
}
