package dev.spar.core.step;

import dev.spar.core.arithmetic.Multisets;
import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Dot;
import dev.spar.core.expr.Field;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * {@code news}: for each member, a new record for each of its items.
 *
 * @param keepsEmpty whether a member without items gives one record, whose item is null
 */
public record Unnest(MemberExpr items, List<NamedExpr> fields, boolean keepsEmpty)
    implements BatchStep {
  @Override
  public Operator open(Operator input, Execution run) {
    FirstKind first =
        looksForKind()
            ? new FirstKind(
                Loops.map(input, run, items.traits(), batch -> batch), this::kindOfItems)
            : null;
    BiFunction<Batch, @Nullable Column, @Nullable Batch> work =
        Project.mayRecur(fields)
            ? recurring(run)
            : (batch, kind) -> Batch.of(apply(batch, kind, run));
    return first == null
        ? Loops.map(input, run, traits(), batch -> work.apply(batch, null))
        : Loops.map(first, run, traits(), batch -> work.apply(batch, first.kind()));
  }

  /** Hands the last records of each batch on to the next, where a running total reads them. */
  private BiFunction<Batch, @Nullable Column, @Nullable Batch> recurring(Execution run) {
    int behind = Loops.traitsOf(NamedExpr.values(fields)).behind();
    Column[] earlier = {Column.empty()};
    return (batch, kind) -> {
      int history = earlier[0].size();
      Seq all = byMember(batch, kind, earlier[0], run);
      if (all.size() <= history) {
        return history == 0 ? Batch.of(all) : null;
      }
      Store store = Objects.requireNonNull(all.home());
      earlier[0] = run.keep(CodedColumn.range(store, Math.max(0, all.size() - behind), all.size()));
      return Batch.of(Seq.table(store, CodedColumn.range(store, history, all.size())));
    };
  }

  /** A missing item has the other items' fields, as nulls, which hide the outer member's. */
  private boolean looksForKind() {
    return keepsEmpty && isPure() && !items.traits().has(Traits.Flag.STATE);
  }

  private @Nullable Column kindOfItems(Batch batch) {
    Context loop = items.enter(batch);
    Column kind = null;
    for (int member = batch.from(); kind == null && member < batch.to(); member++) {
      kind = FirstKind.of(lenders(itemsOf(items.valueAt(loop, member), null)));
    }
    return kind;
  }

  /** An item that is a group lends the fields of its first record. */
  private static Column lenders(Seq items) {
    if (!items.column().mayHold(Type.SEQUENCE)) {
      return items.column();
    }
    ColumnBuilder lenders = new ColumnBuilder(items.size());
    items.forEach(item -> lenders.add(Field.recordOf(item)));
    return lenders.build();
  }

  @Override
  public Seq apply(Batch batch, Execution run) {
    return apply(batch, looksForKind() ? kindOfItems(batch) : null, run);
  }

  private Seq apply(Batch batch, @Nullable Column kind, Execution run) {
    if (!isPure() || traits().has(Traits.Flag.STATE)) {
      return byMember(batch, kind, Column.empty(), run);
    }
    Column sequences = items.values(batch);
    Lists lists = lists(sequences, kind);
    Shape inner = new Seq(lists.items()).shape();
    List<String> names = NamedExpr.names(fields, inner);
    boolean kindIsLost = kind instanceof CodedColumn && !(lists.items() instanceof CodedColumn);
    boolean mixesNullsWithGroups = keepsEmpty && lists.items().mayHold(Type.SEQUENCE);
    if (kindIsLost
        || mixesNullsWithGroups
        || mayReadResults(names, inner, batch.members().shape())) {
      return byMember(batch, kind, Column.empty(), run);
    }
    int size = lists.items().size();
    Column[] columns = new Column[fields.size()];
    for (int i = 0; i < columns.length; i++) {
      MemberExpr value = fields.get(i).value();
      columns[i] = value == null ? Column.nulls(size) : value.valuesWithin(batch, sequences, lists);
    }
    return run.table(Shape.of(names), columns, size);
  }

  private boolean mayReadResults(List<String> names, @Nullable Shape inner, @Nullable Shape outer) {
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      boolean ofSource =
          (inner != null && inner.indexOf(name) >= 0)
              || (outer != null && outer.indexOf(name) >= 0);
      for (int j = 0; j < fields.size() && !ofSource; j++) {
        MemberExpr value = fields.get(j).value();
        boolean ownPath = i == j && value != null && value.expr() instanceof Dot;
        if (value != null && !ownPath && value.traits().names().contains(name)) {
          return true;
        }
      }
    }
    return false;
  }

  private Lists lists(Column values, @Nullable Column kind) {
    Lists lists = keepsEmpty ? null : Lists.behind(values);
    if (lists != null) {
      return lists.pick((CodedColumn) values, 0, values.size());
    }
    List<Column> parts = new ArrayList<>(values.size());
    int[] offsets = new int[values.size() + 1];
    for (int i = 0; i < values.size(); i++) {
      parts.add(itemsOf(values.get(i), kind).column());
      offsets[i + 1] = Math.addExact(offsets[i], parts.get(i).size());
    }
    return new Lists(Columns.concat(parts), offsets).copying(values);
  }

  private Seq itemsOf(@Nullable Object value, @Nullable Column kind) {
    Seq members =
        value instanceof Number count
            ? Seq.counting(1, Math.max(0, count.intValue()), 1)
            : Multisets.members(value);
    return keepsEmpty && members.isEmpty()
        ? new Seq(kind != null ? kind.share() : Column.nulls(1))
        : members;
  }

  /** The new records, after copies of the earlier ones. */
  private Seq byMember(Batch batch, @Nullable Column kind, Column earlier, Execution run) {
    Context source = items.enter(batch);
    Context outer = items.enter(batch);
    Seq table = null;
    for (int member = batch.from(); member < batch.to(); member++) {
      Seq inner = itemsOf(items.valueAt(source, member), kind);
      if (table == null && !inner.isEmpty()) {
        table = Seq.table(new Store(Shape.of(NamedExpr.names(fields, inner.shape()))).ownedBy(run));
        addCopies(table, earlier);
      }
      if (table != null) {
        addRecords(table, outer.moveTo(member), inner);
      }
      run.job().checkCancelled();
    }
    return table != null ? table : Seq.table(new Store(Shape.of(NamedExpr.names(fields, null))));
  }

  private static void addCopies(Seq table, Column records) {
    Store store = Objects.requireNonNull(table.home());
    Column[] values = Columns.fields(records, store.shape());
    for (int i = 0; i < records.size(); i++) {
      int row = store.append();
      table.add(store.value(row));
      for (int field = 0; field < values.length; field++) {
        store.set(row, field, values[field].get(i));
      }
    }
  }

  private void addRecords(Seq table, Context outer, Seq inner) {
    Store store = Objects.requireNonNull(table.home());
    Context[] loops = new Context[fields.size()];
    for (int field = 0; field < loops.length; field++) {
      MemberExpr value = fields.get(field).value();
      loops[field] = value == null ? null : value.enterItems(outer, inner);
    }
    for (int item = 0, count = inner.size(); item < count; item++) {
      int row = store.append();
      table.add(store.value(row));
      // The new record comes after the outer member, whose fields therefore win.
      outer.building(table, row - outer.index()).moveTo(outer.index());
      for (int field = 0; field < fields.size(); field++) {
        MemberExpr value = fields.get(field).value();
        if (value != null) {
          store.set(row, field, value.valueAt(loops[field], item));
        }
      }
    }
  }

  @Override
  public Origin origin() {
    return Origin.NEW;
  }

  @Override
  public List<MemberExpr> expressions() {
    List<MemberExpr> all = NamedExpr.values(fields);
    all.add(0, items);
    return all;
  }

  /**
   * The fields' expressions run in a loop of their own for each member, but cum and its kin carry
   * on.
   */
  @Override
  public Traits traits() {
    Traits all = items.traits();
    for (MemberExpr value : NamedExpr.values(fields)) {
      all = all.and(value.traits().outsideItsLoop(!items.expr().isPartOfMember()));
    }
    boolean carries =
        Project.mayRecur(fields) || Loops.traitsOf(NamedExpr.values(fields)).has(Traits.Flag.STATE);
    return carries ? all.and(Traits.of(Traits.Flag.STATE)) : all;
  }

  @Override
  public String toString() {
    return "news(" + items + "; " + NamedExpr.listed(fields) + ")";
  }
}
