package dev.spar.runtime.library.table;

import dev.spar.core.arithmetic.Multisets;
import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.function.Conversion;
import dev.spar.core.function.Example;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.loop.FieldName;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.table.TableInserts;
import dev.spar.core.value.Values;
import dev.spar.runtime.library.loop.LoopFunctions.Value;
import dev.spar.runtime.library.sequence.Positions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Functions that overwrite members, records and columns. */
public final class ModifyFunctions {
  private ModifyFunctions() {}

  @SplFunction(
      form = "A.modify(position, value:name, ...)",
      doc =
          "In a table, sets fields of the record at a position. In a plain sequence, overwrites"
              + " from there on with a value or a sequence's members. A grows as needed.",
      pure = false)
  @Example(spl = "[1,2,3].modify(2,[8,9,10])", gives = "[1, 8, 9, 10]")
  @Example(spl = "2.new(~:n).modify(2,n*10)", gives = "[{n:1}, {n:20}]")
  public static @Nullable Object modify(
      Seq members,
      @Nullable Object position,
      List<Value> values,
      @Option(letter = 'n', doc = "Give the records changed, or the members overwritten.")
          boolean givesChanged,
      Context context) {
    int index = Positions.target(Positions.number(position), members.size());
    if (!members.isTable()) {
      Object old = overwrite(members, index, RowValues.only(values, "modify", context), context);
      return givesChanged ? old : members;
    }
    TableInserts.growTo(members, index + 1L, context.job());
    Rec record = RowValues.recordAt(members, index);
    RowValues.assign(record, values, context.enter(members).moveTo(index));
    return givesChanged ? record : members;
  }

  /** Gives what was there. */
  private static @Nullable Object overwrite(
      Seq members, int index, @Nullable Object value, Context context) {
    Column values = value instanceof Seq several ? several.column().share() : Column.of(value);
    long missing = (long) index + values.size() - members.size();
    if (missing > 0) {
      context.job().memory().requireRoomFor(18 * missing);
      members.addAll(Column.nulls(Conversion.toInt(missing)));
    }
    Seq old = members.gather(Ints.range(index, index + values.size()));
    members.splice(index, index + values.size(), values);
    return value instanceof Seq ? old : old.get(0);
  }

  @SplFunction(
      form = "T.modify(position:source, value:name, ...)",
      doc = "Sets fields of one record after another, for each member of source.",
      pure = false)
  @Example(spl = "2.new(~:n).modify(1:[7,8],n*~)", gives = "[{n:7}, {n:16}]")
  public static Seq modifyEach(
      Seq table,
      @Nullable Object position,
      @Nullable Object source,
      List<NamedExpr> values,
      @Option(letter = 'r', doc = "Copy the source's records, by field position.") boolean copies,
      @Option(letter = 'f', doc = "Copy the source's records, by field name.") boolean byName,
      @Option(letter = 'n', doc = "Give the records changed.") boolean givesChanged,
      Context context) {
    TableInserts.shapeOf(table, "modify(k:A)");
    int index = Positions.target(Positions.number(position), table.size());
    Seq members = RowValues.source(source, context);
    int count = members.size();
    TableInserts.growTo(table, (long) index + count, context.job());
    Seq changed = givesChanged ? table.slice(index, index + count) : table;
    if (!copies && !byName) {
      RowValues.assignEach(
          table, index, members == table ? table.slice(0, count) : members, values, context);
      return changed;
    }
    for (int i = 0; i < count; i++) {
      if (members.get(i) != null) {
        RowValues.copy(
            RowValues.recordAt(members, i), RowValues.recordAt(table, index + i), byName);
      }
    }
    return changed;
  }

  @SplFunction(form = "r.modify(value:name, ...)", doc = "Sets fields of a record.", pure = false)
  @Example(spl = "{a:1,b:2}.modify(5:b)", gives = "{a:1, b:5}")
  public static Rec modifyRecord(
      Rec record,
      List<Value> values,
      @Option(letter = 'r', doc = "Copy another record, by field position.") boolean copies,
      @Option(letter = 'f', doc = "Copy another record, by field name.") boolean byName,
      Context context) {
    if (!copies && !byName) {
      RowValues.assign(record, values, context);
      return record;
    }
    Expr source = values.size() == 1 ? values.get(0).value() : null;
    Object other = source == null ? null : source.eval(context);
    if (other instanceof Rec from) {
      RowValues.copy(from, record, byName);
    } else if (source == null || other != null) {
      throw SplException.typeMismatch("modify@r and modify@f need one record to copy");
    }
    return record;
  }

