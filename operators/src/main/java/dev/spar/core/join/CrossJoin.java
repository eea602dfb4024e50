package dev.spar.core.join;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Materializer;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.search.BulkSearch;
import dev.spar.core.search.IndexedSearch;
import dev.spar.core.search.Search;
import dev.spar.core.step.Combination;
import dev.spar.core.step.Segments;
import dev.spar.core.step.Select;
import dev.spar.core.value.Values;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * {@code xjoin} and {@code xjoinx}: every combination of members, in nested-loop order. The first
 * operand is streamed and the others are held.
 *
 * @param keepsUnmatched whether a row that finds no member of an operand goes on with null
 */
public record CrossJoin(List<Operand> operands, boolean keepsUnmatched) implements Combination {
  /**
   * @param condition filters its members, and sees the earlier operands under their names
   */
  public record Operand(String name, @Nullable MemberExpr condition) {
    @Override
    public String toString() {
      return condition == null ? name : name + " where " + condition;
    }
  }

  @Override
  public Operator open(List<Operator> inputs, Execution run) {
    MemberExpr condition = operands.get(0).condition;
    Operator first = RowNumbers.orEmpty(inputs.get(0));
    Operator rows =
        Operators.map(
            condition == null ? first : new Select(condition).open(first, run),
            batch -> Batch.of(run.table(shape(1), new Column[] {batch.column()}, batch.size())));
    for (int operand = 1; operand < inputs.size(); operand++) {
      rows = new Stage(run.read(rows), inputs.get(operand), operand, run);
    }
    return rows;
  }

  private Shape shape(int operandCount) {
    return Shape.of(operands.subList(0, operandCount).stream().map(Operand::name).toList());
  }

  @Override
  public long work(long soFar, long more) {
    return (long) Math.min(Integer.MAX_VALUE, (double) Math.max(1, soFar) * (double) more);
  }

  @Override
  public List<MemberExpr> expressions() {
    return operands.stream().map(Operand::condition).filter(Objects::nonNull).toList();
  }

  @Override
  public String toString() {
    return "cross join" + operands;
  }

  /**
   * Where in an index the candidates of each row of a batch, from {@code from} on, start and end.
   */
  private record Probed(BulkSearch search, int from, int[] starts, int[] ends) {
    /** The end of the first rows that have about so many candidates together. */
    int endOfTask(Batch rows, int most) {
      int end = rows.from();
      for (long pairs = 0; end < rows.to() && pairs < most; end++) {
        pairs += ends[end - from] - starts[end - from];
      }
      return end;
    }
  }

  /** The members that match each row of a batch, end to end. */
  private record Matches(int[] members, int[] offsets) {}

  /** Adds one operand to the rows so far, a few at a time so that no batch is huge. */
  private final class Stage implements Operator {
    private final Pull<Batch> input;
    private final Operator operand;
    private final Shape shape;
    private final @Nullable MemberExpr condition;
    private final Execution run;
    private @Nullable Seq members;

    /** The members that pass, if that is the same for every row. */
    private int @Nullable [] passing;

    private @Nullable Batch rest;

    /** What an index found for the batch that {@link #rest} is the end of. */
    private @Nullable Probed probed;

    Stage(Pull<Batch> input, Operator operand, int number, Execution run) {
      this.input = input;
      this.operand = operand;
      this.shape = shape(number + 1);
      this.condition = operands.get(number).condition;
      this.run = run;
    }

    @Override
    public @Nullable Task next() {
      Batch rows = rest != null ? rest : input.next();
      if (rows == null) {
        return null;
      }
      Seq held = members != null ? members : RowNumbers.held(operand, run);
      members = held;
      if (passing == null && rows.size() > 0 && !dependsOnRow()) {
        passing =
            condition == null ? Ints.range(0, held.size()) : condition.matches(Batch.whole(held));
      }
      int[] fixed = passing;
      if (rest == null && probed != null && probed.search.findsOneAtMost()) {
        // No batch can grow, so each is one task, which probes on its own thread.
        handOverIfShared(rows);
        return () -> extendByOne(rows, held);
      } else if (rest == null) {
        probed = fixed == null ? withRanges(rows, probe(rows, held)) : null;
      }
      Probed found = probed;
      int each = Math.max(1, fixed == null ? held.size() : fixed.length);
      int end =
          found != null
              ? found.endOfTask(rows, run.batchRows())
              : Math.min(rows.to(), rows.from() + Math.max(1, run.batchRows() / each));
      rest = end < rows.to() ? rows.range(end, rows.to()) : null;
      handOverIfShared(rows);
      Batch some = rows.range(rows.from(), end);
      Task task = () -> extend(some, held, matches(some, held, found, fixed));
      if (condition != null && condition.traits().isSequential()) {
        run.quiesce();
        return task.compute();
      }
      return task;
    }

    /** A member that several batches refer to must not be copied for each. */
    private void handOverIfShared(Batch rows) {
      if (rest != null || shape.size() < operands.size()) {
        Materializer.handOver(Columns.field(rows.column(), 0), run, null);
      }
    }

    private boolean dependsOnRow() {
      if (condition == null) {
        return false;
      }
      Traits traits = condition.traits();
      return traits.isSequential()
          || traits.has(Traits.Flag.OUTER_LOOP)
          || !Collections.disjoint(traits.names(), shape.names());
    }

