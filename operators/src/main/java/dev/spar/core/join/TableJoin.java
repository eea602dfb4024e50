package dev.spar.core.join;

import dev.spar.core.data.Shape;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Combination;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A join as SQL means it: flat records, in which a null key matches nothing. It indexes the second
 * input and streams the first past it, whose order it keeps, also if it must spill.
 *
 * @param keys with none, every pair of rows is a candidate
 * @param condition what else a pair must satisfy, over the fields of the result
 * @param ranges what the condition implies, by which candidates are found faster. The first two
 *     count
 */
public record TableJoin(
    Kind kind,
    List<Key> keys,
    @Nullable MemberExpr condition,
    Side streamed,
    Side indexed,
    List<Range> ranges)
    implements Combination {
  public enum Kind {
    INNER,
    LEFT,
    RIGHT,
    FULL,
    /** The rows of the first input that have a match, each once. */
    SEMI,
    /** Those that have none. */
    ANTI;

    boolean filters() {
      return this == SEMI || this == ANTI;
    }

    boolean keepsUnmatchedStreamed() {
      return this == LEFT || this == FULL || this == ANTI;
    }

    boolean keepsUnmatchedIndexed() {
      return this == RIGHT || this == FULL;
    }
  }

  /**
   * @param codesMatch whether an integer matches the string of its digits, as it does not under
   *     {@code ==}
   */
  public record Key(
      MemberExpr streamed, MemberExpr indexed, boolean nullsMatch, boolean codesMatch) {
    public Key(MemberExpr streamed, MemberExpr indexed, boolean nullsMatch) {
      this(streamed, indexed, nullsMatch, true);
    }

    @Override
    public String toString() {
      return streamed + (nullsMatch ? " is " : " = ") + indexed;
    }
  }

  /**
   * A value of the indexed row lies between two of the streamed row, both included. One end may be
   * open.
   *
   * @param nullsMatch whether null is the least value, rather than in no range
   */
  public record Range(
      MemberExpr indexed, @Nullable MemberExpr low, @Nullable MemberExpr high, boolean nullsMatch) {
    List<MemberExpr> ends() {
      return Stream.of(low, high).filter(Objects::nonNull).toList();
    }

    @Override
    public String toString() {
      return (low == null ? "" : low + " <= ") + indexed + (high == null ? "" : " <= " + high);
    }
  }

  /** The fields that an input gives to the result, and their names there. */
  public record Side(Shape fields, List<String> names) {}

  public TableJoin {
    ranges = ranges.subList(0, Math.min(2, ranges.size()));
  }

  public TableJoin(
      Kind kind, List<Key> keys, @Nullable MemberExpr condition, Side streamed, Side indexed) {
    this(kind, keys, condition, streamed, indexed, List.of());
  }

  @Override
  public Operator open(List<Operator> inputs, Execution run) {
    TableJoiner joiner = new TableJoiner(this, inputs.get(0), inputs.get(1), run);
    return Operators.deferred(Operators.of(() -> null, joiner::close), joiner::start);
  }

  /** The keys of a streamed row, then the ends of its ranges. */
  List<MemberExpr> streamedValues() {
    return Stream.concat(
            keys.stream().map(Key::streamed),
            ranges.stream().flatMap(range -> range.ends().stream()))
        .toList();
  }

  /** The keys of an indexed row, then its value for each range. */
  List<MemberExpr> indexedValues() {
    return Stream.concat(keys.stream().map(Key::indexed), ranges.stream().map(Range::indexed))
        .toList();
  }

  @Override
  public List<MemberExpr> expressions() {
    List<MemberExpr> all = new ArrayList<>(streamedValues());
    all.addAll(indexedValues());
    if (condition != null) {
      all.add(condition);
    }
    return all;
  }

  @Override
  public String toString() {
    return kind.name().toLowerCase(Locale.ROOT)
        + (!keys.isEmpty()
            ? " hash join on " + keys
            : ranges.isEmpty() ? " loop join" : " range join")
        + (ranges.isEmpty() ? "" : " within " + ranges)
        + (condition == null ? "" : " where " + condition);
  }
}