  /** A sequence of values, and the field that gets them. */
  public record Pasted(@Nullable Seq column, @Nullable FieldName name) {}

  @SplFunction(
      form = "T.paste(column:name, ...; position)",
      doc = "Writes each sequence down a field from a position on; without one, into new records.",
      pure = false)
  @Example(spl = "create(a,b).paste([1,2],[3,4])", gives = "[{a:1, b:3}, {a:2, b:4}]")
  public static Seq paste(
      Seq table,
      List<Pasted> pasted,
      @Nullable Integer position,
      @Option(letter = 'i', doc = "Insert new records at the position.") boolean inserts,
      @Option(letter = 'n', doc = "Give the records written.") boolean givesChanged,
      Context context) {
    Shape shape = TableInserts.shapeOf(table, "paste");
    @Nullable Column[] columns = new Column[shape.size()];
    int count = 0;
    int field = -1;
    for (Pasted each : pasted) {
      field = RowValues.field(shape, each.name, field);
      if (each.column != null) {
        columns[field] = each.column.column().share();
        count = Math.max(count, each.column.size());
      }
    }
    int at = position == null ? 0 : position;
    int index = Math.min(table.size(), Positions.target(at, table.size()));
    if (at == 0 || inserts) {
      index = InsertFunctions.place(table, at, context);
      TableInserts.insertAll(table, index, columns, count);
    } else {
      overwrite(table, index, columns);
    }
    return givesChanged ? table.slice(index, Math.min(table.size(), index + count)) : table;
  }

  private static void overwrite(Seq table, int index, @Nullable Column[] columns) {
    for (int field = 0; field < columns.length; field++) {
      Column values = columns[field];
      if (values != null) {
        TableInserts.overwrite(table, index, field, values);
      }
    }
  }

  @SplFunction(
      form = "T.record(values, position)",
      doc =
          "Fills records from flat values, row by row: new ones at the end, or those from a"
              + " position on. On a plain sequence, record(n) makes a table whose n field names come"
              + " first, and record() one from rows, the first holding the names.",
      pure = false)
  @Example(spl = "create(a,b).record([1,2,3,4])", gives = "[{a:1, b:2}, {a:3, b:4}]")
  @Example(spl = "[\"a\",\"b\",1,2].record(2)", gives = "[{a:1, b:2}]")
  public static Seq record(
      Seq table,
      @Nullable Object values,
      @Nullable Integer position,
      @Option(letter = 'i', doc = "Insert new records at the position.") boolean inserts,
      @Option(letter = 'n', doc = "Give the records written.") boolean givesChanged,
      Context context) {
    if (!table.isTable() && !(values instanceof Seq)) {
      return values == null
          ? GridConversions.table(table, true)
          : GridConversions.table(table, Positions.number(values));
    }
    int width = TableInserts.shapeOf(table, "record").size();
    if (values != null && !(values instanceof Seq)) {
      throw SplException.typeMismatch("record needs a sequence, not " + Values.describe(values));
    }
    Column[] columns = GridConversions.dealt(Multisets.members(values).column(), 0, width);
    int count = width == 0 ? 0 : columns[0].size();
    int index;
    synchronized (table) {
      index = InsertFunctions.place(table, position == null ? 0 : position, context);
      if (inserts || index == table.size()) {
        TableInserts.insertAll(table, index, columns, count);
      } else {
        TableInserts.growTo(table, (long) index + count, context.job());
        overwrite(table, index, columns);
      }
    }
    return givesChanged ? table.slice(index, index + count) : table;
  }

  @SplFunction(form = "r.record(values)", doc = "Sets the leading fields.", pure = false)
  @Example(spl = "{a:1,b:2}.record([5])", gives = "{a:5, b:2}")
  public static Rec recordInto(Rec record, @Nullable Seq values) {
    for (int i = 0; values != null && i < Math.min(values.size(), record.shape().size()); i++) {
      record.set(i, values.get(i));
    }
    return record;
  }
}
