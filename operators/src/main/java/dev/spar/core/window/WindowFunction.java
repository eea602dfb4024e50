package dev.spar.core.window;

import dev.spar.core.arithmetic.Arithmetic;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Execution;
import dev.spar.core.function.Conversion;
import dev.spar.core.value.Values;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Computes one {@link WindowCall}, for one range of positions after another. */
final class WindowFunction {
  private final WindowCall call;
  private final SortedRows rows;
  private final Execution run;

  /** The column of its first argument. */
  private final int input;

  private final Edge starts;
  private final Edge ends;
  private final @Nullable SlidingFold fold;
  private final @Nullable FrameSummary summary;

  WindowFunction(WindowCall call, SortedRows rows, int input, Execution run) {
    this.call = call;
    this.rows = rows;
    this.input = input;
    this.run = run;
    WindowFrame frame = call.frame();
    int limits = input + call.arguments().size();
    starts = new Edge(frame.from(), limits, false);
    ends = new Edge(frame.to(), limits + (frame.from().key() == null ? 0 : 1), true);
    summary = call.summary() == null ? null : new FrameSummary(call.summary(), rows, input, run);
    BinaryOperator<@Nullable Object> operator =
        switch (call.kind()) {
          case SUM, SUM0 -> Arithmetic::add;
          case MIN -> (a, b) -> a == null || (b != null && Values.compare(b, a) < 0) ? b : a;
          case MAX -> (a, b) -> Values.compare(b, a) > 0 ? b : a;
          default -> null;
        };
    fold =
        operator == null
            ? null
            : new SlidingFold(position -> rows.get(input, position), operator, run.batchRows());
  }

  /** Where each row's frame starts, or else the position after its end. */
  private final class Edge {
    private final WindowFrame.Bound bound;
    private final int limits;
    private final boolean isEnd;
    private int last;

    Edge(WindowFrame.Bound bound, int limits, boolean isEnd) {
      this.bound = bound;
      this.limits = limits;
      this.isEnd = isEnd;
    }

    int of(int row) {
      if (bound.key() != null) {
        return byValue(row);
      } else if (call.frame().byValue() && bound.offset() == 0) {
        return isEnd ? rows.endOfPeers(row) : rows.firstPeer(row);
      }
      return rows.clamp(row, row + bound.offset() + (isEnd ? 1 : 0));
    }

    /**
     * The first position whose key reaches the row's limit, or else passes it. That is near the
     * last row's.
     */
    private int byValue(int row) {
      int least = isEnd ? 1 : 0;
      last = rows.clamp(row, last);
      for (int start = rows.start(row);
          last > start && rows.compareKey(last - 1, limits, row) >= least; ) {
        last--;
      }
      for (int end = rows.end(row); last < end && rows.compareKey(last, limits, row) < least; ) {
        last++;
      }
      return last;
    }
  }

  /** Its values for the positions that follow those last asked for. */
  Column next(int from, int to) {
    run.job().checkCancelled();
    return switch (call.kind()) {
      case ROW_NUMBER -> integers(from, to, row -> row - rows.start(row) + 1);
      case RANK -> integers(from, to, row -> rows.firstPeer(row) - rows.start(row) + 1);
      case DENSE_RANK ->
          integers(from, to, row -> rows.peers(row) - rows.peers(rows.start(row)) + 1);
      case PERCENT_RANK ->
          floats(
              from,
              to,
              row -> (rows.firstPeer(row) - rows.start(row)) / Math.max(1.0, rows.length(row) - 1));
      case CUME_DIST ->
          floats(
              from,
              to,
              row -> (rows.endOfPeers(row) - rows.start(row)) / (double) rows.length(row));
      case NTILE ->
          integers(
              from, to, row -> tile(row - rows.start(row), rows.length(row), positive(input, row)));
      case LAG, LEAD -> shifted(from, to);
      case FIRST_VALUE, LAST_VALUE, NTH_VALUE -> picked(from, to);
      case COUNT -> integers(from, to, this::count);
      case SUM, SUM0, MIN, MAX -> folded(from, to, Objects.requireNonNull(fold)::over);
      case SUMMARY -> folded(from, to, Objects.requireNonNull(summary)::over);
    };
  }

