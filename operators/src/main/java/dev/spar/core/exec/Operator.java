package dev.spar.core.exec;

import dev.spar.core.data.Seq;
import org.jspecify.annotations.Nullable;

/**
 * A stream of members, cut into morsels. {@code next()} does only what must happen in order, such
 * as choosing a range of a file; the {@link Task} that it returns does the rest, on any thread.
 *
 * <p>A stream that stands for an empty sequence or table yields an empty batch, which carries a
 * table's structure. One that yields no batch at all stands for null.
 *
 * <p>Its tasks may use what it holds, such as an open file, even after {@code next()} has given
 * null. So a reader closes it only when each task that it took has run or will never run.
 */
public interface Operator extends Pull<Task> {
  /**
   * All its members at once, for a reader that wants no less, if that costs less than reading them;
   * else null.
   */
  default @Nullable Seq whole() {
    return null;
  }
}
