package dev.spar.core.step;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * {@code A.new} and {@code P.derive}: a new record for each member.
 *
 * @param derives whether the record starts with copies of the member's fields
 * @param dropsNulls whether a record is left out if any of the listed fields is null
 * @param copied which of the member's fields to copy, where no later step reads the others
 */
public record Project(
    List<NamedExpr> fields, boolean derives, boolean dropsNulls, @Nullable Set<String> copied)
    implements Segmented, MemberwiseStep {
  public Project(List<NamedExpr> fields, boolean derives, boolean dropsNulls) {
    this(fields, derives, dropsNulls, null);
  }

  @Override
  public Operator open(Operator input, Execution run) {
    FirstKind first = derives ? new FirstKind(input) : null;
    Operator members = first == null ? input : first;
    Supplier<@Nullable Shape> source = () -> first == null ? null : first.shape();
    Operator parallel = MemberVariables.open(this, work(source, run), members, run);
    if (parallel != null) {
      return parallel;
    }
    Projector projector = new Projector(this, run);
    Operator batches =
        Loops.map(
            members,
            run,
            traits(),
            batch -> Batch.ofNullable(projector.apply(batch, source.get())));
    return derives && !dropsNulls && isPure() && !Set.of().equals(copied)
        ? Operators.withWhole(batches, () -> besideColumns(input, run))
        : batches;
  }

  private MemberVariables.Work work(Supplier<@Nullable Shape> source, Execution run) {
    return (batch, bound) -> new Projector(with(bound), run).apply(batch, source.get());
  }

  /** The same step with other expressions. */
  Project with(UnaryOperator<MemberExpr> change) {
    return new Project(NamedExpr.with(fields, change), derives, dropsNulls, copied);
  }

  /** Derives from a whole table by sharing its columns, so that only the new ones are made. */
  private @Nullable Seq besideColumns(Operator input, Execution run) {
    Seq members = input.whole();
    if (members == null
        || members.isEmpty()
        || !(members.column() instanceof CodedColumn rows
            && rows.pool() instanceof Store store
            && rows.isWholePool())) {
      return null;
    }
    Seq added =
        run.collect(
            new Project(fields, true, false, Set.of())
                .open(Operators.scan(members, run.batchRows()), run));
    Column made = Objects.requireNonNull(added).column();
    return Seq.table(beside(rows, store.shape(), field -> Columns.field(made, field)).ownedBy(run));
  }

  @Override
  public @Nullable Column applyToEach(Segments groups) {
    Store store = groups.items().store();
    Traits traits = traits();
    if (store == null
        || dropsNulls
        || groups.items().mayHold(Type.NULL)
        || groups.hasEmpty()
        || traits.has(Traits.Flag.NUMBERED_FIELD)
        || traits.has(Traits.Flag.OUTER_LOOP)
        || NamedExpr.names(fields, store.shape()).stream()
            .anyMatch(name -> traits.names().contains(name) && store.shape().indexOf(name) < 0)) {
      return null;
    }
    return groups.tables(
        beside(groups.items(), store.shape(), field -> valuesWithin(field, groups)),
        groups.offsets());
  }

  private Column valuesWithin(int field, Segments groups) {
    MemberExpr value = fields.get(field).value();
    return value == null ? Column.nulls(groups.items().size()) : groups.values(value);
  }

  /** The new records of some records, given a column for each listed field. */
  private Store beside(Column records, Shape source, IntFunction<Column> values) {
    Shape kept = derives ? source.only(copied) : Shape.of();
    List<String> names = new ArrayList<>(kept.names());
    Column[] columns = Arrays.copyOf(Columns.fields(records, kept), names.size() + fields.size());
    for (int field = 0; field < fields.size(); field++) {
      columns[names.size()] = values.apply(field);
      names.add(fields.get(field).nameIn(source, names.size()));
    }
    return new Store(kept.withNames(names), columns, records.size());
  }

  @Override
  public @Nullable Seq applyWhole(Seq members, Execution run) {
    return isPure()
        ? new Projector(this, run).apply(Batch.whole(members), null)
        : MemberVariables.apply(this, work(members::shape, run), members, run);
  }

  @Override
  public Traits traits() {
    Traits traits = Segmented.super.traits();
    return mayRecur() ? traits.and(Traits.of(Traits.Flag.STATE)) : traits;
  }

  /** Whether a field might read the records made for other members, as a running total does. */
  boolean mayRecur() {
    return mayRecur(fields);
  }

  static boolean mayRecur(List<NamedExpr> fields) {
    for (NamedExpr field : fields) {
      MemberExpr value = field.value();
      if (value != null && value.traits().readsNeighbours()) {
        for (NamedExpr other : fields) {
          if (other.name() != null && value.traits().names().contains(other.name().name())) {
            return true;
          }
        }
      }
    }
    return false;
  }

  @Override
  public Origin origin() {
    return Origin.NEW;
  }

  @Override
  public List<MemberExpr> expressions() {
    return NamedExpr.values(fields);
  }

  @Override
  public String toString() {
    return (derives ? "derive" : "new")
        + (dropsNulls ? "@i(" : "(")
        + NamedExpr.listed(fields)
        + ")"
        + (copied == null ? "" : ", copying " + new TreeSet<>(copied));
  }
}
