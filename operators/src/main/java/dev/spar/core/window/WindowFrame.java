package dev.spar.core.window;

import dev.spar.core.loop.MemberExpr;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of its partition that a window function sees from one row.
 *
 * @param byValue whether a bound takes in all the rows that tie with it, as for SQL's {@code range}
 */
public record WindowFrame(boolean byValue, Bound from, Bound to) {
  public static final long UNBOUNDED = Integer.MAX_VALUE;

  /**
   * @param offset how many rows after the current one, or before it if negative
   * @param key instead, the value of the window's one sort key at which the frame begins or ends
   */
  public record Bound(long offset, @Nullable MemberExpr key) {}

  List<MemberExpr> expressions() {
    return Stream.of(from.key, to.key).filter(Objects::nonNull).toList();
  }
}
