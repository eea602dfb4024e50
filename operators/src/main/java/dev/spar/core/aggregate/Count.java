package dev.spar.core.aggregate;

import dev.spar.core.data.Column;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.error.Location;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Context;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.value.Values;
import java.util.List;

/** {@code count(x)}: how many values are neither null nor false. */
public record Count(MemberExpr value) implements UnaryAggregate {
  /** {@code count(1)}. */
  public static Count ofRows(Context context) {
    return new Count(MemberExpr.member(context).with(new Constant(Location.of("1"), 1)));
  }

  /** Whether it is {@code count(1)} or the like. */
  public boolean countsAll() {
    return value.expr() instanceof Constant constant && Values.counts(constant.value());
  }

  @Override
  public List<MemberExpr> inputs() {
    return countsAll() ? List.of() : arguments();
  }

  @Override
  public Accumulator accumulator(Execution run) {
    return new Counts();
  }

  @Override
  public boolean merges() {
    return true;
  }

  @Override
  public Object ofNothing() {
    return 0;
  }

  @Override
  public Object of(Batch batch, Execution run) {
    return countsAll() ? batch.size() : of(value.values(batch));
  }

  public static int of(Column values) {
    if (!Counts.mayBeFalse(values)) {
      return values.size();
    }
    int count = 0;
    if (values instanceof WordColumn truths && values.type() == Type.BOOL) {
      long[] words = truths.words();
      for (int i = 0; i < values.size(); i++) {
        count += (int) words[i];
      }
      return count;
    }
    for (int i = 0; i < values.size(); i++) {
      count += Counts.isTrue(values, i) ? 1 : 0;
    }
    return count;
  }

  @Override
  public String toString() {
    return "count(" + value + ")";
  }
}
