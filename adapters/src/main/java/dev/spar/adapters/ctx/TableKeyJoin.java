package dev.spar.adapters.ctx;

import dev.spar.adapters.binary.ColumnarRows;
import dev.spar.adapters.binary.FieldChoice;
import dev.spar.adapters.binary.FileBytes;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Shape;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * {@code T.new}: for the first record of each key that the table has too, the table's fields and
 * then the record's others.
 */
record TableKeyJoin(CompositeTable target, List<String> fields) implements Step {
  @Override
  public Operator open(Operator input, Execution run) {
    return Operators.deferred(
        input, () -> FileBytes.scan(target.file(), file -> join(input, file, run)));
  }

  private Operator join(Operator input, FileBytes file, Execution run) {
    List<Table> line = target.line(file);
    LeadingKeys.Ascent ascent = new LeadingKeys.Ascent();
    Pull<Batch> batches = run.read(input);
    return Operators.of(
        () -> {
          Batch batch = batches.next();
          return batch == null ? null : join(batch, ascent, line, file, run);
        },
        batches::close);
  }

  private Task join(
      Batch batch, LeadingKeys.Ascent ascent, List<Table> line, FileBytes file, Execution run) {
    Shape shape = ColumnarRows.shapeOf(batch);
    if (shape == null) {
      return () -> null;
    }
    Table table = line.get(line.size() - 1);
    ColumnarRows all = ColumnarRows.of(batch.column(), shape);
    int[] key = keyIn(shape, table);
    ColumnarRows firsts =
        all.gather(ascent.check(LeadingKeys.of(all.pick(key), key.length), all.size()));
    Shape read = Inheritance.ownFields(line, fields);
    KeyLookup lookup = new KeyLookup(file, table, firsts.pick(key), read.names());
    int[] kept = IntStream.range(0, firsts.size()).filter(lookup::has).toArray();
    int[] others =
        IntStream.range(0, shape.size()).filter(i -> !fields.contains(shape.name(i))).toArray();
    List<String> names = new ArrayList<>(fields);
    names.addAll(FieldChoice.names(others, shape));
    return Inheritance.complete(lookup.forEachKey().gather(kept), read, fields, line, file)
        .beside(firsts.pick(others).gather(kept))
        .toBatch(Shape.of(names), run);
  }

  /** The records' own key; or else their fields of the same names, or their first ones. */
  private int[] keyIn(Shape shape, Table table) {
    if (shape.key().length >= table.keys()) {
      return Arrays.copyOf(shape.key(), table.keys());
    } else if (shape.names().containsAll(table.keyNames())) {
      return table.keyNames().stream().mapToInt(shape::require).toArray();
    } else if (shape.size() < table.keys()) {
      throw SplException.badArgument("new needs records with the key " + table.keyNames());
    }
    return Ints.range(0, table.keys());
  }

  @Override
  public List<MemberExpr> expressions() {
    return List.of();
  }

  @Override
  public String toString() {
    return "join by key with " + target + " " + fields;
  }
}
