package dev.spar.core.window;

import dev.spar.core.value.Arithmetic;
import java.util.Arrays;
import java.util.function.BinaryOperator;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Columns;
import dev.spar.core.function.Conversion;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.List;
import java.util.Locale;
import dev.spar.core.loop.MemberExpr;
import org.jspecify.annotations.Nullable;
import dev.spar.core.error.SplException;
import dev.spar.core.data.Type;
import dev.spar.core.value.Values;
import dev.spar.core.data.WordColumn;

/**
 * One window function, and the field for its values.
 *
 * @param arguments as SQL has them; the numbers among them may differ from row to row
 */
public record WindowCall(Kind kind, List<MemberExpr> arguments, Frame frame, String name) {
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

  /** Its value at each position, given its arguments in the same order. */
  Column values(Partitions rows, Column[] inputs) {
    return switch (kind) {
      case ROW_NUMBER -> integers(rows, row -> row - rows.start(row) + 1);
      case RANK -> integers(rows, row -> rows.firstPeer(row) - rows.start(row) + 1);
      case DENSE_RANK -> integers(rows, row -> rows.peers(row) - rows.peers(rows.start(row)) + 1);
      case PERCENT_RANK ->
          each(rows, row -> (rows.firstPeer(row) - rows.start(row)) / Math.max(1.0, rows.length(row) - 1));
      case CUME_DIST -> each(rows, row -> (rows.endOfPeers(row) - rows.start(row)) / (double) rows.length(row));
      case NTILE -> integers(rows, row -> tile(row - rows.start(row), rows.length(row), positive(inputs[0], row)));
      case LAG, LEAD -> shifted(rows, inputs);
      case FIRST_VALUE -> picked(rows, inputs[0], row -> frame.start(rows, row));
      case LAST_VALUE -> picked(rows, inputs[0], row -> frame.end(rows, row) - 1);
      case NTH_VALUE -> picked(rows, inputs[0], row -> frame.start(rows, row) + positive(inputs[1], row) - 1);
      case COUNT -> counts(rows, inputs);
      case SUM -> folded(rows, inputs[0], null, Arithmetic::add);
      case SUM0 -> folded(rows, inputs[0], 0, Arithmetic::add);
      case MIN -> folded(rows, inputs[0], null, (a, b) -> a == null || (b != null && Values.compare(b, a) < 0) ? b : a);
      case MAX -> folded(rows, inputs[0], null, (a, b) -> Values.compare(b, a) > 0 ? b : a);
    };
  }

  private static Column integers(Partitions rows, IntUnaryOperator value) {
    long[] words = new long[rows.size()];
    Arrays.setAll(words, value::applyAsInt);
    return new WordColumn(Type.INT, words);
  }

  private static Column each(Partitions rows, IntFunction<@Nullable Object> value) {
    ColumnBuilder values = new ColumnBuilder(rows.size());
    for (int row = 0; row < rows.size(); row++) {
      values.add(value.apply(row));
    }
    return values.build();
  }

  private int positive(Column numbers, int row) {
    if (numbers.get(row) instanceof Number number && number.longValue() > 0) {
      return Conversion.toInt(number.longValue());
    }
    throw SplException.badArgument(
        kind.name().toLowerCase(Locale.ROOT) + " needs a number from 1, not " + Values.describe(numbers.get(row)));
  }

  /** The first tiles take one row more than the others. */
  private static int tile(int position, int length, int tiles) {
    int small = length / tiles;
    int inLarge = length % tiles * (small + 1);
    return 1 + (position < inLarge ? position / (small + 1) : length % tiles + (position - inLarge) / small);
  }

  private Column shifted(Partitions rows, Column[] inputs) {
    int[] sources = new int[rows.size()];
    for (int row = 0; row < sources.length; row++) {
      if ((inputs.length > 1 ? inputs[1].get(row) : (Object) 1) instanceof Number offset) {
        long other = row + (kind == Kind.LAG ? -1L : 1L) * Conversion.toInt(offset.longValue());
        boolean inside = other >= rows.start(row) && other < rows.end(row);
        sources[row] = inside ? (int) other : inputs.length > 2 ? sources.length + row : -1;
      } else {
        sources[row] = -1;
      }
    }
    return (inputs.length > 2 ? Columns.concat(inputs[0], inputs[2]) : inputs[0]).gather(sources);
  }

  private Column picked(Partitions rows, Column values, IntUnaryOperator position) {
    int[] sources = new int[rows.size()];
    for (int row = 0; row < sources.length; row++) {
      int at = position.applyAsInt(row);
      sources[row] = at >= frame.start(rows, row) && at < frame.end(rows, row) ? at : -1;
    }
    return values.gather(sources);
  }

  private Column counts(Partitions rows, Column[] inputs) {
    int[] before = new int[rows.size() + 1];
    for (int row = 0; row < rows.size(); row++) {
      before[row + 1] = before[row] + (inputs.length > 0 && inputs[0].isNull(row) ? 0 : 1);
    }
    return integers(rows, row -> Math.max(0, before[frame.end(rows, row)] - before[frame.start(rows, row)]));
  }

  /**
   * Frames only move forward, so each is a stretch whose suffixes are folded, and then a stretch that
   * grows. Nothing is ever subtracted, which would spoil a sum of floats.
   */
  private Column folded(Partitions rows, Column values, @Nullable Object ofNothing, BinaryOperator<@Nullable Object> fold) {
    ColumnBuilder results = new ColumnBuilder(rows.size());
    @Nullable Object[] suffixes = new Object[rows.size() + 1];
    Object grown = null;
    int split = 0;
    int reached = 0;
    for (int row = 0; row < rows.size(); row++) {
      int start = frame.start(rows, row);
      int end = Math.max(start, frame.end(rows, row));
      if (start > split) {
        split = Math.max(start, reached);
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
