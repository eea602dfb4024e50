package dev.spar.core.sort;

import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Traits;
import dev.spar.core.job.Job;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Step;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code top} and {@code ptop}. The result is null if nothing is chosen.
 *
 * @param count how many of the smallest or, if it is negative, of the largest
 * @param keepsNulls whether null counts as the smallest key, rather than being passed over
 */
public record Top(SortKeys keys, int count, Gives gives, Ties ties, boolean keepsNulls)
    implements Step {
  public enum Gives {
    VALUES,
    MEMBERS,
    POSITIONS
  }

  public enum Ties {
    /** Exactly so many, the earliest on a tie. */
    CUT,
    /** Like {@link #CUT}, for a count of one; the result is not wrapped in a sequence. */
    FIRST,
    /** Also all that tie with the last. */
    RANK,
    /** All that hold one of so many distinct keys. */
    DENSE_RANK
  }

  public static Top of(
      List<MemberExpr> values, int count, Gives gives, Ties ties, boolean keepsNulls) {
    boolean nullsCount = keepsNulls || values.size() > 1;
    boolean nullsLast = count < 0 || !nullsCount;
    SortKeys keys =
        gives == Gives.VALUES
            ? new SortKeys(
                List.of(new SortKey(values.get(0), Direction.of(count < 0, nullsLast), false)),
                null)
            : SortKeys.of(values, count < 0, nullsLast);
    return new Top(keys, count, gives, ties, nullsCount);
  }

  @Override
  public Operator open(Operator input, Execution run) {
    Traits traits =
        gives == Gives.POSITIONS ? traits().and(Traits.of(Traits.Flag.POSITION)) : traits();
    return Operators.deferred(
        input,
        () -> {
          KeyedRange best =
              TopNBuffer.of(
                  input,
                  traits,
                  this::keyed,
                  (values, rows) -> choose(values, rows, run.job()),
                  run);
          return TopNBuffer.stream(
              best == null || best.size() == 0 ? null : new Seq(best.members()), run);
        });
  }

  @Override
  public @Nullable Seq applyWhole(Seq members, Execution run) {
    KeyedRange all = keyed(Batch.whole(members));
    int[] rows = choose(all.keys(), all.size(), run.job());
    return rows.length == 0 ? null : new Seq(all.members().gather(rows));
  }

  private KeyedRange keyed(Batch batch) {
    Column members = gives == Gives.MEMBERS ? batch.column() : null;
    Column[] values = keys.values(batch);
    if (gives == Gives.POSITIONS) {
      members = Seq.counting(batch.before() + batch.from() + 1, batch.size(), 1).column();
    }
    return new KeyedRange(members == null ? values[0] : members, values);
  }

  private int[] choose(Column[] values, int rows, Job job) {
    int wanted = (int) Math.min(rows, Math.abs((long) count));
    Ordering ordering = keys.ordering();
    int[] chosen;
    if (ties == Ties.DENSE_RANK) {
      chosen = withBestKeys(ordering, values, rows, wanted, job);
    } else if (ties == Ties.CUT && count < 0 && hasConstantKey()) {
      chosen = Ints.range(rows - wanted, rows);
    } else {
      chosen = ordering.first(values, rows, wanted, job);
    }
    int kept = chosen.length;
    while (!keepsNulls && kept > 0 && values[0].isNull(chosen[kept - 1])) {
      kept--;
    }
    if (kept < chosen.length) {
      return Arrays.copyOf(chosen, kept);
    }
    return ties == Ties.RANK && kept > 0 ? withTies(ordering, values, rows, chosen) : chosen;
  }

  private boolean hasConstantKey() {
    return keys.keys().size() == 1 && keys.keys().get(0).value().expr() instanceof Constant;
  }

  private static int[] withBestKeys(
      Ordering ordering, Column[] values, int rows, int distinct, Job job) {
    int[] order = ordering.sort(values, rows, job);
    int end = 0;
    for (int rank = 0; rank < distinct && end < rows; rank++) {
      end = ordering.endOfTie(values, order, end);
    }
    return Arrays.copyOf(order, end);
  }

  /** The choice is stable, so the ties that it lacks all come after its last row. */
  private static int[] withTies(Ordering ordering, Column[] values, int rows, int[] chosen) {
    int last = chosen[chosen.length - 1];
    Ints all = new Ints(chosen.length);
    for (int row : chosen) {
      all.add(row);
    }
    for (int row = last + 1; row < rows; row++) {
      if (ordering.compare(values, row, values, last) == 0) {
        all.add(row);
      }
    }
    return all.toArray();
  }

  @Override
  public boolean givesOneValue() {
    return ties == Ties.FIRST;
  }

  @Override
  public List<MemberExpr> expressions() {
    return keys.expressions();
  }

  @Override
  public String toString() {
    return (gives == Gives.POSITIONS ? "ptop " : "top ")
        + Math.abs((long) count)
        + " by ("
        + keys
        + ")";
  }
}
