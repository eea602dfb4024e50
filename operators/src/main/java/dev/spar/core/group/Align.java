package dev.spar.core.group;

import dev.spar.core.arithmetic.Multisets;
import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.key.KeyTable;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Buckets;
import dev.spar.core.step.Step;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * {@code A.align}: the members, grouped in the order of given targets.
 *
 * @param targets the values to match; null for the numbers from 1 to {@code count}
 * @param keepsRest whether the members that match nothing make one more group
 * @param joinsMany whether a member's value is a sequence, each of whose members is matched
 */
public record Align(
    MemberExpr value,
    @Nullable Column targets,
    int count,
    Group.Yield yields,
    boolean keepsRest,
    boolean positions,
    boolean joinsMany)
    implements Step {
  @Override
  public Operator open(Operator input, Execution run) {
    return Passes.onWhole(input, this, run);
  }

  @Override
  public Seq applyWhole(Seq members, Execution run) {
    int groupCount = Grouping.checkedCount(count + (keepsRest ? 1L : 0L), run.job());
    Function<Column, int[]> matcher = matcher();
    if (joinsMany) {
      return yields.of(ofMany(members, matcher, groupCount, run), members, positions);
    }
    int[] groups = new int[members.size()];
    Passes.inOrder(
        members,
        traits(),
        run,
        batch -> matcher.apply(value.values(batch)),
        (batch, found) -> System.arraycopy(found, 0, groups, batch.from(), found.length));
    return yields.of(Buckets.of(groups, groups.length, groupCount, run.job()), members, positions);
  }

  /** From values to their groups, on any thread. */
  private Function<Column, int[]> matcher() {
    int rest = keepsRest ? count : -1;
    if (targets == null) {
      return values -> {
        int[] groups = new int[values.size()];
        for (int i = 0; i < groups.length; i++) {
          int number = Grouping.numberAt(values, i);
          groups[i] = number < 1 || number > count ? rest : number - 1;
        }
        return groups;
      };
    }
    KeyTable table = new KeyTable(1, true);
    int[] firsts = table.firstRows(table.add(targets), 0);
    boolean unique = firsts.length == count;
    return values -> {
      int[] groups = table.findAll(values);
      for (int i = 0; i < groups.length; i++) {
        groups[i] = groups[i] < 0 ? rest : unique ? groups[i] : firsts[groups[i]];
      }
      return groups;
    };
  }

  private Buckets ofMany(
      Seq members, Function<Column, int[]> matcher, int groupCount, Execution run) {
    Column values = value.values(members);
    Ints rows = new Ints();
    Ints groups = new Ints();
    for (int row = 0; row < values.size(); row++) {
      for (int group : matcher.apply(Multisets.members(values.get(row)).column())) {
        rows.add(row);
        groups.add(group);
      }
    }
    return Buckets.ofEntries(rows, groups, groupCount, run.job());
  }

  @Override
  public List<MemberExpr> expressions() {
    return List.of(value);
  }

  @Override
  public String toString() {
    return "align"
        + (yields == Group.Yield.GROUPS ? "@a(" : "(")
        + count
        + " targets, "
        + value
        + ")";
  }
}
