package dev.spar.core.data;

import org.jspecify.annotations.Nullable;

/** A value that its holder may be able to give as a word. */
public interface Unboxed {
  /** Null unless {@link #word} stands for the value. */
  @Nullable Type wordType();

  long word();

  @Nullable Object boxed();
}
