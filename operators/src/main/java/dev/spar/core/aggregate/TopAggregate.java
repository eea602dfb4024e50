package dev.spar.core.aggregate;

import dev.spar.core.data.Column;
import dev.spar.core.exec.Execution;
import dev.spar.core.expr.Constant;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Buckets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code top(n,x)} and its kin in {@code groups}: the leading values or members of each group.
 *
 * @param count how many, from the least; negative for the greatest
 * @param picked what to give for each; null for its first key
 * @param single whether to give just the first, rather than a sequence
 * @param keepsNulls whether a null key is the least, rather than skipped
 */
public record TopAggregate(
    int count,
    List<MemberExpr> keys,
    @Nullable MemberExpr picked,
    Ties ties,
    boolean single,
    boolean keepsNulls)
    implements Aggregate {
  /** What becomes of equal keys at the cut. */
  public enum Ties {
    CUT,
    /** All stay whose rank is within the count. */
    RANK,
    /** Likewise with dense ranks. */
    DENSE
  }

  /** Such keys ask for the first or the last members, in their original order. */
  public static boolean areConstant(List<MemberExpr> keys) {
    return keys.stream().allMatch(key -> key.expr() instanceof Constant);
  }

  @Override
  public List<MemberExpr> arguments() {
    List<MemberExpr> all = new ArrayList<>(keys);
    if (picked != null) {
      all.add(picked);
    }
    return all;
  }

  @Override
  public Accumulator accumulator(Execution run) {
    return new GroupedTopN(this, count < 0 && areConstant(keys), run) {
      @Override
      Column finish(Column values, Buckets byGroup) {
        int[] firsts = byGroup.firstRows();
        if (single) {
          return values.gather(firsts);
        }
        Arrays.setAll(firsts, group -> firsts[group] < 0 ? -1 : group);
        return byGroup.lists(values).gather(firsts);
      }
    };
  }

  @Override
  public boolean isBounded() {
    return ties == Ties.CUT;
  }

  @Override
  public String toString() {
    return "top(" + count + "; " + keys + ")";
  }
}
