package dev.spar.adapters.ctx;

import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.aggregate.Avg;
import dev.spar.core.aggregate.Count;
import dev.spar.core.aggregate.CountOfParts;
import dev.spar.core.aggregate.Max;
import dev.spar.core.aggregate.Mean;
import dev.spar.core.aggregate.Min;
import dev.spar.core.aggregate.Sum;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Name;
import dev.spar.core.expr.Traits;
import dev.spar.core.function.Hideable;
import dev.spar.core.loop.MemberExpr;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which aggregates a cuboid can store, and how their values for parts combine into that of the
 * whole. A stored aggregate is known by its text, so it may read nothing but the table's fields.
 */
final class Measures {
  private Measures() {}

  /**
   * What must be stored to answer an aggregate; nothing if it cannot be put together from parts.
   */
  static List<Aggregate> partsOf(Aggregate aggregate, Table table) {
    boolean combines =
        aggregate instanceof Sum
            || aggregate instanceof Count
            || aggregate instanceof Min
            || aggregate instanceof Max;
    if (aggregate instanceof Avg mean && isNumberField(mean.value().toString(), table)) {
      return readsOnlyFields(mean.value(), table)
          ? List.of(new Sum(mean.value()), new Count(mean.value()))
          : List.of();
    }
    return combines && readsOnlyFields(aggregate.arguments().get(0), table)
        ? List.of(aggregate)
        : List.of();
  }

  private static boolean isNumberField(String name, Table table) {
    int field = table.shape().indexOf(name);
    return field >= 0 && table.rows().type().parts().get(field).type().isNumber();
  }

  static boolean readsOnlyFields(MemberExpr value, Table table) {
    return isOfOneRow(value.traits())
        && !readsScript(value.expr(), table, value.caller())
        && (value.expr() instanceof Name || !readsInstants(value, table));
  }

  /** What an expression makes of an instant may depend on the zone of the job that stored it. */
  private static boolean readsInstants(MemberExpr value, Table table) {
    return value.traits().names().stream()
        .mapToInt(table.shape()::indexOf)
        .anyMatch(field -> field >= 0 && table.rows().type().parts().get(field).holdsInstants());
  }

  static boolean isOfOneRow(Traits traits) {
    return traits.isPure() && !traits.isPositional() && !Queries.readsWholeRecords(traits);
  }

  /** Whether anything but constants and fields stands at its leaves. */
  private static boolean readsScript(Expr expr, Table table, Context context) {
    if (expr instanceof Name name) {
      return name.variable().exists(context.scope())
          || table.shape().indexOf(name.variable().name()) < 0;
    } else if (expr instanceof Hideable call && !call.meaning(context).equals(call.call())) {
      return true;
    }
    return expr.operands().isEmpty()
        ? !(expr instanceof Constant)
        : Stream.concat(expr.operands().stream(), expr.loopOperands().stream())
            .anyMatch(part -> readsScript(part, table, context));
  }

  /** The name of its stored column, which no script can write. */
  static String name(Aggregate part) {
    return "#" + part;
  }

  /** The aggregate that a name stands for, if it is of a bare field or is {@code count(1)}. */
  static @Nullable Aggregate named(String name, Table table, Context context) {
    List<Aggregate> simple = new ArrayList<>();
    simple.add(Count.ofRows(context));
    for (String field : table.shape().names()) {
      MemberExpr value = MemberExpr.field(field, context);
      simple.addAll(List.of(new Count(value), new Min(value, false), new Max(value)));
      if (isNumberField(field, table)) {
        simple.add(new Sum(value));
      }
    }
    return simple.stream().filter(each -> name(each).equals(name)).findFirst().orElse(null);
  }

  /** The aggregate over stored columns that gives what this one gives over the rows. */
  static Aggregate combining(Aggregate aggregate, Context context) {
    if (aggregate instanceof Avg mean) {
      return new Mean(
          column(new Sum(mean.value()), context), column(new Count(mean.value()), context));
    }
    MemberExpr stored = column(aggregate, context);
    if (aggregate instanceof Min least) {
      return new Min(stored, least.nullWins());
    }
    return aggregate instanceof Max
        ? new Max(stored)
        : aggregate instanceof Count ? new CountOfParts(stored) : new Sum(stored);
  }

  private static MemberExpr column(Aggregate part, Context context) {
    return MemberExpr.field(name(part), context);
  }
}
