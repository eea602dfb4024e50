package dev.spar.core.source;

import org.jspecify.annotations.Nullable;

/**
 * The values of a field from {@code low} to {@code high}, both included, in SPL's order. A null
 * bound is open, so with no lower bound the range holds null.
 */
public record KeyRange(String field, @Nullable Object low, @Nullable Object high) {}