  private static Column integers(int from, int to, IntUnaryOperator value) {
    long[] words = new long[to - from];
    Arrays.setAll(words, at -> value.applyAsInt(from + at));
    return new WordColumn(Type.INT, words);
  }

  private static Column floats(int from, int to, IntToDoubleFunction value) {
    long[] words = new long[to - from];
    Arrays.setAll(words, at -> Double.doubleToRawLongBits(value.applyAsDouble(from + at)));
    return new WordColumn(Type.FLOAT, words);
  }

  private int positive(int column, int row) {
    Object value = rows.get(column, row);
    if (value instanceof Number number && number.longValue() > 0) {
      return Conversion.toInt(number.longValue());
    }
    throw SplException.badArgument(
        call.kind().name().toLowerCase(Locale.ROOT)
            + " needs a number from 1, not "
            + Values.describe(value));
  }

  /** The first tiles take one row more than the others. */
  private static int tile(int position, int length, int tiles) {
    int small = length / tiles;
    int inLarge = length % tiles * (small + 1);
    return 1
        + (position < inLarge
            ? position / (small + 1)
            : length % tiles + (position - inLarge) / small);
  }

  /** How many of the rows before a position may be picked. */
  private int candidatesBefore(int position) {
    return call.ignoresNulls() ? rows.valuesBefore(input, position) : position;
  }

  private int positionOfCandidate(long before) {
    return call.ignoresNulls() ? rows.positionOfValue(input, (int) before) : (int) before;
  }

  private Column shifted(int from, int to) {
    int count = call.arguments().size();
    int[] sources = new int[to - from];
    Arrays.fill(sources, -1);
    Ints defaulted = new Ints();
    for (int row = from; row < to; row++) {
      if ((count > 1 ? rows.get(input + 1, row) : (Object) 1) instanceof Number number) {
        long offset =
            (call.kind() == WindowCall.Kind.LAG ? -1L : 1L) * Conversion.toInt(number.longValue());
        long other = offset + (offset < 0 ? candidatesBefore(row) : candidatesBefore(row + 1) - 1);
        if (offset == 0) {
          sources[row - from] = row;
        } else if (other >= candidatesBefore(rows.start(row))
            && other < candidatesBefore(rows.end(row))) {
          sources[row - from] = positionOfCandidate(other);
        } else if (count > 2) {
          defaulted.add(row);
        }
      }
    }
    Column values = rows.gather(input, sources);
    if (defaulted.size() == 0) {
      return values;
    }
    int[] places = Ints.range(0, sources.length);
    for (int nth = 0; nth < defaulted.size(); nth++) {
      places[defaulted.get(nth) - from] = sources.length + nth;
    }
    return Columns.concat(values, rows.gather(input + 2, defaulted.toArray())).gather(places);
  }

  private Column picked(int from, int to) {
    int[] sources = new int[to - from];
    for (int row = from; row < to; row++) {
      int first = candidatesBefore(starts.of(row));
      int end = candidatesBefore(ends.of(row));
      long at =
          call.kind() == WindowCall.Kind.LAST_VALUE
              ? end - 1
              : first
                  + (call.kind() == WindowCall.Kind.NTH_VALUE ? positive(input + 1, row) - 1L : 0);
      sources[row - from] = at >= first && at < end ? positionOfCandidate(at) : -1;
    }
    return rows.gather(input, sources);
  }

  private int count(int row) {
    int start = starts.of(row);
    int end = Math.max(start, ends.of(row));
    return call.arguments().isEmpty()
        ? end - start
        : rows.valuesBefore(input, end) - rows.valuesBefore(input, start);
  }

  private interface OverFrame {
    @Nullable Object over(int start, int end);
  }

  private Column folded(int from, int to, OverFrame frames) {
    ColumnBuilder results = new ColumnBuilder(to - from);
    for (int row = from; row < to; row++) {
      int start = starts.of(row);
      Object result = frames.over(start, Math.max(start, ends.of(row)));
      results.add(result == null && call.kind() == WindowCall.Kind.SUM0 ? (Object) 0 : result);
    }
    return results.build();
  }
}
