package dev.spar.core.window;

import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.loop.MemberExpr;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One window function, and the field for its values.
 *
 * @param arguments as SQL has them; the numbers among them may differ from row to row
 * @param distinct whether each value counts once; the frame must then start with its partition
 * @param ignoresNulls whether a function that picks a row passes over those with null
 */
public record WindowCall(
    Kind kind,
    List<MemberExpr> arguments,
    boolean distinct,
    boolean ignoresNulls,
    WindowFrame frame,
    String name,
    @Nullable FinishedAggregate summary) {
  /**
   * Any aggregate, whose inputs are the call's arguments, and what makes the result of its value.
   */
  public record FinishedAggregate(Aggregate aggregate, UnaryOperator<@Nullable Object> finish) {}

  public WindowCall(
      Kind kind,
      List<MemberExpr> arguments,
      boolean distinct,
      boolean ignoresNulls,
      WindowFrame frame,
      String name) {
    this(kind, arguments, distinct, ignoresNulls, frame, name, null);
  }

  public WindowCall(FinishedAggregate summary, WindowFrame frame, String name) {
    this(Kind.SUMMARY, summary.aggregate.inputs(), false, false, frame, name, summary);
  }

  public enum Kind {
    ROW_NUMBER,
    RANK,
    DENSE_RANK,
    PERCENT_RANK,
    CUME_DIST,
    NTILE,
    LAG,
    LEAD,
    FIRST_VALUE,
    LAST_VALUE,
    NTH_VALUE,
    COUNT,
    SUM,
    /** Likewise, but 0 where there is nothing to add. */
    SUM0,
    MIN,
    MAX,
    /** That of its {@link FinishedAggregate}. */
    SUMMARY
  }

  /** Its arguments, then the keys of its frame's bounds. */
  List<MemberExpr> inputs() {
    return Stream.concat(arguments.stream(), frame.expressions().stream()).toList();
  }

  @Override
  public String toString() {
    return (summary != null ? summary.aggregate : kind.name().toLowerCase(Locale.ROOT) + arguments)
        + ":"
        + name;
  }
}
