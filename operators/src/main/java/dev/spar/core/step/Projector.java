package dev.spar.core.step;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Materializer;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One pass of a {@link Project}: by columns, unless the order of evaluation could be told. */
final class Projector {
  private final Project step;
  private final Execution run;

  /** The last records made, which a recurrence in the next batch may read. */
  private Column earlier = Column.empty();

  /** What the last batch's new fields started as. */
  private volatile @Nullable Column nulls;

  Projector(Project step, Execution run) {
    this.step = step;
    this.run = run;
  }

  /** Given the structure that earlier members of the stream had, which is the one to copy. */
  @Nullable Seq apply(Batch batch, @Nullable Shape first) {
    Shape source = first != null ? first : batch.members().shape();
    if (step.derives() && (source == null || (batch.size() == 0 && !batch.members().isTable()))) {
      if (batch.size() > 0) {
        throw SplException.typeMismatch("derive needs records").hint("For other members, use new.");
      }
      return null;
    }
    Shape copied = step.derives() && source != null ? source.only(step.copied()) : Shape.of();
    List<String> names = new ArrayList<>(copied.names());
    for (NamedExpr field : step.fields()) {
      names.add(field.nameIn(source, names.size()));
    }
    Shape shape = copied.withNames(names);
    Column[] columns = Arrays.copyOf(Columns.fields(batch.column(), copied), names.size());
    int own = copied.size();
    List<String> madeOnly = new ArrayList<>(names);
    madeOnly.removeIf(name -> hasField(source, name));
    Seq table = null;
    if (!Loops.areIndependent(step.expressions())) {
      table = repeatingAssignments(batch, shape, columns.clone(), own, madeOnly);
    } else if (!(step.mayRecur() && reads(madeOnly, true))) {
      table = byColumn(step, batch, shape, columns, own, reads(madeOnly, false));
    }
    table = table != null ? table : byMember(batch, shape, columns, own);
    return step.dropsNulls() ? withoutNulls(table, own) : table;
  }

  /** Null if the members must be taken one by one. */
  private @Nullable Seq repeatingAssignments(
      Batch batch, Shape shape, Column[] columns, int first, List<String> madeOnly) {
    Project apart = RepeatedAssignments.of(step, batch, shape, madeOnly);
    if (apart == null) {
      return null;
    }
    try {
      Seq table = byColumn(apart, batch, shape, columns, first, reads(madeOnly, false));
      for (int i = 0; i < apart.fields().size(); i++) {
        MemberExpr value = apart.fields().get(i).value();
        Column values = columns[first + i];
        if (value != null
            && !value.traits().isPure()
            && (values.mayHold(Type.RECORD) || values.mayHold(Type.SEQUENCE))) {
          return null; // What an assignment makes must be one object for all who read it.
        }
      }
      return table;
    } catch (SplException failure) {
      return null; // One by one, the first member to fail is the one that is reported.
    }
  }

  /** Whether an expression mentions a field that only the result has. */
  private boolean reads(List<String> madeOnly, boolean ofNeighbours) {
    for (MemberExpr value : step.expressions()) {
      Traits traits = value.traits();
      if ((!ofNeighbours || traits.readsNeighbours())
          && !Collections.disjoint(traits.names(), madeOnly)) {
        return true;
      }
    }
    return false;
  }

  private Seq byColumn(
      Project project,
      Batch batch,
      Shape shape,
      Column[] columns,
      int first,
      boolean readsResults) {
    if (readsResults || project.expressions().size() < project.fields().size()) {
      Column known = nulls;
      known = known != null && known.size() == batch.size() ? known : Column.nulls(batch.size());
      nulls = known.share();
      Arrays.fill(columns, first, columns.length, known);
    }
    Seq table = run.table(shape, columns, batch.size());
    Shape source = batch.members().shape();
    for (int i = 0; i < project.fields().size(); i++) {
      MemberExpr value = project.fields().get(i).value();
      if (value != null && readsResults && (source == null || value.fieldIn(source) < 0)) {
        Context loop = value.enter(batch).building(table, -batch.from());
        columns[first + i] = value.values(loop, batch.from(), batch.to());
      } else if (value != null) {
        columns[first + i] = value.values(batch);
      }
    }
    return table;
  }

