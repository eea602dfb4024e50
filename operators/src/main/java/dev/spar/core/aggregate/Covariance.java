package dev.spar.core.aggregate;

import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.exec.Execution;
import dev.spar.core.loop.MemberExpr;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A statistic of the pairs of numbers in which neither is null. */
public record Covariance(Kind kind, MemberExpr y, MemberExpr x) implements Aggregate {
  /** By their names in SQL. */
  public enum Kind {
    COVAR_POP,
    COVAR_SAMP,
    CORR,
    REGR_SXX,
    REGR_SYY,
    REGR_SLOPE,
    REGR_INTERCEPT,
    REGR_R2
  }

  @Override
  public List<MemberExpr> arguments() {
    return List.of(y, x);
  }

  @Override
  public Accumulator accumulator(Execution run) {
    return new CoMoments();
  }

  @Override
  public boolean merges() {
    return true;
  }

  @Override
  public String toString() {
    return kind.name().toLowerCase(Locale.ROOT) + "(" + y + "," + x + ")";
  }

  /** Sums products of distances from running means, as {@link Variance} does. */
  private final class CoMoments implements Accumulator.Mergeable {
    // The places of a group's state.
    private static final int COUNT = 0;
    private static final int MEAN_X = 1;
    private static final int MEAN_Y = 2;
    private static final int XX = 3;
    private static final int YY = 4;
    private static final int XY = 5;
    private static final int WIDTH = 6;

    private double[] states = ArrayGrowth.NO_DOUBLES;
    private int size;

    @Override
    public void add(Column[] inputs, GroupedRows rows) {
      grow(rows.groupCount());
      double[] pair = new double[WIDTH];
      pair[COUNT] = 1;
      for (int i = 0; i < rows.size(); i++) {
        if (inputs[0].get(i) instanceof Number first && inputs[1].get(i) instanceof Number second) {
          pair[MEAN_Y] = first.doubleValue();
          pair[MEAN_X] = second.doubleValue();
          combine(rows.groups()[i] * WIDTH, pair, 0);
        }
      }
    }

    @Override
    public void merge(Accumulator later, int[] groups, int groupCount) {
      grow(groupCount);
      CoMoments other = (CoMoments) later;
      for (int i = 0; i < other.size; i++) {
        if (other.states[i * WIDTH + COUNT] > 0) {
          combine(groups[i] * WIDTH, other.states, i * WIDTH);
        }
      }
    }

    private void combine(int at, double[] other, int from) {
      double dx = other[from + MEAN_X] - states[at + MEAN_X];
      double dy = other[from + MEAN_Y] - states[at + MEAN_Y];
      double share = other[from + COUNT] / (states[at + COUNT] + other[from + COUNT]);
      double weight = states[at + COUNT] * share;
      states[at + XX] += other[from + XX] + dx * weight * dx;
      states[at + YY] += other[from + YY] + dy * weight * dy;
      states[at + XY] += other[from + XY] + dx * weight * dy;
      states[at + MEAN_X] += dx * share;
      states[at + MEAN_Y] += dy * share;
      states[at + COUNT] += other[from + COUNT];
    }

    private void grow(int groupCount) {
      size = groupCount;
      states = ArrayGrowth.of(states, Math.multiplyExact(size, WIDTH));
    }

    @Override
    public Column finish() {
      ColumnBuilder results = new ColumnBuilder(size);
      for (int group = 0; group < size; group++) {
        results.add(states[group * WIDTH + COUNT] == 0 ? null : result(group * WIDTH));
      }
      return results.build();
    }

    private @Nullable Double result(int at) {
      double xx = states[at + XX];
      double yy = states[at + YY];
      double xy = states[at + XY];
      Double slope = quotient(xy, xx);
      return switch (kind) {
        case COVAR_POP -> quotient(xy, states[at + COUNT]);
        case COVAR_SAMP -> quotient(xy, states[at + COUNT] - 1);
        case CORR -> quotient(xy, Math.sqrt(xx) * Math.sqrt(yy));
        case REGR_SXX -> quotient(xx, 1);
        case REGR_SYY -> quotient(yy, 1);
        case REGR_SLOPE -> slope;
        case REGR_INTERCEPT ->
            slope == null ? null : (Double) (states[at + MEAN_Y] - slope * states[at + MEAN_X]);
        case REGR_R2 -> slope == null ? null : yy == 0 ? (Double) 1.0 : quotient(slope * xy, yy);
      };
    }

    private static @Nullable Double quotient(double dividend, double divisor) {
      return divisor == 0 ? null : dividend / divisor;
    }

    @Override
    public long bytes() {
      return (long) Double.BYTES * states.length;
    }
  }
}
