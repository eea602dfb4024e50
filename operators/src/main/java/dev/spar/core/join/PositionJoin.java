package dev.spar.core.join;

import dev.spar.core.data.Column;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Combination;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code joinx@p} and {@code join@p}: a record for each position, with a field for each input.
 *
 * @param kind whether it is as long as the shortest input (inner), the first (left) or the longest
 */
public record PositionJoin(List<String> names, MergeJoin.Kind kind) implements Combination {
  @Override
  public Operator open(List<Operator> inputs, Execution run) {
    List<Pull<Batch>> readers = inputs.stream().map(run::read).toList();
    Shape shape = Shape.of(names);
    return new Operator() {
      private final @Nullable Batch[] heads = new Batch[readers.size()];
      private boolean yielded;
      private boolean closed;

      @Override
      public @Nullable Task next() {
        if (closed) {
          return null;
        }
        int count = rowsAtHand();
        if (count == 0) {
          close();
          if (yielded) {
            return null;
          }
        }
        yielded = true;
        Column[] fields = new Column[heads.length];
        Arrays.setAll(fields, input -> take(input, count));
        return Batch.of(run.table(shape, fields, count));
      }

      private int rowsAtHand() {
        int fewest = 0;
        for (int input = 0; input < heads.length; input++) {
          Batch head = head(input);
          if (head != null) {
            fewest = fewest == 0 ? head.size() : Math.min(fewest, head.size());
          } else if (kind.needs(input)) {
            return 0;
          }
        }
        return fewest;
      }

      private @Nullable Batch head(int input) {
        Batch head = heads[input] == null ? readers.get(input).next() : heads[input];
        while (head != null && head.size() == 0) {
          head = readers.get(input).next();
        }
        heads[input] = head;
        return head;
      }

      private Column take(int input, int count) {
        Batch head = heads[input];
        if (head == null) {
          return Column.nulls(count);
        }
        heads[input] = head.range(head.from() + count, head.to());
        return head.range(head.from(), head.from() + count).column();
      }

      @Override
      public void close() {
        closed = true;
        readers.forEach(Pull::close);
      }
    };
  }

  @Override
  public List<MemberExpr> expressions() {
    return List.of();
  }

  @Override
  public String toString() {
    return "join by position of " + names;
  }
}
