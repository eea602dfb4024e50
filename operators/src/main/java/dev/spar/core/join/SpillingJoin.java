package dev.spar.core.join;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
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
import dev.spar.core.spill.MemoryShare;
import dev.spar.core.step.Combination;
import dev.spar.core.step.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A script's join whose held input may not fit in memory. If it does not, a {@link TableJoin} finds
 * the pairs, and the join shapes them a batch at a time. The records of both inputs come back as
 * copies, so the planner asks for this only where a script reads no more than their fields.
 *
 * @param join a {@link LookupJoin}, or a {@link HashJoin} of two inputs that is not a full one
 * @param input the held input that may spill; any others stay in memory
 */
public record SpillingJoin(
    Combination join, int input, List<MemberExpr> streamedKeys, List<MemberExpr> heldKeys)
    implements Combination {
  /** The rows, their copy in one piece, and this much for the index. */
  private static final int INDEX_BYTES_A_ROW = 40;

  /** The field that numbers the rows of an input. No script can name it. */
  private static final String NUMBER = "\0#";

  @Override
  public Operator open(List<Operator> inputs, Execution run) {
    MemoryShare memory = new MemoryShare(run.job());
    Operator resources =
        Operators.of(
            () -> null,
            () -> {
              memory.close();
              inputs.forEach(Operator::close);
            });
    return Operators.deferred(resources, () -> start(new ArrayList<>(inputs), memory, run));
  }

  private Operator start(List<Operator> inputs, MemoryShare memory, Execution run) {
    Pull<Batch> batches = run.read(inputs.get(input), batch -> RowNumbers.compacted(batch, run));
    Deque<Batch> read = new ArrayDeque<>();
    boolean fits = true;
    try {
      long bytes = 0;
      for (Batch batch; fits && (batch = batches.next()) != null; ) {
        read.add(batch);
        bytes += 2 * RowNumbers.bytesOf(batch) + (long) INDEX_BYTES_A_ROW * batch.size();
        fits = memory.fits(bytes);
      }
    } catch (SplException failure) {
      // The join decides whether a failure of this input counts.
      inputs.set(
          input,
          Operators.of(
              () -> {
                throw failure;
              },
              batches::close));
      return join.open(inputs, run);
    }
    Shape held = fits ? null : read.getLast().members().shape();
    inputs.set(input, replayed(read, batches));
    if (held == null) {
      return join.open(inputs, run);
    }
    memory.close();
    Pull<Batch> stream = run.read(inputs.get(0));
    Deque<Batch> first = new ArrayDeque<>();
    for (Batch batch;
        (first.isEmpty() || first.getLast().size() == 0) && (batch = stream.next()) != null; ) {
      first.add(batch);
    }
    Seq sample = first.isEmpty() ? Seq.empty() : first.getLast().members();
    inputs.set(0, replayed(first, stream));
    Shape streamed = sample.isEmpty() ? null : sample.shape();
    if (streamed == null) {
      inputs.get(input).close();
      inputs.set(input, Operators.scan(null, 1));
      return join.open(inputs, run);
    }
    return new Pairing(streamed, sample.isTable(), held, run).open(inputs);
  }

  private static Operator replayed(Deque<Batch> read, Pull<Batch> rest) {
    return Operators.of(() -> read.isEmpty() ? rest.next() : read.remove(), rest::close);
  }

  @Override
  public Step.Origin origin() {
    return join.origin();
  }

  @Override
  public List<MemberExpr> expressions() {
    return join.expressions();
  }

  @Override
  public String toString() {
    return join + ", which may spill";
  }

  /** The join after its memory was refused. */
  private final class Pairing {
    private final Shape streamed;
    private final boolean isTable;
    private final Shape held;
    private final Execution run;

    Pairing(Shape streamed, boolean isTable, Shape held, Execution run) {
      this.streamed = streamed;
      this.isTable = isTable;
      this.held = held;
      this.run = run;
    }

    Operator open(List<Operator> inputs) {
      List<TableJoin.Key> keys =
          IntStream.range(0, heldKeys.size())
              .mapToObj(i -> new TableJoin.Key(streamedKeys.get(i), heldKeys.get(i), true))
              .toList();
      TableJoin.Kind kind =
          !(join instanceof HashJoin plain)
              ? TableJoin.Kind.LEFT
              : switch (plain.kind()) {
                case INNER -> TableJoin.Kind.INNER;
                case MATCHED -> TableJoin.Kind.SEMI;
                case UNMATCHED -> TableJoin.Kind.ANTI;
                default -> TableJoin.Kind.LEFT;
              };
      Operator pairs =
          new TableJoin(kind, keys, null, side(streamed, "s"), side(held, "h"))
              .open(
                  List.of(numbered(inputs.get(0), streamed), numbered(inputs.get(input), held)),
                  run);
      if (join instanceof HashJoin plain) {
        // An inner join of which nothing is left still has its fields.
        return Operators.map(RowNumbers.orEmpty(pairs), batch -> joined(plain, batch));
      }
      return lookedUp((LookupJoin) join, pairs, inputs);
    }

    private static TableJoin.Side side(Shape shape, String prefix) {
      return new TableJoin.Side(
          withNumber(shape),
          IntStream.rangeClosed(0, shape.size()).mapToObj(i -> prefix + i).toList());
    }

    private static Shape withNumber(Shape shape) {
      return Shape.of(Stream.concat(shape.names().stream(), Stream.of(NUMBER)).toList());
    }

    private Operator numbered(Operator rows, Shape shape) {
      Pull<Batch> batches = run.read(rows);
      Shape wider = withNumber(shape);
      long[] count = {0};
      return Operators.of(
          () -> {
            Batch batch = batches.next();
            if (batch == null) {
              return null;
            }
            Column[] columns = Arrays.copyOf(Columns.fields(batch.column(), shape), wider.size());
            columns[shape.size()] = Seq.counting(count[0], batch.size(), 1).column();
            count[0] += batch.size();
            return Batch.of(run.table(wider, columns, batch.size()));
          },
          batches::close);
    }

    /** The records of one side of some pairs, whose columns start at {@code first}. */
    private Seq records(Column pairs, Shape shape, int first) {
      Column[] columns = new Column[shape.size()];
      Arrays.setAll(
          columns,
          field -> pairs.size() == 0 ? Column.empty() : Columns.field(pairs, first + field));
      return run.table(shape, columns, pairs.size());
    }

    private Column heldNumbers(Column pairs) {
      return pairs.size() == 0
          ? Column.empty()
          : Columns.field(pairs, streamed.size() + 1 + held.size());
    }

    private Batch joined(HashJoin plain, Batch batch) {
      Column pairs = batch.column();
      Column own = records(pairs, streamed, 0).column();
      if (plain.kind().filters()) {
        return Batch.of(new Seq(own));
      }
      Column numbers = heldNumbers(pairs);
      int[] rows =
          IntStream.range(0, pairs.size()).map(row -> numbers.isNull(row) ? -1 : row).toArray();
      Column matches = records(pairs, held, streamed.size() + 1).column().gatherShared(rows);
      return Batch.of(
          run.table(Shape.of(plain.names()), new Column[] {own, matches}, pairs.size()));
    }

    /** Each batch is looked up in just those members of the dimension that it matches. */
    private Operator lookedUp(LookupJoin lookup, Operator pairs, List<Operator> inputs) {
      List<Seq> dimensions = new ArrayList<>();
      for (int each = 1; each < inputs.size(); each++) {
        dimensions.add(each == input ? Seq.empty() : RowNumbers.held(inputs.get(each), run));
      }
      Pull<Batch> batches = run.read(pairs, batch -> batch.size() == 0 ? null : batch);
      long[] next = {0};
      return Operators.of(
          () -> {
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
              Column all = batch.column();
              Seq members = records(all, streamed, 0);
              requireOneMatchEach(members, Columns.field(all, streamed.size()), next[0]);
              next[0] += all.size();
              dimensions.set(input - 1, matchesIn(all));
              Seq result =
                  run.collect(
                      lookup
                          .with(dimensions)
                          .open(
                              Operators.of(Batch.of(isTable ? members : new Seq(members.column()))),
                              run));
              if (result != null) {
                return Batch.of(result);
              }
            }
            return null;
          },
          batches::close);
    }

    private Seq matchesIn(Column pairs) {
      Column matched = pairs.gather(Columns.present(heldNumbers(pairs)));
      KeyTable seen = new KeyTable(1);
      return records(
          matched.gather(seen.firstRows(seen.add(heldNumbers(matched)), 0)),
          held,
          streamed.size() + 1);
    }

    /**
     * In a left join every streamed row comes at least once, so their numbers count on unless a key
     * repeats.
     */
    private void requireOneMatchEach(Seq members, Column numbers, long first) {
      for (int row = 0; row < numbers.size(); row++) {
        if (((WordColumn) numbers).words()[row] != first + row) {
          throw KeyIndex.duplicate(Loops.values(members, streamedKeys), row);
        }
      }
    }
  }
}
