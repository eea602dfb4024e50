package dev.spar.core.join;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.FieldName;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.step.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * {@code fjoin}: copies of the records, with fields taken from whatever an expression finds.
 *
 * @param dropsMisses whether a record is left out once it finds null or false
 */
public record ExpressionJoin(List<Section> sections, boolean dropsMisses) implements Step {
  /**
   * @param finder evaluated on the copy
   * @param alias a name for what it finds
   * @param fields evaluated on what it finds, with the copy behind that
   */
  public record Section(MemberExpr finder, @Nullable FieldName alias, List<NamedExpr> fields) {
    @Override
    public String toString() {
      return finder + (fields.isEmpty() ? "" : " adding " + fields);
    }
  }

  @Override
  public Operator open(Operator input, Execution run) {
    Traits traits = traits();
    if (!traits.isPositional()) {
      return Loops.map(input, run, traits, batch -> Batch.of(apply(batch, run)));
    }
    // Positions and neighbours are those among the copies that are left, so all are made at once.
    return Operators.deferred(
        input,
        () -> {
          Seq all = run.receiver(input);
          return Operators.scan(all == null ? null : applyWhole(all, run), run.batchRows());
        });
  }

  @Override
  public Seq applyWhole(Seq members, Execution run) {
    return apply(Batch.whole(members), run);
  }

  private Seq apply(Batch batch, Execution run) {
    Shape source = batch.members().shape();
    if (source == null) {
      if (batch.size() > 0) {
        throw SplException.typeMismatch("fjoin needs records");
      }
      return Seq.empty();
    }
    Set<String> names = new LinkedHashSet<>();
    sections.forEach(section -> names.addAll(NamedExpr.names(section.fields, null)));
    source.names().forEach(names::remove);
    List<String> all = new ArrayList<>(source.names());
    all.addAll(names);
    Shape shape = source.withNames(all);
    Column[] columns = Arrays.copyOf(Columns.fields(batch.column(), source), shape.size());
    Arrays.fill(columns, source.size(), columns.length, Column.nulls(batch.size()).share());
    Object owner = traits().has(Traits.Flag.CAPTURES) ? null : run;
    Store copies = new Store(shape, columns, batch.size()).ownedBy(owner);
    CodedColumn rows = CodedColumn.allOf(copies);
    for (Section section : sections) {
      Column found =
          section.finder.values(loop(section.finder, rows, batch.members()), 0, rows.size());
      if (dropsMisses) {
        int[] kept = RowNumbers.whereTrue(found);
        copies =
            new Store(shape, RowNumbers.gather(Columns.fields(rows, shape), kept), kept.length);
        rows = CodedColumn.allOf(copies.ownedBy(owner));
        found = found.gather(kept);
      }
      for (int i = 0; i < section.fields.size(); i++) {
        NamedExpr field = section.fields.get(i);
        MemberExpr value = field.value();
        copies.setAll(
            rows,
            shape.indexOf(field.nameIn(null, i)),
            value == null
                ? Column.nulls(rows.size())
                : values(value, section.alias, found, loop(value, rows, batch.members())));
      }
    }
    return Seq.table(copies);
  }

  /** A loop over the copies, which a script names by the receiver, as in {@code P.F}. */
  private static Context loop(MemberExpr expression, Column copies, Seq receiver) {
    return expression.enter(new Seq(copies.share())).standingFor(receiver);
  }

  private static Column values(
      MemberExpr value, @Nullable FieldName alias, Column found, Context rows) {
    Store store = found.store();
    int field = store == null ? -1 : value.fieldIn(store.shape());
    if (field >= 0) {
      return Columns.field(found, field);
    }
    Context named =
        alias == null
            ? rows
            : rows.enter(
                Seq.table(Shape.of(alias.name()), new Column[] {found.share()}, found.size()));
    Context loop = named.enter(new Seq(found.share()));
    ColumnBuilder values = new ColumnBuilder(found.size());
    for (int i = 0; i < found.size(); i++) {
      rows.moveTo(i);
      named.moveTo(i);
      values.add(value.valueAt(loop, i));
    }
    return values.build();
  }

  @Override
  public Origin origin() {
    return Origin.NEW;
  }

  @Override
  public List<MemberExpr> expressions() {
    List<MemberExpr> all = new ArrayList<>();
    for (Section section : sections) {
      all.add(section.finder);
      all.addAll(NamedExpr.values(section.fields));
    }
    return all;
  }

  /** It copies every field, and no expression says so. */
  @Override
  public Traits traits() {
    return Step.super.traits().and(Traits.of(Traits.Flag.NUMBERED_FIELD));
  }

  @Override
  public String toString() {
    return "fjoin" + (dropsMisses ? "@i" : "") + sections;
  }
}
