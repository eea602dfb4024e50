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
import dev.spar.core.step.MemberwiseStep;
import dev.spar.core.step.Step;
import dev.spar.core.tuning.Thresholds;
import dev.spar.core.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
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
public record Switch(List<Link> links, Keep keep, boolean invents, boolean copies)
    implements MemberwiseStep {

  /**
   * @param time the field that chooses a version, in a dimension with a time key
   * @param dimension if there is none, each reference becomes its record's key again
   */
  public record Link(
      FieldName field, @Nullable FieldName time, @Nullable TableDimension dimension) {
    List<FieldName> fields() {
      return time == null ? List.of(field) : List.of(field, time);
    }

    @Override
    public String toString() {
      return dimension == null ? field.toString() : field + " -> " + dimension;
    }
  }

  @Override
  public Origin origin() {
    return copies && keep != Keep.UNMATCHED ? Origin.NEW : Origin.INPUT;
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
    Seq before = records.snapshot();
    Seq kept = apply(Batch.whole(before), finders(run), run);
    if (kept.size() < before.size()) {
      records.rearrange(before, kept.column());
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
    Seq records = Seq.table(batch.members().home(), batch.column());
    for (int i = 0; i < links.size() && !records.isEmpty(); i++) {
      records = apply(links.get(i), finders.get(i), records, run);
    }
    return records;
  }

  private Seq apply(Link link, Dimension.@Nullable Finder finder, Seq records, Execution run) {
    Column[] values =
        link.fields().stream().map(field -> read(records.column(), field)).toArray(Column[]::new);
    if (finder == null || link.dimension == null) {
      return written(records, link.field, MemberValue.keysForRecords(values[0]), run);
    }
    Dimension.Matches matches = find(finder, values, run);
    int[] places = keep.among(matches.rows());
    Seq kept =
        places == null ? records : Seq.table(records.home(), records.column().gather(places));
    if (keep == Keep.UNMATCHED || kept.isEmpty()) {
      return kept;
    }
    Column references =
        invents && keep == Keep.ALL
            ? completed(matches, values[0], link.dimension)
            : (places == null ? matches : matches.at(places)).column();
    return written(kept, link.field, references, run);
  }

  /** The records, or copies of them, with new values in a field. */
  private Seq written(Seq records, FieldName field, Column values, Execution run) {
    Store store = records.column().store();
    if (!copies || store == null) {
      write(records.column(), field, values);
      return records;
    }
    Column[] columns = Columns.fields(records.column(), store.shape());
    columns[field.requireIn(store.shape())] = values;
    Seq copy = run.table(store.shape(), columns, records.size());
    return records.isTable() ? copy : new Seq(copy.column());
  }

  /** A whole sequence comes as one batch, so a large one is shared out here. */
  private static Dimension.Matches find(Dimension.Finder finder, Column[] values, Execution run) {
    int size = values[0].size();
    if (size <= 2 * Thresholds.SWITCH_TASK_ROWS) {
      return finder.find(values, size);
    }
    int[] rows = new int[size];
    run.job()
        .inParallel(
            (size - 1) / Thresholds.SWITCH_TASK_ROWS + 1,
            task -> {
              int from = task * Thresholds.SWITCH_TASK_ROWS;
              int count = Math.min(size - from, Thresholds.SWITCH_TASK_ROWS);
              int[] found = finder.find(slices(values, from, count), count).rows();
              System.arraycopy(found, 0, rows, from, count);
            });
    return new Dimension.Matches(finder.find(slices(values, 0, 0), 0).members(), rows);
  }

  private static Column[] slices(Column[] columns, int from, int count) {
    return Arrays.stream(columns)
        .map(each -> each.slice(from, from + count))
        .toArray(Column[]::new);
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
      store.setAll(
          CodedColumn.range(store, 0, places.length),
          field.requireIn(store.shape()),
          values.gather(places));
    }
  }

  /**
   * Where each row of a store stands, if all do, as after a sort: the column then stays unboxed.
   */
  private static int @Nullable [] placesOfAllRows(CodedColumn rows, int storeSize) {
    if (rows.size() < storeSize) {
      return null;
    }
    int[] places = RowNumbers.unmatched(storeSize);
    for (int i = 0; i < rows.size(); i++) {
      if (!rows.isNull(i)) {
        places[rows.code(i)] = i;
      }
    }
    return RowNumbers.allMatched(places) ? places : null;
  }

  /** The matches, with a new record that holds just the value wherever there is none. */
  private static Column completed(
      Dimension.Matches matches, Column values, TableDimension dimension) {
    int[] missing = RowNumbers.where(matches.rows(), false);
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
      for (FieldName field : link.fields()) {
        all =
            all.and(
                field.number() > 0
                    ? Traits.of(Traits.Flag.NUMBERED_FIELD)
                    : Traits.naming(field.name()));
      }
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