  private Seq byMember(Batch batch, Shape shape, Column[] columns, int first) {
    int history = earlier.size();
    for (int field = 0; field < columns.length; field++) {
      Column fresh = field < first ? columns[field] : Column.nulls(batch.size());
      columns[field] = history == 0 ? fresh : Columns.concat(Columns.field(earlier, field), fresh);
    }
    Store store = new Store(shape, columns, history + batch.size());
    store.ownedBy(step.traits().has(Traits.Flag.CAPTURES) ? null : run);
    Seq all = Seq.table(store);
    Context[] loops = new Context[step.fields().size()];
    for (int i = 0; i < loops.length; i++) {
      MemberExpr value = step.fields().get(i).value();
      if (value != null) {
        loops[i] = value.enter(batch).building(all, history - batch.from());
      }
    }
    CodedColumn rows = CodedColumn.range(store, history, store.size());
    if (looksOnlyBack(batch.members().shape(), shape, first)) {
      for (int i = 0; i < loops.length; i++) {
        MemberExpr value = step.fields().get(i).value();
        boolean own =
            shape.indexOf(shape.name(first + i)) == first + i
                && !hasField(batch.members().shape(), shape.name(first + i));
        Column values =
            value == null
                ? null
                : value.compiledValues(
                    loops[i], batch.from(), batch.to(), own ? shape.name(first + i) : null);
        if (values != null) {
          store.setAll(rows, first + i, values);
        } else {
          fill(rows, batch, loops, first, i, i + 1);
        }
      }
    } else {
      fill(rows, batch, loops, first, 0, loops.length);
    }
    int behind = Math.min(store.size(), Loops.traitsOf(step.expressions()).behind());
    if (behind > 0 && !(batch.whole() && batch.to() == batch.members().size())) {
      Materializer.pinReferences(rows, run); // The next batch may pass on what these refer to.
      earlier = run.keep(CodedColumn.range(store, store.size() - behind, store.size()));
    }
    return history == 0 ? all : Seq.table(store, rows);
  }

  /** Whether no field could tell if each were computed for all members before the next. */
  private boolean looksOnlyBack(@Nullable Shape source, Shape shape, int first) {
    if (source == null
        || !step.isPure()
        || step.traits().ahead() > 0
        || step.traits().has(Traits.Flag.OUTER_LOOP)) {
      return false;
    }
    for (int i = 0; i < step.fields().size(); i++) {
      MemberExpr value = step.fields().get(i).value();
      for (String later : shape.names().subList(first + i + 1, shape.size())) {
        if (value != null && value.traits().names().contains(later) && !hasField(source, later)) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean hasField(@Nullable Shape shape, String name) {
    return shape != null && shape.indexOf(name) >= 0;
  }

  /** Computes a range of the step's fields, a member at a time. */
  private void fill(CodedColumn rows, Batch batch, Context[] loops, int first, int from, int to) {
    Store store = (Store) rows.pool();
    for (int member = batch.from(); member < batch.to(); member++) {
      run.job().checkCancelled();
      for (int i = from; i < to; i++) {
        MemberExpr value = step.fields().get(i).value();
        if (value != null) {
          store.set(rows.code(member - batch.from()), first + i, value.valueAt(loops[i], member));
        }
      }
    }
  }

  private Seq withoutNulls(Seq table, int first) {
    Shape shape = Objects.requireNonNull(table.shape());
    Column[] columns = Columns.fields(table.column(), shape);
    Ints kept = new Ints();
    for (int row = 0; row < table.size(); row++) {
      boolean complete = true;
      for (int field = first; field < columns.length; field++) {
        complete &= !columns[field].isNull(row);
      }
      if (complete) {
        kept.add(row);
      }
    }
    int[] rows = kept.toArray();
    Arrays.setAll(columns, field -> columns[field].gather(rows));
    return run.table(shape, columns, rows.length);
  }
}
