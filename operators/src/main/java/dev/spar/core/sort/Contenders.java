package dev.spar.core.sort;

import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.key.KeyTable;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Step;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Drops members that cannot be among the first few of their group, because that many earlier ones
 * beat them on the first sort key. It passes on whatever it cannot judge.
 */
public record Contenders(List<MemberExpr> groupKeys, SortKeys keys, int limit) implements Step {
  public static final int HIGHEST_LIMIT = 64;

  /** {@code leads} is the first sort key as words of one type, lowest first. */
  private record Scored(Batch batch, Column[] groupKeys, Type type, long @Nullable [] leads) {}

  @Override
  public Operator open(Operator input, Execution run) {
    Pull<Scored> scored = Loops.each(input, run, traits(), this::score);
    Standings standings = new Standings();
    return Operators.of(
        () -> {
          Scored next = scored.next();
          return next == null ? null : standings.admit(next);
        },
        scored::close);
  }

  private Scored score(Batch batch) {
    try {
      Column lead = keys.expressions().get(0).values(batch);
      long[] leads =
          lead.mayHold(Type.NULL)
              ? null
              : Selection.leads(lead, keys.ordering().direction(0), batch.size());
      return new Scored(batch, Loops.values(batch, groupKeys), lead.type(), leads);
    } catch (SplException leftToTheSort) {
      return new Scored(batch, new Column[0], Type.OTHER, null);
    }
  }

  private final class Standings {
    private final KeyTable groups = new KeyTable(groupKeys.size());

    /** For each group its best leads so far, the worst first. */
    private long[] best = {};

    private @Nullable Type type;

    Batch admit(Scored scored) {
      long[] leads = scored.leads;
      if (leads == null
          || (type != null && type != scored.type)
          || (long) groups.size() * limit > Thresholds.GROUP_TOP_ROWS) {
        return scored.batch;
      }
      type = scored.type;
      int[] ids = groups.add(scored.groupKeys, leads.length);
      int held = best.length;
      if (held < groups.size() * limit) {
        best = Arrays.copyOf(best, 2 * groups.size() * limit);
        Arrays.fill(best, held, best.length, Long.MAX_VALUE);
      }
      Ints kept = new Ints();
      for (int row = 0; row < leads.length; row++) {
        if (leads[row] <= best[ids[row] * limit]) {
          replaceWorst(ids[row] * limit, leads[row]);
          kept.add(scored.batch.from() + row);
        }
      }
      return Batch.of(new Seq(scored.batch.members().column().gather(kept.toArray())));
    }

    private void replaceWorst(int first, long lead) {
      int at = first;
      for (; at + 1 < first + limit && best[at + 1] > lead; at++) {
        best[at] = best[at + 1];
      }
      best[at] = lead;
    }
  }

  @Override
  public Origin origin() {
    return Origin.INPUT;
  }

  @Override
  public List<MemberExpr> expressions() {
    List<MemberExpr> all = new ArrayList<>(groupKeys);
    all.addAll(keys.expressions());
    return all;
  }

  @Override
  public String toString() {
    return "contenders for the first " + limit + " of each group by (" + keys + ")";
  }
}
