package dev.spar.core.join;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.expr.Traits;
import dev.spar.core.job.Job;
import dev.spar.core.loop.FieldName;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Step;
import dev.spar.core.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * {@code switch}: replaces the values of fields by the members of dimensions that they match.
 *
 * @param invents whether a value without a match gets a new record of its own
 * @param copies whether it gives new records and leaves its input alone. Where no script can hold
 *     the input's records, that comes to the same, and is pure
 */
public record Switch(List<Link> links, Keep keep, boolean invents, boolean copies) implements Step {
  /** Without a dimension, each reference becomes its record's key again. */
  public record Link(FieldName field, @Nullable TableDimension dimension) {
    @Override
    public String toString() {
      return dimension == null ? field.toString() : field + " -> " + dimension;
    }
  }

  @Override
  public Origin origin() {
    return copies ? Origin.NEW : Origin.INPUT;
  }

  @Override
  public Step onTemporaries() {
    return new Switch(links, keep, invents, true);
  }

  @Override
  public Operator open(Operator input, Execution run) {
    return Operators.deferred(
        input,
        () -> {
          List<Dimension.@Nullable Finder> finders = finders(run);
          Traits order = copies ? Traits.NONE : Traits.of(Traits.Flag.EFFECT);
          return Loops.map(input, run, order, batch -> Batch.of(apply(batch, finders, run)));
        });
  }

  /** Switches the records of a sequence, and removes from it those that are not kept. */
  public void applyInPlace(Seq records, Job job) {
    Execution run = new Execution(job);
    Seq kept = apply(Batch.whole(records), finders(run), run);
    if (kept.size() < records.size()) {
      records.replaceAll(kept.column());
    }
  }

  private List<Dimension.@Nullable Finder> finders(Execution run) {
    List<Dimension.@Nullable Finder> finders = new ArrayList<>(links.size());
    for (Link link : links) {
      finders.add(link.dimension == null ? null : link.dimension.open(run));
    }
    return finders;
  }

  private Seq apply(Batch batch, List<Dimension.@Nullable Finder> finders, Execution run) {
    Column records = batch.column();
    Store home = batch.members().home();
    Shape shape = batch.members().shape();
    if (copies && shape != null) {
      Seq copy = run.table(shape, Columns.fields(records, shape), records.size());
      records = copy.column();
      home = home == null ? null : copy.home();
    }
    for (int i = 0; i < links.size() && records.size() > 0; i++) {
      Link link = links.get(i);
      Column values = read(records, link.field);
      Dimension.Finder finder = finders.get(i);
      if (finder == null || link.dimension == null) {
        write(records, link.field, MemberValue.keysForRecords(values));
        continue;
      }
      Dimension.Matches matches = find(finder, values, run);
      int[] kept = keep.among(matches.rows());
      if (keep != Keep.UNMATCHED && (copies || kept == null)) {
        boolean completes = invents && keep == Keep.ALL;
        write(
            records,
            link.field,
            completes ? completed(matches, values, link.dimension) : matches.column());
      } else if (keep == Keep.MATCHED && kept != null) {
        write(records.gather(kept), link.field, matches.at(kept).column());
      }
      records = kept == null ? records : records.gather(kept);
      if (copies && kept != null && shape != null) {
        Seq copy = run.table(shape, Columns.fields(records, shape), kept.length);
        records = copy.column();
        home = home == null ? null : copy.home();
      }
    }
    return Seq.table(home, records);
  }

  /** A whole sequence comes as one batch, so a large one is shared out here. */
  private static Dimension.Matches find(Dimension.Finder finder, Column values, Execution run) {
    int size = values.size();
    int part = Math.max(run.batchRows(), 1 << 14);
    if (size <= 2 * part) {
      return finder.find(new Column[] {values}, size);
    }
    int[] rows = new int[size];
    run.job()
        .inParallel(
            (size - 1) / part + 1,
            nth -> {
              Column keys = values.slice(nth * part, (int) Math.min(size, (nth + 1L) * part));
              int[] found = finder.find(new Column[] {keys}, keys.size()).rows();
              System.arraycopy(found, 0, rows, nth * part, found.length);
            });
    return new Dimension.Matches(finder.find(new Column[] {Column.empty()}, 0).members(), rows);
  }

