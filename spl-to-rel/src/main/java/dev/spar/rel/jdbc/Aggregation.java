package dev.spar.rel.jdbc;

import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.aggregate.AggregateExpr;
import dev.spar.core.aggregate.Avg;
import dev.spar.core.aggregate.Count;
import dev.spar.core.aggregate.CountDistinct;
import dev.spar.core.aggregate.First;
import dev.spar.core.aggregate.Max;
import dev.spar.core.aggregate.Min;
import dev.spar.core.aggregate.Sum;
import dev.spar.core.data.Type;
import dev.spar.core.error.Location;
import dev.spar.core.expr.Comparison;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Operation;
import dev.spar.core.group.Grouping;
import dev.spar.core.group.Groups;
import dev.spar.core.group.Length;
import dev.spar.core.group.NamedAggregate;
import dev.spar.core.group.Total;
import dev.spar.core.group.Totals;
import dev.spar.core.loop.FieldName;
import dev.spar.core.loop.LoopSite;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.step.Select;
import dev.spar.core.step.Step;
import dev.spar.rel.jdbc.PushedQuery.Function;
import dev.spar.rel.jdbc.PushedQuery.Measure;
import dev.spar.rel.jdbc.PushedQuery.Output;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Splits an aggregating step in two: the database gives a row for each group, and a like step over
 * those rows gives them SPL's names, order and key, and computes what stands around the aggregates.
 */
final class Aggregation {
  private static final Term ONE = Term.template("1", Type.INT);

  private final PushedRows rows;
  private final Context context;
  private final boolean variablesAreFixed;
  private final List<Output> keys = new ArrayList<>();
  private final List<Measure> measures = new ArrayList<>();
  private boolean keepsOrder;

  Aggregation(PushedRows rows, Context context, boolean variablesAreFixed) {
    this.rows = rows;
    this.context = context;
    this.variablesAreFixed = variablesAreFixed;
  }

  /** What to ask, once {@link #split} has succeeded. */
  PushedQuery request() {
    return new PushedQuery(rows.condition(), keys, measures, List.of(), keepsOrder, -1);
  }

  /** The steps that finish the work; null if the database cannot do its part. */
  @Nullable List<Step> split(Step step) {
    if (step instanceof Length) {
      return rows.mayVanish() ? null : List.of(new Total(new First(measure(Function.COUNT, ONE))));
    } else if (step instanceof Total total) {
      Aggregate finished = finished(total.aggregate());
      return finished == null || (rows.mayVanish() && total.aggregate().ofNothing() != null)
          ? null
          : List.of(new Total(finished));
    } else if (step instanceof Totals totals) {
      List<NamedAggregate> values = finished(totals.values());
      return values == null ? null : List.of(unlessEmpty(), new Totals(values));
    }
    return step instanceof Groups groups ? split(groups) : null;
  }

  private @Nullable List<Step> split(Groups groups) {
    Grouping by = groups.by();
    boolean byEquality = by.kind() == Grouping.Kind.SORTED || by.kind() == Grouping.Kind.FIRST_SEEN;
    if (!byEquality || (rows.mayVanish() && groups.layout().keepsEmpty())) {
      return null;
    }
    List<NamedExpr> fields = new ArrayList<>();
    for (NamedExpr field : by.fields()) {
      Term key = valueOf(Objects.requireNonNull(field.value()));
      if (key == null || !key.canonical()) {
        return null;
      }
      String name = "key " + keys.size();
      FieldName shown = FieldName.of(field.nameIn(rows.shape(), keys.size()));
      fields.add(new NamedExpr(MemberExpr.field(name, context), shown));
      keys.add(new Output(name, rows.dialect().exact(key)));
    }
    List<NamedAggregate> values = finished(groups.values());
    if (values == null) {
      return null;
    }
    keepsOrder = by.kind() == Grouping.Kind.FIRST_SEEN && !keys.isEmpty();
    Step last =
        new Groups(new Grouping(fields, by.kind(), by.dropsNull()), values, groups.layout());
    return keys.isEmpty() ? List.of(unlessEmpty(), last) : List.of(last);
  }

  /** Without keys, SQL makes a group even of no rows. */
  private Step unlessEmpty() {
    Expr count = measure(Function.COUNT, ONE).expr();
    Expr zero = new Constant(Location.NOWHERE, 0);
    return new Select(loop(new Comparison(Location.NOWHERE, Comparison.Kind.GREATER, count, zero)));
  }

  private @Nullable List<NamedAggregate> finished(List<NamedAggregate> values) {
    List<NamedAggregate> all = new ArrayList<>();
    for (NamedAggregate value : values) {
      AggregateExpr around = value.aggregate();
      List<Aggregate> parts = new ArrayList<>();
      for (Aggregate aggregate : around.aggregates()) {
        Aggregate finished = finished(aggregate);
        if (finished == null) {
          return null;
        }
        parts.add(finished);
      }
      if (parts.isEmpty()) {
        return null; // It is the value for a group's first row.
      }
      all.add(
          new NamedAggregate(
              new AggregateExpr(around.result(), parts, around.names()), value.name()));
    }
    return all;
  }

  private @Nullable Aggregate finished(Aggregate aggregate) {
    MemberExpr value = measured(aggregate);
    return value == null ? null : new First(value);
  }

  private @Nullable MemberExpr measured(Aggregate aggregate) {
    if (aggregate instanceof Count count) {
      Term holds =
          new Translator(rows, count.value(), variablesAreFixed)
              .condition(count.value().expr(), false);
      if (holds == null) {
        return null;
      }
      Term counted = Term.template("CASE WHEN {} THEN 1 END", Type.INT, holds);
      return measure(Function.COUNT, holds.equals(Term.TRUE) ? ONE : counted);
    }
    Term term = aggregate.arguments().size() == 1 ? valueOf(aggregate.arguments().get(0)) : null;
    if (term == null || term.type() == Type.BOOL) {
      return null;
    } else if (aggregate instanceof CountDistinct distinct && !distinct.adjacent()) {
      return measure(Function.COUNT_DISTINCT, rows.dialect().exact(term));
    } else if (aggregate instanceof Sum && term.type().isNumber()) {
      return measure(Function.SUM, term);
    } else if (aggregate instanceof Avg && term.type().isNumber()) {
      Expr sum = measure(Function.SUM, term).expr();
      Expr count = measure(Function.COUNT, term).expr();
      return loop(new Operation(Location.NOWHERE, Operation.Kind.DIVIDE, sum, count));
    } else if (term.type() == Type.STRING || !term.canonical()) {
      return null;
    } else if (aggregate instanceof Min min && !min.nullWins()) {
      return measure(Function.MIN, term);
    }
    return aggregate instanceof Max ? measure(Function.MAX, term) : null;
  }

  private @Nullable Term valueOf(MemberExpr value) {
    Term term = rows.valueOf(value, variablesAreFixed);
    return term == null || term.type() == Type.OTHER || term.type() == Type.NULL ? null : term;
  }

  private MemberExpr measure(Function function, Term argument) {
    String name = "measure " + measures.size();
    measures.add(new Measure(name, function, argument));
    return MemberExpr.field(name, context);
  }

  private MemberExpr loop(Expr expr) {
    return new LoopSite(expr).in(context);
  }
}
