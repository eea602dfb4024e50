package dev.spar.runtime.library.storage;

import static dev.spar.runtime.library.storage.CtxFunctions.TABLE;

import dev.spar.adapters.ctx.CompositeTable;
import dev.spar.adapters.ctx.Queries;
import dev.spar.adapters.ctx.Queries.Choice;
import dev.spar.core.data.Seq;
import dev.spar.core.error.Location;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Logic;
import dev.spar.core.function.Example;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.group.GroupLayout;
import dev.spar.core.group.Grouping;
import dev.spar.core.group.Groups;
import dev.spar.core.group.NamedAggregate;
import dev.spar.core.loop.FieldName;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.plan.Plans;
import dev.spar.core.stream.Cursor;
import dev.spar.runtime.library.cursor.CursorFunctions;
import dev.spar.runtime.library.file.Exports;
import dev.spar.runtime.library.join.LookupFunctions;
import dev.spar.runtime.library.join.LookupFunctions.Kept;
import dev.spar.runtime.library.join.LookupFunctions.Link;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reading composite tables. */
public final class CtxQueryFunctions {
  private CtxQueryFunctions() {}

  /** A plain condition, or a column with the dimension in which to look it up. */
  public record Condition(MemberExpr where, @Nullable Expr dimension, @Nullable MemberExpr how) {}

  @SplFunction(
      form = "T.cursor(column:name, ...; where:dimension:how, ...; segment:segments)",
      doc =
          "A cursor over some columns, or all, of the rows where all the conditions hold, in key order. The condition column:D keeps the rows that D has a key for and switches the column, column:D:# goes by position, and column:D:null keeps the other rows.",
      hints = "x",
      pure = false)
  @Example(spl = TABLE + "t.cursor(id:n;pay>15).fetch())", gives = "[{n:2}, {n:3}]")
  public static Cursor cursorOfTable(
      CompositeTable table,
      List<Choice> columns,
      List<Condition> where,
      @Nullable Integer segment,
      @Nullable Integer segments,
      @Option(letter = 'm', doc = "A multi-cursor: n in place of k:n is its number of paths.")
          boolean multiple,
      Location location,
      Context context) {
    boolean countsPaths = multiple && segments == null;
    Segment part = Segment.of(countsPaths ? null : segment, segments);
    Plan rows =
        new Queries(table, location, context.frozen())
            .rows(columns, filter(where, context), part.which(), part.count());
    Cursor cursor = new Cursor(rows, context);
    return countsPaths ? cursor.withPaths(CursorFunctions.pathCount(segment, context)) : cursor;
  }

  @SplFunction(
      form = "T.icursor(column:name, ...; where, index)",
      doc = "A cursor over the rows where a condition holds, found by an index, in no fixed order.",
      pure = false)
  @Example(spl = TABLE + "t.index(byPay;pay).icursor(id;pay<20).fetch())", gives = "[{id:1}]")
  public static Cursor icursorOfTable(
      CompositeTable table,
      List<Choice> columns,
      @Nullable MemberExpr where,
      @Nullable FieldName index,
      Location location,
      Context context) {
    Queries queries = new Queries(table, location, context.frozen());
    return new Cursor(
        queries.indexed(columns, frozen(where), index == null ? null : index.name()), context);
  }

  private static Queries.Filter filter(List<Condition> conditions, Context context) {
    MemberExpr all = null;
    List<Queries.Match> matches = new ArrayList<>();
    for (Condition each : conditions) {
      if (each.dimension != null) {
        matches.add(match(each, context));
      } else if (all == null) {
        all = each.where;
      } else {
        all = all.with(Logic.all(all.expr().location(), List.of(all.expr(), each.where.expr())));
      }
    }
    return new Queries.Filter(frozen(all), matches);
  }

