package dev.spar.adapters.ctx;

import dev.spar.adapters.binary.ColumnarRows;
import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.parquet.Output;
import dev.spar.core.data.Columns;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Execution;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.plan.Plans;
import dev.spar.core.source.Sink;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends rows to the files of their zones. No file changes unless all can. */
public final class Zones {
  private Zones() {}

  /** Appends each row to its zone, which is created if there is none. */
  public static Sink appending(
      CompositeTable target, MemberExpr zone, boolean merges, Context context) {
    FileGroup files = Objects.requireNonNull(target.group());
    TableChanges changes = new TableChanges(target, context);
    ChangeMerge.Mode mode = merges ? ChangeMerge.Mode.MERGE : ChangeMerge.Mode.APPEND;
    return (input, run) -> {
      Table empty = target.line().get(0).emptied();
      Table own = target.current();
      try (DealtRows rows = new DealtRows(run)) {
        rows.add(input, zone, members -> ColumnarRows.of(members, own.shape()), run);
        Transaction.run(
            rows.zones(),
            files::file,
            (number, each) -> {
              BiFunction<Table, Output, Table> append =
                  (main, out) -> {
                    List<Table> line = main.along(target.path());
                    if (!line.get(line.size() - 1).shape().equals(own.shape())) {
                      throw new SplException(
                          ErrorCode.BAD_DATA,
                          files.file(number)
                              + " does not have the columns and the key of "
                              + target);
                    }
                    return main.replacing(
                        target.path(), changes.merge(line, mode, rows.of(number, own.keys()), out));
                  };
              if (each.exists()) {
                each.change(false, append);
              } else {
                each.create(false, out -> append.apply(empty, out));
              }
            });
        target.include(rows.zones());
      }
    };
  }

  /**
   * Replaces the files of a group by a table's rows, and creates any further zones that those have.
   */
  public static void deal(
      CompositeTable source,
      FileGroup target,
      MemberExpr zone,
      Location location,
      Context context) {
    deal(source, target.zones(), target::file, zone, location, context);
  }

  static void deal(
      CompositeTable source,
      List<Integer> listed,
      IntFunction<DataFile> files,
      @Nullable MemberExpr zone,
      Location location,
      Context context) {
    Table main = source.current();
    Map<String, String> properties = new HashMap<>(main.properties());
    properties.compute(Table.ZONE, (name, old) -> zone == null ? null : zone.toString());
    TableChanges changes = new TableChanges(source, context);
    IdentityHashMap<Table, DealtRows> dealt = new IdentityHashMap<>();
    try {
      read(source, main, zone, dealt, location, context);
      Set<Integer> zones = new HashSet<>(listed);
      dealt.values().forEach(rows -> zones.addAll(rows.zones()));
      Transaction.run(
          zones,
          files,
          (number, each) ->
              each.create(
                  listed.contains(number),
                  out -> filled(main, number, dealt, changes, out).withProperties(properties)));
    } finally {
      dealt.values().forEach(DealtRows::close);
    }
  }

  private static void read(
      CompositeTable source,
      Table table,
      @Nullable MemberExpr zone,
      IdentityHashMap<Table, DealtRows> dealt,
      Location location,
      Context context) {
    DealtRows rows = new DealtRows(new Execution(context.job()));
    dealt.put(table, rows);
    Plan all =
        new Queries(source, location, context).whole(zone == null ? Traits.NONE : zone.traits());
    Plans.write(
        all,
        (input, run) ->
            rows.add(
                input,
                zone,
                members -> new ColumnarRows(Columns.fields(members, table.shape()), members.size()),
                run),
        context);
    for (Table attached : table.attached()) {
      read(source.attach(attached.name(), List.of()), attached, zone, dealt, location, context);
    }
  }

  private static Table filled(
      Table table,
      int zone,
      IdentityHashMap<Table, DealtRows> dealt,
      TableChanges changes,
      Output out) {
    Supplier<@Nullable ColumnarRows> rows =
        Objects.requireNonNull(dealt.get(table)).of(zone, table.keys());
    return changes
        .merge(List.of(table.emptied()), ChangeMerge.Mode.APPEND, rows, out)
        .withAttached(
            table.attached().stream()
                .map(each -> filled(each, zone, dealt, changes, out))
                .toList());
  }
}
