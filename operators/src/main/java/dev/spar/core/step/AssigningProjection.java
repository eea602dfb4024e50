package dev.spar.core.step;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.expr.Assignment;
import dev.spar.core.expr.Assignments;
import dev.spar.core.expr.Comma;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Prelude;
import dev.spar.core.job.Settings;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * {@code conj((t=~.sum(x),~.new(x/t)))}, or the same with {@code select}, for all the groups of a
 * batch at once. Each expression that reads the variables makes the assignments itself, so they
 * must give the same when they are repeated.
 */
final class AssigningProjection {
  private AssigningProjection() {}

  /** The members; null if the groups must be taken one by one. */
  static @Nullable Seq apply(MemberExpr value, Batch batch, Execution run) {
    Lists all = value.expr() instanceof Comma ? Lists.behind(batch.members().column()) : null;
    Store source = all == null ? null : all.items().store();
    Set<String> assigned = source == null ? null : Assignments.of(value.expr());
    if (all == null
        || source == null
        || assigned == null
        || batch.size() == 0
        || value.traits().isPositional()
        || run.job().settings().planning() == Settings.Planning.NEVER) {
      return null;
    }
    List<Expr> parts = value.expr().operands();
    List<Expr> assignments = parts.subList(0, parts.size() - 1);
    Context loop = value.enter(batch).moveTo(batch.from());
    Expr last = parts.get(parts.size() - 1);
    Object step = last.traits().isPure() ? last.stepOnMember(loop) : null;
    List<Assignment> afresh = Assignments.afresh(assignments);
    if (!(step instanceof Project || step instanceof Select)
        || afresh == null
        || !afresh.equals(assignments)
        || !RepeatedAssignments.arePrivate(afresh, source.shape(), loop)) {
      return null;
    }
    UnaryOperator<MemberExpr> led =
        reader ->
            Assignments.mentions(reader.expr(), assigned)
                ? reader.derived(value.expr(), () -> new Prelude(assignments, reader.expr()))
                : reader;
    Column groups = batch.column();
    Segments segments =
        new Segments(
            loop, batch.from(), groups, all.pick((CodedColumn) groups, 0, groups.size()), run);
    try {
      return step instanceof Select select
          ? selected(select, led, segments)
          : projected((Project) step, led, segments);
    } catch (SplException failure) {
      return null; // One by one, it fails with the variables as the script left them.
    }
  }

  private static @Nullable Seq selected(
      Select select, UnaryOperator<MemberExpr> led, Segments groups) {
    MemberExpr condition = led.apply(select.condition());
    return condition == select.condition() || groups.hasEmpty()
        ? null
        : new Seq(groups.items().gather(Values.whereTrue(groups.values(condition))));
  }

  private static @Nullable Seq projected(
      Project project, UnaryOperator<MemberExpr> led, Segments groups) {
    List<NamedExpr> fields = new ArrayList<>(project.fields());
    List<Integer> readers = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      MemberExpr field = fields.get(i).value();
      MemberExpr reader = field == null ? null : led.apply(field);
      if (reader != field) {
        fields.set(i, new NamedExpr(reader, fields.get(i).name()));
        readers.add(i);
      }
    }
    Column tables =
        readers.isEmpty()
            ? null
            : new Project(fields, project.derives(), project.dropsNulls()).applyToEach(groups);
    Lists made = tables == null ? null : Lists.behind(tables);
    Store records = made == null ? null : made.items().store();
    if (made == null || records == null) {
      return null;
    }
    for (int reader : readers) {
      Column values = records.column(records.shape().size() - fields.size() + reader);
      if (values.mayHold(Type.RECORD) || values.mayHold(Type.SEQUENCE)) {
        return null; // What an assignment makes must be one object for all who read it.
      }
    }
    records.ownedBy(groups.run());
    return new Seq(made.items());
  }
}
