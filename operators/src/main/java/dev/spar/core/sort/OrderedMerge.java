package dev.spar.core.sort;

import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Task;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Combination;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * {@code merge} and {@code mergex}: ordered inputs as one ordered stream of their own members. On
 * equal keys an earlier input comes first. It yields no batch if it keeps no member.
 *
 * @param keys null for the members' {@linkplain OwnKeys own keys}
 * @param nullsLast where null lies among the members' own keys
 */
public record OrderedMerge(@Nullable SortKeys keys, boolean nullsLast, Pairing pairing)
    implements Combination {
  @Override
  public Operator open(List<Operator> inputs, Execution run) {
    Ordering ordering =
        keys == null ? Ordering.of(Direction.of(false, nullsLast)) : keys.ordering();
    OrderedInputs ordered =
        new OrderedInputs(inputs, Collections.nCopies(inputs.size(), keys), ordering, false, run);
    MergeRounds rounds = ordered.rounds();
    return Operators.of(
        () -> {
          Task task =
              pairing == Pairing.ALL
                  ? rounds.nextMerged(run)
                  : nextPaired(rounds, inputs.size(), ordered.ordering(), run);
          if (task == null) {
            ordered.close();
          }
          return task;
        },
        ordered::close);
  }

  private @Nullable Task nextPaired(
      MergeRounds rounds, int inputs, Ordering ordering, Execution run) {
    for (int input = 0; input < inputs; input++) {
      if (pairing.needs(input) && rounds.isExhausted(input)) {
        return null;
      }
    }
    List<List<KeyedRange>> round = rounds.nextWholeKeys(Integer.MAX_VALUE);
    if (round == null) {
      return null;
    }
    return () -> {
      List<KeyedRange> parts = new ArrayList<>();
      int[] ends = new int[inputs];
      int count = 0;
      for (int input = 0; input < inputs; input++) {
        for (KeyedRange part : round.get(input)) {
          parts.add(part);
          count += part.size();
        }
        ends[input] = count;
      }
      KeyedRange all = KeyedRange.join(parts, run);
      int[] kept =
          pairing.keptOf(ordering, ordering.sort(all.keys(), count, run.job()), all.keys(), ends);
      return kept.length == 0 ? null : all.batchOf(kept, run);
    };
  }

  @Override
  public List<MemberExpr> expressions() {
    return keys == null ? List.of() : keys.expressions();
  }

  @Override
  public String toString() {
    String kind = pairing == Pairing.ALL ? "" : " " + pairing.name().toLowerCase(Locale.ROOT);
    return "merge" + kind + "(" + (keys == null ? "" : keys) + ")";
  }
}
