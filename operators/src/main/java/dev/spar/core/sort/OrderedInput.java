package dev.spar.core.sort;

import dev.spar.core.data.Column;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Pull;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.Loops;
import dev.spar.core.value.Texts;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An input that should be in order. Its keys are evaluated and checked ahead, on every core. */
public final class OrderedInput implements Rounds.Input, AutoCloseable {
  private record Part(Keyed rows, boolean last) {}

  private final Ordering ordering;
  private final int number;
  private final Pull<Part> parts;
  private @Nullable Keyed previous;
  private boolean ended;

  /**
   * @param keys null for the members' {@linkplain OwnKeys own keys}
   * @param number its place among the inputs, from 1
   */
  public OrderedInput(
      Operator input, @Nullable SortKeys keys, Ordering ordering, int number, Execution run) {
    this.ordering = ordering;
    this.number = number;
    Traits traits = keys == null ? Traits.NONE : Loops.traitsOf(keys.expressions());
    this.parts = Loops.each(input, run, traits, batch -> checked(batch, keys));
  }

  private @Nullable Part checked(Batch batch, @Nullable SortKeys keys) {
    if (batch.size() == 0) {
      return null;
    }
    Column members = batch.column();
    Column[] values = keys == null ? OwnKeys.of(members) : keys.values(batch);
    boolean plainlyInOrder =
        values.length == 1 && Digits.isInOrder(values[0], ordering.direction(0), members.size());
    for (int row = 1; !plainlyInOrder && row < members.size(); row++) {
      requireOrder(values, row - 1, values, row);
    }
    return new Part(
        new Keyed(members, values), batch.whole() && batch.to() == batch.members().size());
  }

  @Override
  public @Nullable Keyed next() {
    Part part = parts.next();
    ended = part == null || part.last;
    if (part == null) {
      return null;
    }
    if (previous != null) {
      requireOrder(previous.keys(), previous.to() - 1, part.rows.keys(), 0);
    }
    previous = part.rows;
    return part.rows;
  }

  @Override
  public boolean hasEnded() {
    return ended;
  }

  private void requireOrder(Column[] earlier, int i, Column[] later, int j) {
    if (ordering.compare(earlier, i, later, j) > 0) {
      throw new SplException(
              ErrorCode.OUT_OF_ORDER,
              "input %d is out of order: the key %s comes after %s"
                  .formatted(number, text(later, j), text(earlier, i)))
          .hint("Sort it by that key first: a cursor with sortx, a sequence with sort.");
    }
  }

  private static String text(Column[] keys, int row) {
    List<String> values = new ArrayList<>();
    for (Column key : keys) {
      Object value = key.get(row);
      values.add(value == null ? "null" : Texts.of(value));
    }
    return keys.length == 1 ? values.get(0) : values.toString();
  }

  @Override
  public void close() {
    ended = true;
    parts.close();
  }
}
