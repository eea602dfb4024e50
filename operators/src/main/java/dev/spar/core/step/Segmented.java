package dev.spar.core.step;

import dev.spar.core.data.Column;
import org.jspecify.annotations.Nullable;

/** A step that can be applied to many groups at once, as in {@code A.group(k).(~.sort(x))}. */
public interface Segmented extends Step {
  /** The function's result for each group; null if this call of it must take them one by one. */
  @Nullable Column applyToEach(Segments groups);
}
