package dev.spar.core.loop;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.expr.Assignment;
import dev.spar.core.expr.CellRef;
import dev.spar.core.expr.Comma;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Dot;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Name;
import dev.spar.core.expr.Traits;
import dev.spar.core.expr.Variable;
import dev.spar.core.job.Settings;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Does {@code run(F=x,...)} a column at a time. That cannot be told from doing it member by member
 * when no record occurs twice and each x reads, of these records, only the member's own fields. The
 * values are computed on a scratch copy, so after a failure nothing has been written.
 */
public final class FieldWrites {

  private final MemberExpr action;
  private final Context caller;
  private final CodedColumn rows;
  private final Store store;

  private FieldWrites(MemberExpr action, CodedColumn rows, Store store) {
    this.action = action;
    this.caller = action.caller();
    this.rows = rows;
    this.store = store;
  }

  /** Returns false, having changed nothing, if the row evaluator must do it. */
  public static boolean tryApply(MemberExpr action, Batch batch) {
    Settings.Planning planning = action.caller().job().settings().planning();
    boolean pays =
        planning == Settings.Planning.ALWAYS
            || (planning == Settings.Planning.AUTO && batch.size() >= Thresholds.COLUMN_WRITE_ROWS);
    Store store = batch.members().column().store();
    if (!pays || store == null || batch.size() == 0) {
      return false;
    }
    FieldWrites writes = new FieldWrites(action, (CodedColumn) batch.column(), store);
    return action.traits().isPositional() ? writes.applyInOrder(batch) : writes.apply();
  }

  /** For one write that may read neighbours, and among them the value just written. */
  private boolean applyInOrder(Batch batch) {
    if (!(action.expr() instanceof Assignment write && isFieldWrite(write))
        || batch.size() != batch.members().size()
        || action.traits().has(Traits.Flag.STATE)
        || action.traits().has(Traits.Flag.OUTER_LOOP)
        || rows.mayHold(Type.NULL)
        || !areDistinct()) {
      return false;
    }
    String field = write.target().defaultName();
    MemberExpr value = action.with(write.value());
    Column values = value.compiledValues(value.enter(batch), batch.from(), batch.to(), field);
    if (values != null) {
      store.setAll(rows, store.shape().indexOf(field), values);
    }
    return values != null;
  }

  private boolean apply() {
    List<Assignment> writes = new ArrayList<>();
    for (Expr part :
        action.expr() instanceof Comma several ? several.operands() : List.of(action.expr())) {
      if (!(part instanceof Assignment write && isFieldWrite(write))) {
        return false;
      }
      writes.add(write);
    }
    if (rows.mayHold(Type.NULL) || !areDistinct()) {
      return false;
    }
    List<String> mentioned =
        store.shape().names().stream().filter(action.traits().names()::contains).toList();
    Shape shape = Shape.of(mentioned);
    Column[] columns = Columns.fields(rows, shape);
    Seq scratch = Seq.table(shape, columns, rows.size());
    try {
      for (Assignment write : writes) {
        columns[shape.indexOf(write.target().defaultName())] =
            action.with(write.value()).values(scratch);
      }
    } catch (SplException e) {
      return false;
    }
    for (String field :
        writes.stream().map(write -> write.target().defaultName()).distinct().toList()) {
      store.setAll(rows, store.shape().indexOf(field), columns[shape.indexOf(field)]);
    }
    return true;
  }

  private boolean isFieldWrite(Assignment write) {
    Traits traits = write.value().traits();
    return write.target() instanceof Name name
        && !name.variable().exists(caller.scope())
        && name.field().in(store.shape()) >= 0
        && traits.isPure()
        && !traits.has(Traits.Flag.MEMBER)
        && cannotReachRows(write.value());
  }

  /** Whether every value that it starts from is a scalar, or a scalar field of some other table. */
  private boolean cannotReachRows(Expr expr) {
    if (expr instanceof Dot dot) {
      Store other = dot.receiver() instanceof Name name ? ownField(name).store() : null;
      int field = other == null || other == store ? -1 : dot.field().in(other.shape());
      return other != null && field >= 0 && holdsScalars(other.column(field));
    } else if (expr instanceof Name name) {
      return holdsScalars(ownField(name));
    } else if (expr instanceof CellRef) {
      return Type.of(expr.eval(caller)).isScalar();
    }
    return expr.loopOperands().isEmpty()
        && expr.operands().stream().allMatch(this::cannotReachRows);
  }

  /**
   * The column or the one value that a name stands for; for a field of an outer loop, no scalar.
   */
  private Column ownField(Name name) {
    Object variable = name.variable().find(caller.scope());
    int field = name.field().in(store.shape());
    return variable == Variable.ABSENT && field >= 0 ? store.column(field) : Column.of(variable);
  }

  private static boolean holdsScalars(Column values) {
    return values.types() < Type.BLOB.bit();
  }

  private boolean areDistinct() {
    int ascending = rows.explicitCodes() == null ? rows.size() : 1;
    while (ascending < rows.size() && rows.code(ascending - 1) < rows.code(ascending)) {
      ascending++;
    }
    if (ascending == rows.size()) {
      return true;
    }
    if (rows.size() < store.size() / Long.SIZE) {
      return Arrays.stream(rows.codes(), 0, rows.size()).distinct().count() == rows.size();
    }
    BitSet seen = new BitSet(store.size());
    for (int i = 0; i < rows.size(); i++) {
      seen.set(rows.code(i));
    }
    return seen.cardinality() == rows.size();
  }
}
