package dev.spar.core.value;

import org.jspecify.annotations.Nullable;

/** A value as the key of a Java map, matching as under {@code ==}. */
public record ValueKey(@Nullable Object value) {
  @Override
  public boolean equals(Object other) {
    return other instanceof ValueKey key && Values.equal(value, key.value);
  }

  @Override
  public int hashCode() {
    return Values.hash(value);
  }
}
