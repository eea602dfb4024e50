package dev.spar.adapters.ctx;

import dev.spar.adapters.binary.FieldChoice;
import dev.spar.adapters.binary.Rows;
import dev.spar.adapters.parquet.Output;
import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Pull;
import dev.spar.core.expr.Context;
import dev.spar.core.loop.FieldName;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.source.Sink;
import dev.spar.core.tuning.Thresholds;
import dev.spar.core.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The changes that a script can make to a composite table. Each is one transaction. */
public final class Changes {
  private final CompositeTable target;
  private final @Nullable Context context;

  /**
   * @param context in which cuboids are brought up to date; without one they cover no new rows
   */
  public Changes(CompositeTable target, @Nullable Context context) {
    this.target = target;
    this.context = context;
  }

  /** Takes rows in key order, and puts them at the end or merges them into their places. */
  public Sink appending(boolean merges) {
    return (rows, run) -> {
      try (Pull<Batch> batches = run.read(rows)) {
        Merge.Mode mode = merges ? Merge.Mode.MERGE : Merge.Mode.APPEND;
        target.change(false, (line, out) -> merge(line, mode, ascending(batches, last(line)), out));
      }
    };
  }

  static Supplier<@Nullable Rows> ascending(Pull<Batch> batches, Table table) {
    Keys.Ascent ascent = new Keys.Ascent();
    return () -> {
      Batch batch = batches.next();
      if (batch == null) {
        return null;
      }
      Rows rows = Rows.of(batch.column(), table.shape());
      ascent.check(Keys.of(rows, table.keys()), rows.size());
      return rows;
    };
  }

  public void update(Seq records, boolean replaces, boolean inserts) {
    Merge.Mode mode =
        replaces == inserts ? Merge.Mode.UPSERT : replaces ? Merge.Mode.REPLACE : Merge.Mode.INSERT;
    target.change(
        false,
        (line, out) -> {
          Table table = last(line);
          target.requireKey(table, "update");
          Rows rows = Rows.ofRecords(records.column().share(), table.shape());
          return merge(line, mode, Merge.once(Keys.lastOfEach(rows, table.keys(), out.job())), out);
        });
  }

  private Table merge(
      List<Table> line, Merge.Mode mode, Supplier<@Nullable Rows> rows, Output out) {
    Supplier<@Nullable Rows> checked =
        () -> {
          Rows next = rows.get();
          if (next != null && line.size() > 1 && mode.adds()) {
            requireOwners(next, line.get(line.size() - 2), out);
          }
          return next;
        };
    Table table = last(line);
    return refreshed(
        new Merge(table, mode, table.keys(), checked, out).run(Thresholds.SMALL_ROW_GROUP_ROWS),
        out);
  }

  private static void requireOwners(Rows rows, Table owner, Output out) {
    Lookup owners =
        new Lookup(out.written(), owner, rows.pick(Ints.range(0, owner.keys())), List.of());
    for (int row = 0; row < rows.size(); row++) {
      if (!owners.has(row)) {
        throw new SplException(
            ErrorCode.BAD_DATA,
            "a row cannot be attached: no row has the key "
                + Keys.describe(Keys.of(rows, owner.keys()), row));
      }
    }
  }

  /** Also deletes the rows that are attached to them. */
  public void delete(Seq records) {
    target.change(
        false,
        (line, out) -> {
          Table table = last(line);
          target.requireKey(table, "delete");
          Rows keys = fieldsOf(records, Shape.of(table.keyNames()));
          return without(table, Keys.lastOfEach(keys, table.keys(), out.job()), out);
        });
  }

  private static Rows fieldsOf(Seq records, Shape wanted) {
    for (Object member : records) {
      if (!(member instanceof Rec record)) {
        throw SplException.typeMismatch("delete needs records, not " + Values.describe(member));
      }
      for (int field = 0; field < wanted.size(); field++) {
        record.shape().require(wanted.name(field));
      }
    }
    return new Rows(Columns.fields(records.column(), wanted), records.size());
  }

  private Table without(Table table, Rows keys, Output out) {
    Merge deletion = new Merge(table, Merge.Mode.DELETE, keys.width(), Merge.once(keys), out);
    return refreshed(deletion.run(Thresholds.SMALL_ROW_GROUP_ROWS), out)
        .withAttached(table.attached().stream().map(each -> without(each, keys, out)).toList());
  }

  /** Joins small row groups, and leaves no waste in the file. */
  public void reset() {
    target.change(true, (line, out) -> compacted(last(line), out));
  }

  private Table compacted(Table table, Output out) {
    Merge nothing = new Merge(table, Merge.Mode.MERGE, 0, () -> null, out);
    Table joined = nothing.run(Thresholds.ROW_GROUP_ROWS / 2);
    List<Derived> emptied =
        joined.derived().stream()
            .map(each -> each.kind() == Derived.Kind.INDEX ? each.withRuns(List.of()) : each)
            .toList();
    return refreshed(joined.withDerived(emptied), out)
        .withAttached(table.attached().stream().map(each -> compacted(each, out)).toList());
  }

  private Table refreshed(Table table, Output out) {
    return table.withDerived(
        table.derived().stream()
            .map(
                each ->
                    each.kind() == Derived.Kind.INDEX
                        ? Indexes.refresh(each, table, false, out)
                        : Cuboids.refresh(each, table, context, out))
            .toList());
  }

  /** Makes or replaces an index; without fields, drops it. */
  public void index(String name, List<FieldName> fields) {
    define(
        Derived.Kind.INDEX,
        name,
        (table, out) -> {
          if (fields.isEmpty()) {
            return null;
          }
          List<String> by =
              FieldChoice.names(FieldChoice.positions(fields, table.shape()), table.shape());
          Derived index = new Derived(Derived.Kind.INDEX, name, by, List.of(), List.of());
          return Indexes.refresh(index, table, true, out);
        });
  }

  /** Makes or replaces a cuboid; without aggregates, drops it. */
  public void cuboid(String name, List<MemberExpr> by, List<Aggregate> aggregates) {
    define(
        Derived.Kind.CUBOID,
        name,
        (table, out) ->
            aggregates.isEmpty() ? null : Cuboids.make(name, by, aggregates, table, out));
  }

  private void define(
      Derived.Kind kind, String name, BiFunction<Table, Output, @Nullable Derived> maker) {
    target.change(
        false,
        (line, out) -> {
          List<Derived> all = new ArrayList<>(last(line).derived());
          all.removeIf(each -> each.kind() == kind && each.name().equals(name));
          Derived made = maker.apply(last(line), out);
          if (made != null) {
            all.add(made);
          }
          return last(line).withDerived(all);
        });
  }

  private static Table last(List<Table> line) {
    return line.get(line.size() - 1);
  }
}
