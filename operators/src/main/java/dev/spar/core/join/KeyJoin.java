package dev.spar.core.join;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.plan.Plans;
import dev.spar.core.step.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * {@code pjoin}: one flat record for each member, with fields from the tables that have its key.
 *
 * @param fields what to take of the member; all its fields if there are none
 * @param full whether every key of any side gives a record
 */
public record KeyJoin(
    List<MemberExpr> keys, List<NamedExpr> fields, List<Side> sides, boolean full, Context caller)
    implements Step {
  /**
   * @param table gives records of the key's parts followed by the added fields, or null
   * @param names the names of the added fields
   * @param optional with fields, whether a member may lack a match; without, whether it must
   */
  public record Side(Plan table, List<String> names, boolean optional) {
    Keep keep() {
      return !optional ? Keep.MATCHED : names.isEmpty() ? Keep.UNMATCHED : Keep.ALL;
    }
  }

  /**
   * @param met which rows have had a match, for a full join
   */
  private record Loaded(Column[] columns, KeyIndex index, boolean[] met) {}

  @Override
  public Operator open(Operator input, Execution run) {
    return Operators.deferred(input, () -> start(input, run));
  }

  private Operator start(Operator input, Execution run) {
    List<Loaded> loaded = sides.stream().map(this::load).toList();
    if (!full) {
      return Loops.map(input, run, traits(), batch -> join(batch, loaded, run));
    }
    AtomicReference<Shape> source = new AtomicReference<>();
    Pull<Batch> joined =
        Loops.each(
            input,
            run,
            traits(),
            batch -> {
              source.compareAndSet(null, batch.members().shape());
              return join(batch, loaded, run);
            });
    return RowNumbers.followedBy(joined, () -> unmet(source.get(), loaded, run));
  }

  private Loaded load(Side side) {
    Seq table = Plans.run(side.table, caller) instanceof Seq rows ? rows : Seq.empty();
    Column[] columns = new Column[keys.size() + side.names.size()];
    Arrays.setAll(columns, field -> Columns.field(table.column(), field));
    Column[] key = Arrays.copyOf(columns, keys.size());
    KeyIndex index = new KeyIndex(key, table.size()).requireUnique(() -> key);
    return new Loaded(columns, index, new boolean[full ? table.size() : 0]);
  }

  private Batch join(Batch batch, List<Loaded> loaded, Execution run) {
    Shape source = batch.members().shape();
    if (fields.isEmpty() && source == null && batch.size() > 0) {
      throw SplException.typeMismatch("pjoin needs records, or the fields to make of each member");
    }
    List<Column> columns = new ArrayList<>();
    if (fields.isEmpty()) {
      columns.addAll(List.of(Columns.fields(batch.column(), Shape.of(leftNames(source)))));
    }
    for (NamedExpr field : fields) {
      MemberExpr value = field.value();
      columns.add(value == null ? Column.nulls(batch.size()) : value.values(batch));
    }
    return complete(source, columns, Loops.values(batch, keys), 0, loaded, run);
  }

  /** Adds the sides' fields to some rows. Sides before {@code firstSide} lack their keys. */
  private Batch complete(
      @Nullable Shape source,
      List<Column> columns,
      Column[] values,
      int firstSide,
      List<Loaded> loaded,
      Execution run) {
    List<String> names = new ArrayList<>(leftNames(source));
    Column[] key = values;
    for (int i = 0; i < sides.size(); i++) {
      Loaded side = loaded.get(i);
      int count = key[0].size();
      int[] rows = i < firstSide ? RowNumbers.unmatched(count) : side.index.find(key, count);
      int[] kept = full ? null : sides.get(i).keep().among(rows);
      if (kept != null) {
        rows = RowNumbers.at(rows, kept);
        key = RowNumbers.gather(key, kept);
        columns.replaceAll(column -> column.gather(kept));
      }
      RowNumbers.mark(full ? side.met : null, rows);
      for (int field = keys.size(); field < side.columns.length; field++) {
        columns.add(side.columns[field].gather(rows));
      }
      names.addAll(sides.get(i).names);
    }
    return Batch.of(run.table(Shape.of(names), columns.toArray(new Column[0]), key[0].size()));
  }

  private List<String> leftNames(@Nullable Shape source) {
    return !fields.isEmpty()
        ? NamedExpr.names(fields, source)
        : source != null
            ? source.names()
            : keys.stream().map(key -> key.expr().defaultName()).toList();
  }

  /** The records for keys that only the sides have. */
  private List<Batch> unmet(@Nullable Shape source, List<Loaded> loaded, Execution run) {
    List<Batch> batches = new ArrayList<>();
    for (int i = 0; i < loaded.size(); i++) {
      Loaded side = loaded.get(i);
      int[] rows = IntStream.range(0, side.met.length).filter(row -> !side.met[row]).toArray();
      Column[] key = RowNumbers.gather(Arrays.copyOf(side.columns, keys.size()), rows);
      List<Column> columns = new ArrayList<>();
      for (int field = 0; field < leftNames(source).size(); field++) {
        int part = keyPartIn(field, source);
        columns.add(part < 0 ? Column.nulls(rows.length) : key[part].share());
      }
      batches.add(complete(source, columns, key, i, loaded, run));
    }
    return batches;
  }

  /** Which part of the key one of the member's own result fields shows, or -1. */
  private int keyPartIn(int field, @Nullable Shape source) {
    MemberExpr value = fields.isEmpty() ? null : fields.get(field).value();
    int shown =
        fields.isEmpty() ? field : value == null || source == null ? -1 : value.fieldIn(source);
    for (int part = 0; part < keys.size(); part++) {
      MemberExpr key = keys.get(part);
      if ((shown >= 0 && shown == (source == null ? part : key.fieldIn(source)))
          || (value != null && value.toString().equals(key.toString()))) {
        return part;
      }
    }
    return -1;
  }

  @Override
  public Origin origin() {
    return Origin.NEW;
  }

  @Override
  public List<MemberExpr> expressions() {
    List<MemberExpr> all = NamedExpr.values(fields);
    all.addAll(0, keys);
    return all;
  }

  /** It may copy every field, and no expression says so. */
  @Override
  public Traits traits() {
    return Step.super.traits().and(Traits.of(Traits.Flag.NUMBERED_FIELD));
  }

  @Override
  public boolean isPure() {
    return Step.super.isPure()
        && sides.stream().allMatch(side -> side.table.isPure() && Plans.isRepeatable(side.table));
  }

  @Override
  public String toString() {
    return "pjoin"
        + (full ? "@f" : "")
        + keys
        + " adding "
        + sides.stream().map(Side::names).toList();
  }
}