    /** The search of the held members for one row; null if no index can serve it. */
    private @Nullable IndexedSearch search(Context row, Seq held) {
      MemberExpr test = Objects.requireNonNull(condition);
      return IndexedSearch.mayPay(held, row)
          ? IndexedSearch.of(test.enterFrom(row, Batch.whole(held.snapshot())), List.of(test))
          : null;
    }

    private Context loopOver(Seq rows) {
      return Objects.requireNonNull(condition).caller().enter(rows);
    }

    private @Nullable BulkSearch probe(Batch rows, Seq held) {
      IndexedSearch search =
          rows.size() == 0 ? null : search(loopOver(rows.members()).moveTo(rows.from()), held);
      BulkSearch each = search == null ? null : BulkSearch.of(search, rows.from(), rows.to());
      return each != null && each.needsOnlyRowsFound() ? each : null;
    }

    private @Nullable Probed withRanges(Batch rows, @Nullable BulkSearch search) {
      if (search == null) {
        return null;
      }
      Probed found = new Probed(search, rows.from(), new int[rows.size()], new int[rows.size()]);
      search.ranges(found.starts, found.ends);
      return found;
    }

    private Batch extendByOne(Batch rows, Seq held) {
      BulkSearch search = probe(rows, held);
      int[] only = search == null ? null : search.onlyMatches();
      if (only == null) {
        return extend(rows, held, matches(rows, held, withRanges(rows, search), null));
      } else if (keepsUnmatched || RowNumbers.allMatched(only)) {
        return extend(rows.column(), held.column().gatherShared(only));
      }
      int[] kept = RowNumbers.where(only, true);
      return extend(
          rows.column().gather(kept), held.column().gatherShared(RowNumbers.at(only, kept)));
    }

    private Matches probedMatches(Batch rows, Seq held, Probed found) {
      int from = rows.from() - found.from;
      int to = rows.to() - found.from;
      int[] offsets = new int[rows.size() + 1];
      int[] all =
          found.search.rowsOf(
              to - from == found.starts.length
                  ? found.starts
                  : Arrays.copyOfRange(found.starts, from, to),
              from == 0 ? found.ends : Arrays.copyOfRange(found.ends, from, to),
              offsets);
      if (found.search.isExact()) {
        return new Matches(all, offsets);
      }
      Segments candidates =
          new Segments(
              loopOver(rows.members()),
              rows.from(),
              Column.nulls(rows.size()),
              new Lists(held.column().gather(all), offsets),
              run);
      int[] kept = Values.whereTrue(candidates.values(Objects.requireNonNull(condition)));
      int[] ends = candidates.offsetsAmong(kept);
      Arrays.setAll(kept, i -> all[kept[i]]);
      return new Matches(kept, ends);
    }

    private Matches matches(Batch rows, Seq held, @Nullable Probed found, int @Nullable [] fixed) {
      if (found != null) {
        return probedMatches(rows, held, found);
      }
      Ints all = new Ints();
      int[] offsets = new int[rows.size() + 1];
      for (int row = 0; row < rows.size(); row++) {
        for (int match : fixed != null ? fixed : matches(rows.members(), rows.from() + row, held)) {
          all.add(match);
        }
        offsets[row + 1] = all.size();
      }
      return new Matches(all.toArray(), offsets);
    }

    private Batch extend(Batch rows, Seq held, Matches matches) {
      int[] offsets = matches.offsets;
      if (!keepsUnmatched) {
        return extend(
            rows.column().gather(Ints.runOfEach(offsets, rows.size())),
            held.column().gatherShared(matches.members));
      }
      int[] left = new int[matches.members.length + rows.size()];
      int[] right = new int[left.length];
      int count = 0;
      for (int row = 0; row < rows.size(); row++) {
        if (offsets[row] == offsets[row + 1]) {
          left[count] = rows.from() + row;
          right[count++] = -1;
        }
        for (int at = offsets[row]; at < offsets[row + 1]; at++) {
          left[count] = rows.from() + row;
          right[count++] = matches.members[at];
        }
      }
      return extend(
          rows.members().column().gather(left, count), held.column().gather(right, count));
    }

    private Batch extend(Column earlier, Column added) {
      Column[] columns = new Column[shape.size()];
      for (int field = 0; field < columns.length - 1; field++) {
        columns[field] = Columns.field(earlier, field);
      }
      columns[columns.length - 1] = added;
      return Batch.of(run.table(shape, columns, added.size()));
    }

    private int[] matches(Seq rows, int row, Seq held) {
      MemberExpr test = Objects.requireNonNull(condition);
      Context outer = loopOver(rows).moveTo(row);
      IndexedSearch search = search(outer, held);
      int[] found = search != null && search.probe() ? search.matches(false, Search.ALL) : null;
      if (found != null) {
        return found;
      } else if (search != null) {
        search.charge(held.size());
      }
      Context loop = test.enterFrom(outer, Batch.whole(held));
      return RowNumbers.whereTrue(test.values(loop, 0, held.size()));
    }

    @Override
    public void close() {
      rest = null;
      input.close();
      operand.close();
    }
  }
}
