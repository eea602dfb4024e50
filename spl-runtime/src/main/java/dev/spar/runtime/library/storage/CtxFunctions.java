package dev.spar.runtime.library.storage;

import dev.spar.adapters.ctx.CompositeTable;
import dev.spar.adapters.ctx.TableChanges;
import dev.spar.adapters.file.DataFile;
import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.data.Seq;
import dev.spar.core.error.Location;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Example;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.group.NamedAggregate;
import dev.spar.core.loop.FieldName;
import dev.spar.core.loop.NamedExpr;
import dev.spar.runtime.library.file.Exports;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Making and changing composite tables. */
public final class CtxFunctions {
  /** The start of an example: t is a table of three rows. */
  static final String TABLE =
      "(t=file(\"a.ctx\").create(#id,pay),t.append(3.new(~:id,~*10:pay).cursor()),";

  private CtxFunctions() {}

  @SplFunction(
      form = "f.create(columns, ...)",
      doc = "A new composite table. # marks the leading columns by which it is ordered: its key.",
      hints = "r",
      pure = false)
  @Example(spl = TABLE + "t.import().(pay))", gives = "[10, 20, 30]")
  public static CompositeTable createTable(
      DataFile file,
      List<FieldName> columns,
      @Option(letter = 'y', doc = "Replace the file if it exists.") boolean overwrites) {
    return CompositeTable.create(file, columns, overwrites);
  }

  @SplFunction(form = "f.open()", doc = "The composite table in a file.", pure = false)
  @Example(spl = TABLE + "file(\"a.ctx\").open().import().len())", gives = "3")
  public static CompositeTable openTable(DataFile file) {
    return CompositeTable.open(file);
  }

  @SplFunction(
      form = "T.close()",
      doc = "Has nothing left to do: each change to a composite table is on disk when it returns.",
      pure = false)
  @Example(spl = TABLE + "t.close())", gives = "null")
  public static @Nullable Object closeTable(CompositeTable table) {
    return null;
  }

  @SplFunction(
      form = "f.reset()",
      doc = "Rewrites a composite table's file compactly, with the same content.",
      pure = false)
  @Example(spl = TABLE + "file(\"a.ctx\").reset())", gives = "true")
  public static boolean resetTable(DataFile file, Context context) {
    new TableChanges(CompositeTable.open(file), context).reset();
    return true;
  }

  @SplFunction(
      form = "T.append(rows)",
      doc = "Adds the rows of a cursor or a table, which have T's fields and go on in key order.",
      hints = "i",
      pure = false)
  @Example(spl = TABLE + "t.append@m([{id:0,pay:5}]).import().(pay))", gives = "[5, 10, 20, 30]")
  public static CompositeTable appendRows(
      CompositeTable table,
      @Nullable Object rows,
      @Option(letter = 'm', doc = "Merge the rows into their places in key order.") boolean merges,
      Location location,
      Context context) {
    if (rows != null) {
      Exports.write(
          rows, List.of(), new TableChanges(table, context).appending(merges), location, context);
    }
    return table;
  }

  @SplFunction(
      form = "T.update(records)",
      doc = "Replaces the row that has each record's key, or inserts the record in its place.",
      pure = false)
  @Example(spl = TABLE + "t.update([{id:2,pay:0}]).import().(pay))", gives = "[10, 0, 30]")
  public static CompositeTable updateRows(
      CompositeTable table,
      @Nullable Seq records,
      @Option(letter = 'u', doc = "Only replace.") boolean replaces,
      @Option(letter = 'i', doc = "Only insert.") boolean inserts,
      Context context) {
    if (records != null) {
      new TableChanges(table, context).update(records, replaces, inserts);
    }
    return table;
  }

  @SplFunction(
      form = "T.delete(records)",
      doc = "Removes the rows that have the records' keys, and the rows attached to those.",
      pure = false)
  @Example(spl = TABLE + "t.delete([{id:2}]).import().(pay))", gives = "[10, 30]")
  public static CompositeTable deleteRows(
      CompositeTable table, @Nullable Seq records, Context context) {
    if (records != null) {
      new TableChanges(table, context).delete(records);
    }
    return table;
  }

  @SplFunction(
      form = "T.attach(name, columns, ...)",
      doc = "A new table whose key goes on from T's; without columns, the one of that name.",
      pure = false)
  @Example(
      spl = TABLE + "t.attach(parts,#n).append([{id:2,n:7}]).import(n,pay))",
      gives = "[{n:7, pay:20}]")
  public static CompositeTable attachTable(
      CompositeTable table, FieldName name, List<FieldName> columns) {
    return table.attach(name.name(), columns);
  }

  @SplFunction(
      form = "T.index(name:size; columns, ...)",
      doc = "Makes an index for icursor; without columns, drops it. The size is only a hint.",
      pure = false)
  @Example(
      spl = TABLE + "t.index(byPay;pay).icursor(id;pay==20,byPay).fetch())",
      gives = "[{id:2}]")
  public static CompositeTable indexTable(
      CompositeTable table,
      FieldName name,
      @Nullable Object size,
      List<FieldName> columns,
      Context context) {
    new TableChanges(table, context).index(name.name(), columns);
    return table;
  }

  @SplFunction(
      form = "T.cuboid(cuboid, value:name, ...; aggregate:name, ...)",
      doc = "Stores aggregates by some fields, to make cgroups faster; without any, drops them.",
      pure = false)
  @Example(
      spl = TABLE + "t.cuboid(sums,id;sum(pay)).cgroups(;sum(pay):total))",
      gives = "[{total:60}]")
  public static CompositeTable cuboidOfTable(
      CompositeTable table,
      FieldName cuboid,
      List<NamedExpr> keys,
      List<NamedAggregate> values,
      Context context) {
    List<Aggregate> aggregates = new ArrayList<>();
    values.forEach(value -> aggregates.addAll(value.parts()));
    new TableChanges(table, context).cuboid(cuboid.name(), NamedExpr.values(keys), aggregates);
    return table;
  }
}
