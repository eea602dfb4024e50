package dev.spar.core.window;

import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.error.SplException;
import dev.spar.core.function.Conversion;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.value.Arithmetic;
import dev.spar.core.value.Values;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.BinaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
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
    Frame frame,
    String name) {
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
    MAX
  }

  /** Its value at each position. */
  Column values(Partitions rows) {
    Column[] inputs = arguments.stream().map(rows::values).toArray(Column[]::new);
    if (distinct) {
      inputs[0] = rows.withoutRepeats(inputs[0]);
    }
    return switch (kind) {
      case ROW_NUMBER -> integers(rows, row -> row - rows.start(row) + 1);
      case RANK -> integers(rows, row -> rows.firstPeer(row) - rows.start(row) + 1);
      case DENSE_RANK -> integers(rows, row -> rows.peers(row) - rows.peers(rows.start(row)) + 1);
      case PERCENT_RANK ->
          floats(
              rows,
              row -> (rows.firstPeer(row) - rows.start(row)) / Math.max(1.0, rows.length(row) - 1));
      case CUME_DIST ->
          floats(rows, row -> (rows.endOfPeers(row) - rows.start(row)) / (double) rows.length(row));
      case NTILE ->
          integers(
              rows, row -> tile(row - rows.start(row), rows.length(row), positive(inputs[0], row)));
      case LAG, LEAD -> shifted(rows, inputs);
      case FIRST_VALUE, LAST_VALUE, NTH_VALUE -> picked(rows, inputs);
      case COUNT -> counts(rows, inputs);
      case SUM -> folded(rows, inputs[0], null, Arithmetic::add);
      case SUM0 -> folded(rows, inputs[0], 0, Arithmetic::add);
      case MIN ->
          folded(
              rows,
              inputs[0],
              null,
              (a, b) -> a == null || (b != null && Values.compare(b, a) < 0) ? b : a);
      case MAX -> folded(rows, inputs[0], null, (a, b) -> Values.compare(b, a) > 0 ? b : a);
    };
  }

  private static Column integers(Partitions rows, IntUnaryOperator value) {
    long[] words = new long[rows.size()];
    Arrays.setAll(words, value::applyAsInt);
    return new WordColumn(Type.INT, words);
  }

  private static Column floats(Partitions rows, IntToDoubleFunction value) {
    long[] words = new long[rows.size()];
    Arrays.setAll(words, row -> Double.doubleToRawLongBits(value.applyAsDouble(row)));
    return new WordColumn(Type.FLOAT, words);
  }

  private int positive(Column numbers, int row) {
    if (numbers.get(row) instanceof Number number && number.longValue() > 0) {
      return Conversion.toInt(number.longValue());
    }
    throw SplException.badArgument(
        kind.name().toLowerCase(Locale.ROOT)
            + " needs a number from 1, not "
            + Values.describe(numbers.get(row)));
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

  /** For each position and the end, how many before it count: all, or those with a value. */
  private static int[] countsBefore(int size, @Nullable Column values) {
    int[] before = new int[size + 1];
    for (int row = 0; row < size; row++) {
      before[row + 1] = before[row] + (values != null && values.isNull(row) ? 0 : 1);
    }
    return before;
  }

  /** The values among which a row is picked. */
  private Column candidates(Column values) {
    return ignoresNulls ? values.gather(Columns.present(values)) : values;
  }

  private Column shifted(Partitions rows, Column[] inputs) {
    int[] before = countsBefore(rows.size(), ignoresNulls ? inputs[0] : null);
    int[] sources = new int[rows.size()];
    for (int row = 0; row < sources.length; row++) {
      sources[row] = -1;
      if ((inputs.length > 1 ? inputs[1].get(row) : (Object) 1) instanceof Number number) {
        long offset = (kind == Kind.LAG ? -1L : 1L) * Conversion.toInt(number.longValue());
        long other = offset + (offset < 0 ? before[row] : before[row + 1] - 1);
        if (other >= before[rows.start(row)] && other < before[rows.end(row)]) {
          sources[row] = offset == 0 && inputs[0].isNull(row) ? -1 : (int) other;
        } else if (inputs.length > 2) {
          sources[row] = before[sources.length] + row;
        }
      }
    }
    Column values = candidates(inputs[0]);
    return (inputs.length > 2 ? Columns.concat(values, inputs[2]) : values).gather(sources);
  }

  private Column picked(Partitions rows, Column[] inputs) {
    int[] before = countsBefore(rows.size(), ignoresNulls ? inputs[0] : null);
    int[] starts = frame.edges(rows, false);
    int[] ends = frame.edges(rows, true);
    int[] sources = new int[rows.size()];
    for (int row = 0; row < sources.length; row++) {
      int first = before[starts[row]];
      int end = before[ends[row]];
      long at =
          kind == Kind.LAST_VALUE
              ? end - 1
              : first + (kind == Kind.NTH_VALUE ? positive(inputs[1], row) - 1L : 0);
      sources[row] = at >= first && at < end ? (int) at : -1;
    }
    return candidates(inputs[0]).gather(sources);
  }

  private Column counts(Partitions rows, Column[] inputs) {
    int[] before = countsBefore(rows.size(), inputs.length > 0 ? inputs[0] : null);
    int[] starts = frame.edges(rows, false);
    int[] ends = frame.edges(rows, true);
    return integers(rows, row -> Math.max(0, before[ends[row]] - before[starts[row]]));
  }

  /**
   * Frames move forward, so each is a stretch whose suffixes are folded, and then a stretch that
   * grows. Nothing is ever subtracted, which would spoil a sum of floats.
   */
  private Column folded(
      Partitions rows,
      Column values,
      @Nullable Object ofNothing,
      BinaryOperator<@Nullable Object> fold) {
    int[] starts = frame.edges(rows, false);
    int[] ends = frame.edges(rows, true);
    ColumnBuilder results = new ColumnBuilder(rows.size());
    @Nullable Object[] suffixes = new Object[rows.size() + 1];
    Object grown = null;
    int split = 0;
    int reached = 0;
    for (int row = 0; row < rows.size(); row++) {
      int start = starts[row];
      int end = Math.max(start, ends[row]);
      // Adding months to a datetime may step back, from January 30 at noon to January 31 at dawn.
      if (start > split || end < reached || (row > 0 && start < starts[row - 1])) {
        split = Math.max(start, Math.min(end, reached));
        suffixes[split] = null;
        for (int at = split - 1; at >= start; at--) {
          suffixes[at] = fold.apply(values.get(at), suffixes[at + 1]);
        }
        reached = split;
        grown = null;
      }
      for (; reached < end; reached++) {
        grown = fold.apply(grown, values.get(reached));
      }
      Object result = fold.apply(suffixes[start], grown);
      results.add(result == null ? ofNothing : result);
    }
    return results.build();
  }

  @Override
  public String toString() {
    return kind.name().toLowerCase(Locale.ROOT) + arguments + ":" + name;
  }
}
