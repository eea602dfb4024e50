package dev.spar.core.expr;

import dev.spar.core.data.Lists;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Code that evaluates one loop expression for many members at once. Kernels plug in here. */
public interface CompiledLoops {
  /** What a kernel computes for a range of its loop. */
  public enum Mode {
    /** A column with a value for each member. */
    VALUES,
    /** An {@code int[]} of the indexes of the first {@code limit} members for which it is true. */
    MATCHES,
    /** A column with a value for each item of the lists, which run parallel to the range. */
    WITHIN
  }

  /**
   * One call of a kernel.
   *
   * @param recurring the field that takes its values, which it may read back as {@code F[-1]}
   */
  public record Request(
      Mode mode,
      Context loop,
      int from,
      int to,
      int limit,
      @Nullable Lists lists,
      @Nullable String recurring) {
    public static Request values(Context loop, int from, int to, @Nullable String recurring) {
      return new Request(Mode.VALUES, loop, from, to, Integer.MAX_VALUE, null, recurring);
    }

    public static Request matches(Context loop, int from, int to, int limit) {
      return new Request(Mode.MATCHES, loop, from, to, limit, null, null);
    }

    public static Request within(Context loop, int from, Lists lists) {
      return new Request(
          Mode.WITHIN, loop, from, from + lists.size(), Integer.MAX_VALUE, lists, null);
    }

    /** Whether it cannot stop early. */
    public boolean readsAll() {
      return limit >= to - from;
    }
  }

  /** What the request's {@link Mode} describes, or null if the row evaluator must do it. */
  @Nullable Object run(Request request);

  /** Why it, or some part of it, runs a row at a time; nothing if it all runs on columns. */
  List<String> slowParts();
}