  private static Queries.Match match(Condition condition, Context context) {
    FieldName column = FieldName.of(condition.where.expr().defaultName());
    MemberExpr how = condition.how;
    boolean unmatched =
        how != null && how.expr() instanceof Constant given && given.value() == null;
    Link link = new Link(column, null, condition.dimension, unmatched ? null : how);
    return new Queries.Match(
        column,
        LookupFunctions.switchOnCursor(
            List.of(link), new Kept(!unmatched, unmatched), false, context));
  }

  private static @Nullable MemberExpr frozen(@Nullable MemberExpr where) {
    return where == null ? null : where.frozen();
  }

  @SplFunction(
      form = "T.import(column:name, ...; where:dimension:how, ...)",
      doc = "What T.cursor gives, as a table with T's key; null if there are no such rows.",
      hints = "mx",
      pure = false)
  @Example(spl = TABLE + "t.import(;id>1).find(3))", gives = "{id:3, pay:30}")
  public static @Nullable Seq importTable(
      CompositeTable table,
      List<Choice> columns,
      List<Condition> where,
      Location location,
      Context context) {
    Seq rows = memoryOfTable(table, columns, where, location, context);
    return rows == null || rows.isEmpty() ? null : rows;
  }

  @SplFunction(
      form = "T.memory(column:name, ...; where:dimension:how, ...)",
      doc = "The rows where a condition holds, as a table in memory with T's key.",
      pure = false)
  @Example(spl = TABLE + "t.memory().find(2))", gives = "{id:2, pay:20}")
  public static @Nullable Seq memoryOfTable(
      CompositeTable table,
      List<Choice> columns,
      List<Condition> where,
      Location location,
      Context context) {
    return (Seq)
        Plans.run(
            new Queries(table, location, context).rows(columns, filter(where, context), 1, 1),
            context);
  }

  @SplFunction(
      form = "T.find(key; column:name, ...)",
      doc = "A table of the row with a key, which is empty if there is none.",
      pure = false)
  @Example(spl = TABLE + "t.find@k([1,3,5];pay))", gives = "[{pay:10}, {pay:30}]")
  public static Seq findInTable(
      CompositeTable table,
      @Nullable Object key,
      List<Choice> columns,
      @Option(letter = 'k', doc = "Find a sequence of keys.") boolean several,
      Location location,
      Context context) {
    Seq keys = several && key instanceof Seq many ? many : Seq.of(key);
    return new Queries(table, location, context).find(keys, columns);
  }

  @SplFunction(
      form = "T.new(rows, value:name, ...)",
      doc = "For a table or cursor in key order, a record for each key that T has too, from both.",
      pure = false)
  @Example(spl = TABLE + "t.new([{id:2,paid:5}],id,pay-paid:due))", gives = "[{id:2, due:15}]")
  public static @Nullable Object newByKey(
      CompositeTable table,
      Object rows,
      List<NamedExpr> fields,
      Location location,
      Context context) {
    Queries queries = new Queries(table, location, context);
    if (!(rows instanceof Cursor cursor)) {
      return Plans.run(queries.joined(Exports.rowsOf(rows, location), fields), context);
    }
    return new Cursor(queries.joined(cursor.take(), NamedExpr.frozen(fields)), context);
  }

  @SplFunction(
      form = "T.cgroups(value:name, ...; aggregate:name, ...; where)",
      doc = "What T.cursor(;where).groups gives, from a cuboid if one holds enough.",
      hints = "m",
      pure = false)
  @Example(
      spl = TABLE + "t.cgroups(id%2:odd;sum(pay):pay;id>1))",
      gives = "[{odd:0, pay:20}, {odd:1, pay:30}]")
  public static @Nullable Object cgroups(
      CompositeTable table,
      List<NamedExpr> keys,
      List<NamedAggregate> values,
      @Nullable MemberExpr where,
      Location location,
      Context context) {
    Groups groups =
        new Groups(new Grouping(keys, Grouping.Kind.SORTED, false), values, GroupLayout.USUAL);
    return new Queries(table, location, context).groups(groups, where);
  }
}
