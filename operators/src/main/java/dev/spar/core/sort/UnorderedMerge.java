package dev.spar.core.sort;

import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.key.KeyTable;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Combination;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * {@code merge@o}: members pair off as in a {@link OrderedMerge}, but the inputs may be in any
 * order, and those that are kept stay in it, input after input.
 *
 * @param keys none for the members' {@linkplain OwnKeys own keys}
 */
public record UnorderedMerge(List<MemberExpr> keys, Pairing pairing) implements Combination {
  @Override
  public Operator open(List<Operator> inputs, Execution run) {
    Operator all = Operators.of(() -> null, () -> inputs.forEach(Operator::close));
    return Operators.deferred(all, () -> TopNBuffer.stream(new Seq(kept(inputs, run)), run));
  }

  private Column kept(List<Operator> inputs, Execution run) {
    List<KeyedRange> parts = new ArrayList<>();
    int[] ends = new int[inputs.size()];
    int count = 0;
    for (int input = 0; input < ends.length; input++) {
      Seq members = run.collect(inputs.get(input));
      if (members != null && !members.isEmpty()) {
        parts.add(new KeyedRange(members.column().share(), keysOf(members)));
        count += members.size();
      }
      ends[input] = count;
    }
    KeyedRange all = KeyedRange.join(parts, run);
    if (pairing == Pairing.ALL || count == 0) {
      return all.members();
    }
    KeyTable table =
        new KeyTable(
            all.keys().length,
            keys.isEmpty() ? all.members().mayHold(Type.RECORD) : SortKeys.areColumns(keys));
    Column[] ids = {WordColumn.ofInts(table.add(all.keys(), count), 0)};
    int[] kept =
        pairing.keptOf(Ordering.ASCENDING, Ordering.ascending(ids, count, run.job()), ids, ends);
    Arrays.sort(kept);
    return all.members().gather(kept);
  }

  private Column[] keysOf(Seq members) {
    if (pairing == Pairing.ALL) {
      return new Column[0];
    }
    return keys.isEmpty() ? OwnKeys.of(members.column()) : Loops.values(members, keys);
  }

  @Override
  public List<MemberExpr> expressions() {
    return keys;
  }

  @Override
  public String toString() {
    return "unordered merge " + pairing.name().toLowerCase(Locale.ROOT) + " by " + keys;
  }
}
