package dev.spar.core.join;

import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.Conditions;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One batch on its way through the sections of a {@link Lookup}. */
final class LookupBatch {
  /** Roughly what a key and its match take, beside the member. */
  static final int BYTES_A_MATCH = 100;

  private final Lookup step;
  private final Batch batch;
  private final @Nullable Shape source;
  private final Execution run;
  private final List<String> names = new ArrayList<>();
  private final List<Column> added = new ArrayList<>();

  /** The places in the batch of the members that are left; null for all of them. */
  private int @Nullable [] kept;

  /** {@code usual} is the structure that a batch of nulls is taken to have. */
  LookupBatch(Lookup step, Batch batch, @Nullable Shape usual, Execution run) {
    source = batch.column().type() == Type.NULL ? usual : batch.members().shape();
    this.step = step;
    this.batch = batch;
    this.run = run;
  }

  /** Null if no member is left. */
  @Nullable Seq result(List<Dimension.Finder> finders) {
    for (int i = 0; i < finders.size() && size() > 0; i++) {
      Lookup.Section section = step.sections().get(i);
      Column[] keys = new Column[section.keys().size()];
      Arrays.setAll(keys, key -> keyValues(section.keys().get(key)));
      Dimension.Matches matches = finders.get(i).find(keys, size());
      int[] places = step.keep().among(matches.rows());
      if (places != null) {
        kept = kept == null ? places : RowNumbers.at(kept, places);
        added.replaceAll(column -> column.gather(places));
        matches = matches.at(places);
      }
      for (NamedExpr field : section.fields()) {
        MemberExpr value = field.value();
        put(
            field.nameIn(matches.members().shape(), names.size()),
            value == null ? Column.nulls(size()) : fieldValues(value, matches));
      }
    }
    if (size() == 0) {
      return null;
    }
    return step.onlyFilters() ? new Seq(members()) : table(step.original(), step.copied());
  }

  private int size() {
    return kept == null ? batch.size() : kept.length;
  }

  private Column members() {
    return kept == null ? batch.column() : batch.column().gather(kept);
  }

  private void put(String name, Column values) {
    int known = names.indexOf(name);
    if (known >= 0) {
      added.set(known, values);
    } else {
      names.add(name);
      added.add(values);
    }
  }

  /** The members that are left, as new records with the fields added so far. */
  private Seq table(@Nullable String original, @Nullable Set<String> copied) {
    if (source == null && original == null) {
      throw SplException.typeMismatch(
              "join adds fields to records, but the members are not records")
          .hint("Make records of them with new, or use join@o.");
    }
    Shape base =
        original != null ? Shape.of(original) : Objects.requireNonNull(source).only(copied);
    List<String> all = new ArrayList<>(base.names());
    List<Column> columns =
        new ArrayList<>(
            original != null ? List.of(members()) : List.of(Columns.fields(members(), base)));
    for (int i = 0; i < names.size(); i++) {
      int known = base.indexOf(names.get(i));
      if (known >= 0) {
        columns.set(known, added.get(i).share());
      } else {
        all.add(names.get(i));
        columns.add(added.get(i).share());
      }
    }
    return run.table(base.withNames(all), columns.toArray(new Column[0]), size());
  }

  private boolean readsAdded(MemberExpr expression) {
    return !Collections.disjoint(names, expression.traits().names());
  }

  /** A loop over the members that are left, in which the added fields can be read as well. */
  private Context extendedLoop(MemberExpr expression) {
    return expression.enter(table(null, null));
  }

  private Column keyValues(MemberExpr key) {
    if (readsAdded(key)) {
      return key.values(extendedLoop(key), 0, size());
    }
    int[] places = kept;
    if (places == null) {
      return key.values(batch);
    }
    if (Conditions.isSelfContained(key)) {
      return key.values(Batch.of(new Seq(members())));
    }
    Context loop = key.enter(batch);
    ColumnBuilder values = new ColumnBuilder(places.length);
    for (int place : places) {
      values.add(key.valueAt(loop, batch.from() + place));
    }
    return values.build();
  }

  private Column fieldValues(MemberExpr value, Dimension.Matches matches) {
    Seq dimension = matches.members();
    Store store = dimension.column().store();
    int field = store == null ? -1 : value.fieldIn(store.shape());
    if (field >= 0 || value.isMember()) {
      return field >= 0 ? Columns.field(matches.column(), field) : matches.column();
    }
    if (store == null || !readsOnly(store.shape(), value)) {
      return valuesByMember(value, matches);
    }
    int[] places = RowNumbers.where(matches.rows(), true);
    Column values = value.values(Batch.of(new Seq(matches.at(places).column())));
    if (places.length == size()) {
      return values;
    }
    int[] spread = RowNumbers.unmatched(size());
    for (int i = 0; i < places.length; i++) {
      spread[places[i]] = i;
    }
    return values.gather(spread);
  }

  /** Whether an expression needs nothing of the member, but only its match. */
  private boolean readsOnly(Shape dimension, MemberExpr value) {
    Store source = batch.members().column().store();
    for (String name : value.traits().names()) {
      boolean ofMember =
          source == null || source.shape().indexOf(name) >= 0 || names.contains(name);
      if (ofMember && dimension.indexOf(name) < 0) {
        return false;
      }
    }
    return Conditions.isSelfContained(value);
  }

  private Column valuesByMember(MemberExpr value, Dimension.Matches matches) {
    boolean extended = readsAdded(value);
    Context outer = extended ? extendedLoop(value) : value.enter(batch);
    Context match =
        value.traits().has(Traits.Flag.STATE)
            ? value.enterFrom(outer, Batch.whole(matches.members()))
            : outer.enter(matches.members());
    int[] rows = matches.rows();
    ColumnBuilder values = new ColumnBuilder(rows.length);
    for (int i = 0; i < rows.length; i++) {
      outer.moveTo(extended ? i : batch.from() + (kept == null ? i : kept[i]));
      values.add(rows[i] < 0 ? null : value.valueAt(match, rows[i]));
      run.job().checkCancelled();
    }
    return values.build();
  }
}
