package dev.spar.core.sort;

import dev.spar.core.data.Column;
import dev.spar.core.data.DecimalColumn;
import dev.spar.core.data.Decimals;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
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
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Drops members that cannot be among the first few of their group, because that many earlier ones
 * beat them on the first sort key. It passes on whatever it cannot judge.
 */
public record GroupTopNFilter(List<MemberExpr> groupKeys, SortKeys keys, int limit)
    implements Step {
  public static final int HIGHEST_LIMIT = 64;

  /**
   * @param leads the first sort key as words of one type, lowest first
   * @param asText likewise in their order as text, for integers that a later string would make
   *     codes
   * @param laterKeys the other sort keys, where a string among them could make codes
   */
  private record Scored(
      Batch batch,
      Column[] groupKeys,
      Type type,
      long @Nullable [] leads,
      long @Nullable [] asText,
      Column[] laterKeys) {}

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
      Column lead = withoutScale(keys.expressions().get(0).values(batch));
      long[] leads =
          lead.mayHold(Type.NULL)
              ? null
              : HeapSelection.leads(lead, keys.ordering().direction(0), batch.size());
      long[] asText = null;
      if (leads != null && (keys.mayTurnToText(batch) & 1) != 0 && lead.type().isInteger()) {
        asText =
            HeapSelection.leads(
                CodeOrder.ranksAsText(lead), keys.ordering().direction(0), batch.size());
        leads = asText == null ? null : leads;
      }
      return new Scored(
          batch, Loops.values(batch, groupKeys), lead.type(), leads, asText, laterKeys(batch));
    } catch (SplException leftToTheSort) {
      return new Scored(batch, new Column[0], Type.OTHER, null, null, new Column[0]);
    }
  }

  private Column[] laterKeys(Batch batch) {
    List<MemberExpr> all = keys.expressions();
    boolean open =
        (keys.mayTurnToText(batch) & ((1L << Math.min(all.size(), Long.SIZE - 1)) - 2)) != 0;
    return open ? Loops.values(batch, all.subList(1, all.size())) : new Column[0];
  }

  /** Batches may differ in scale, so decimals go by their nearest floats. That only adds ties. */
  private static Column withoutScale(Column lead) {
    if (!(lead instanceof DecimalColumn decimals) || lead.mayHold(Type.NULL)) {
      return lead;
    }
    long[] digits = decimals.physical().words();
    long[] floats = new long[lead.size()];
    Arrays.setAll(
        floats,
        row -> Double.doubleToRawLongBits(Decimals.toDouble(digits[row], decimals.scale())));
    return new WordColumn(Type.FLOAT, floats);
  }

  private final class Standings {
    private final KeyTable groups = new KeyTable(groupKeys.size());

    /** For each group its best leads so far, the worst first. */
    private long[] best = {};

    private long[] bestAsText = {};

    /** For each group and later key, whether a row with a string there has been passed on. */
    private final BitSet hasString = new BitSet();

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
      long[] asText = scored.asText;
      best = forAllGroups(best);
      bestAsText = asText == null ? bestAsText : forAllGroups(bestAsText);
      Ints kept = new Ints();
      for (int row = 0; row < leads.length; row++) {
        boolean leadsAsText = asText != null && enters(bestAsText, ids[row] * limit, asText[row]);
        if (enters(best, ids[row] * limit, leads[row])
            || leadsAsText
            || bringsString(scored.laterKeys, row, ids[row])) {
          kept.add(scored.batch.from() + row);
        }
      }
      return Batch.of(new Seq(scored.batch.members().column().gather(kept.toArray())));
    }

    /**
     * The sort must see one string of a key, if it has any, to order that key's integers as text.
     */
    private boolean bringsString(Column[] laterKeys, int row, int group) {
      boolean brings = false;
      for (int key = 0; key < laterKeys.length; key++) {
        int bit = group * laterKeys.length + key;
        if (!(laterKeys[key] instanceof WordColumn)
            && !hasString.get(bit)
            && laterKeys[key].get(row) instanceof String) {
          hasString.set(bit);
          brings = true;
        }
      }
      return brings;
    }

    private long[] forAllGroups(long[] leads) {
      if (leads.length >= groups.size() * limit) {
        return leads;
      }
      long[] grown = Arrays.copyOf(leads, 2 * groups.size() * limit);
      Arrays.fill(grown, leads.length, grown.length, Long.MAX_VALUE);
      return grown;
    }

    /** Whether a lead is no worse than the worst of a group's, which it then replaces. */
    private boolean enters(long[] leads, int first, long lead) {
      if (lead > leads[first]) {
        return false;
      }
      int at = first;
      for (; at + 1 < first + limit && leads[at + 1] > lead; at++) {
        leads[at] = leads[at + 1];
      }
      leads[at] = lead;
      return true;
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
    return "candidates for the first " + limit + " of each group by (" + keys + ")";
  }
}