  private static Column read(Column records, FieldName field) {
    Store store = records.store();
    if (store != null) {
      return Columns.field(records, field.requireIn(store.shape()));
    }
    ColumnBuilder values = new ColumnBuilder(records.size());
    for (int i = 0; i < records.size(); i++) {
      Object member = records.get(i);
      if (member != null && !(member instanceof Rec)) {
        throw SplException.typeMismatch("switch needs records, not " + Values.describe(member));
      }
      values.add(member instanceof Rec record ? record.get(field.requireIn(record.shape())) : null);
    }
    return values.build();
  }

  private static void write(Column records, FieldName field, Column values) {
    Store store = records.store();
    if (store == null) {
      for (int i = 0; i < records.size(); i++) {
        if (records.get(i) instanceof Rec record) {
          record.set(field.requireIn(record.shape()), values.get(i));
        }
      }
      return;
    }
    CodedColumn rows = (CodedColumn) records;
    int[] places = rows.isWholePool() ? null : placesOfAllRows(rows, store.size());
    if (places == null) {
      store.setAll(rows, field.requireIn(store.shape()), values);
    } else {
      store.setAll(CodedColumn.allOf(store), field.requireIn(store.shape()), values.gather(places));
    }
  }

  /**
   * Where each row of a store stands, if all do, as after a sort: the column then stays unboxed.
   */
  private static int @Nullable [] placesOfAllRows(CodedColumn rows, int storeSize) {
    if (rows.size() < storeSize) {
      return null;
    }
    int[] places = Rows.unmatched(storeSize);
    for (int i = 0; i < rows.size(); i++) {
      if (!rows.isNull(i)) {
        places[rows.code(i)] = i;
      }
    }
    return Rows.allMatched(places) ? places : null;
  }

  /** The matches, with a new record that holds just the value wherever there is none. */
  private static Column completed(
      Dimension.Matches matches, Column values, TableDimension dimension) {
    int[] missing = Rows.where(matches.rows(), false);
    if (missing.length == 0 || dimension.isByPosition()) {
      return matches.column();
    }
    Shape shape = dimension.members().shape();
    if (shape == null) {
      throw SplException.typeMismatch("switch@1 needs a table, to know the fields of a new record");
    }
    int[] fields =
        dimension.keys().isEmpty()
            ? shape.key()
            : new int[] {Math.max(0, dimension.keys().get(0).fieldIn(shape))};
    Store invented = new Store(shape);
    @Nullable Object[] references = matches.column().toArray();
    for (int place : missing) {
      Rec record = invented.value(invented.append());
      if (fields.length > 1 && values.get(place) instanceof Seq parts) {
        for (int i = 0; i < Math.min(fields.length, parts.size()); i++) {
          record.set(fields[i], parts.get(i));
        }
      } else {
        record.set(fields.length == 0 ? 0 : fields[0], values.get(place));
      }
      references[place] = record;
    }
    return Column.of(references);
  }

  /** None: a dimension's keys loop over the dimension, not over this step's input. */
  @Override
  public List<MemberExpr> expressions() {
    return List.of();
  }

  @Override
  public Traits traits() {
    Traits all = copies ? Traits.NONE : Traits.of(Traits.Flag.EFFECT);
    for (Link link : links) {
      all =
          all.and(
              link.field.number() > 0
                  ? Traits.of(Traits.Flag.NUMBERED_FIELD)
                  : Traits.naming(link.field.name()));
      if (link.dimension != null) {
        all = all.and(Loops.traitsOf(link.dimension.keys()).outsideItsLoop(false));
      }
    }
    return all;
  }

  @Override
  public boolean isPure() {
    return traits().isPure();
  }

  @Override
  public String toString() {
    return links.stream()
        .map(Link::toString)
        .collect(
            Collectors.joining("; ", "switch" + (invents ? "@1" : "") + keep.option() + "(", ")"));
  }
}
