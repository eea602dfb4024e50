package dev.spar.core.stream;

import dev.spar.core.data.Seq;
import dev.spar.core.plan.Plan;
import dev.spar.core.source.SequenceSource;
import dev.spar.core.step.MemberwiseStep;
import dev.spar.core.step.Step;
import java.util.ArrayList;
import java.util.List;

/** Cuts a stream into consecutive parts. */
public final class Paths {
  private Paths() {}

  /** Segment {@code number} of {@code count}, from 1. The last takes the remainder too. */
  public static Seq segment(Seq members, int number, int count) {
    int length = members.size() / count;
    return members.slice(length * (number - 1), number == count ? members.size() : length * number);
  }

  /** Plans that yield the same members between them. What cannot be cut goes to the first. */
  static List<Plan> split(Plan plan, int count) {
    if (plan instanceof Plan.Combine combine
        && combine.combination() instanceof Concatenation
        && combine.inputs().size() == count) {
      return combine.inputs();
    }
    if (plan instanceof Plan.Apply apply && takesEachMemberAlone(apply.step())) {
      return split(apply.input(), count).stream()
          .map(path -> path.then(apply.step(), apply.location()))
          .toList();
    }
    List<Plan> paths = new ArrayList<>(count);
    for (int number = 1; number <= count; number++) {
      if (plan instanceof Plan.Scan scan && scan.source() instanceof SequenceSource source) {
        paths.add(Plan.of(segment(source.members(), number, count)));
      } else {
        paths.add(number == 1 ? plan : Plan.of(Seq.empty()));
      }
    }
    return paths;
  }

  private static boolean takesEachMemberAlone(Step step) {
    return step instanceof MemberwiseStep && step.isPure() && !step.traits().isPositional();
  }
}
