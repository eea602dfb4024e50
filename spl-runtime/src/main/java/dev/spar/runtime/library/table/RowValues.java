package dev.spar.runtime.library.table;

import dev.spar.core.arithmetic.Multisets;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.expr.CellRef;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Dot;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Name;
import dev.spar.core.expr.Operation;
import dev.spar.core.expr.Traits;
import dev.spar.core.expr.Variable;
import dev.spar.core.loop.FieldName;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.table.TableInserts;
import dev.spar.core.value.Values;
import dev.spar.runtime.library.loop.LoopFunctions.Value;
import dev.spar.runtime.library.sequence.RangeFunctions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The list {@code x:F, ...} of {@code insert} and {@code modify}: which field gets which value. */
final class RowValues {
  private RowValues() {}

  /** The field for a value: the named one, or else the one after the previous value's. */
  static int field(Shape shape, @Nullable FieldName name, int previous) {
    if (name != null) {
      return name.requireIn(shape);
    }
    if (previous + 1 >= shape.size()) {
      throw SplException.badArgument("there are more values than fields")
          .hint("The fields are " + String.join(", ", shape.names()) + ".");
    }
    return previous + 1;
  }

  /**
   * Values are evaluated with the new record current and already in the table. Few could tell, and
   * the others may be computed first, so that each field is written just once.
   *
   * @param source the sequence that the value loops over, if any
   */
  static boolean mayNoticeRecord(Expr value, Shape shape, @Nullable Seq source, Context context) {
    if (value instanceof CellRef || value instanceof Constant) {
      return false;
    }
    Traits traits = value.traits();
    if (!traits.isPure() || traits.has(Traits.Flag.OUTER_LOOP)) {
      return true;
    }
    boolean readsLoop = traits.isPositional() || traits.has(Traits.Flag.MEMBER);
    return (source == null && readsLoop) || mayReach(value, shape, source, context);
  }

  /** Whether it reads a field of the new record, or any value that might lead to the table. */
  private static boolean mayReach(Expr node, Shape shape, @Nullable Seq source, Context context) {
    if (node instanceof Constant) {
      return false;
    } else if (node instanceof CellRef) {
      return !Type.of(node.eval(context)).isScalar();
    } else if (node instanceof Name name) {
      Object variable = name.variable().find(context.scope());
      if (variable != Variable.ABSENT) {
        return !Type.of(variable).isScalar();
      }
      Store store = source == null ? null : source.column().store();
      if (store != null && name.field().in(store.shape()) >= 0) {
        return store.column(name.field().in(store.shape())).mayHold(Type.SEQUENCE);
      }
      return source != null
          || name.field().in(shape) >= 0
          || !name.isField(context)
          || !Type.of(name.eval(context)).isScalar();
    } else if (node instanceof Operation operation) {
      return mayReach(operation.left(), shape, source, context)
          || mayReach(operation.right(), shape, source, context);
    } else if (node instanceof Dot dot && dot.receiver() instanceof CellRef cell) {
      return !(cell.eval(context) instanceof Rec record
          && dot.field().in(record.shape()) >= 0
          && Type.of(dot.eval(context)).isScalar());
    }
    for (Expr operand : node.operands()) {
      if (mayReach(operand, shape, source, context)) {
        return true;
      }
    }
    return !node.loopOperands().isEmpty();
  }

  /**
   * The columns of some records as the fields of a structure; null where there is no such field.
   */
  static @Nullable Column[] copied(Seq records, Shape shape, boolean byName) {
    Shape given = records.shape();
    @Nullable Column[] columns = new Column[shape.size()];
    if (given == null && records.column().type() != Type.NULL && !records.isEmpty()) {
      throw SplException.typeMismatch("the options @r and @f need records");
    }
    if (byName) {
      return Columns.fields(records.column(), shape);
    }
    Store store = records.column().store();
    int width = store == null ? columns.length : Math.min(columns.length, store.shape().size());
    for (int field = 0; field < width; field++) {
      columns[field] = Columns.field(records.column(), field);
    }
    return columns;
  }

  /** Sets the fields of one record that another has, by name or by position. */
  static void copy(Rec from, Rec to, boolean byName) {
    @Nullable Object[] values = from.values();
    for (int field = 0; field < values.length; field++) {
      int target = byName ? to.shape().indexOf(from.shape().name(field)) : field;
      if (target >= 0 && target < to.shape().size()) {
        to.set(target, values[field]);
      }
    }
  }

  /** Evaluates the values for one record, which is current in the loop, and sets each in turn. */
  static void assign(Rec record, List<Value> values, Context loop) {
    int[] fields = new int[values.size()];
    for (int i = 0; i < fields.length; i++) {
      fields[i] = field(record.shape(), values.get(i).name(), i == 0 ? -1 : fields[i - 1]);
    }
    for (int i = 0; i < fields.length; i++) {
      Expr value = values.get(i).value();
      if (value != null) {
        record.set(fields[i], value.eval(loop));
      }
    }
  }

  static int[] fields(Shape shape, List<NamedExpr> values) {
    int[] fields = new int[values.size()];
    for (int i = 0; i < fields.length; i++) {
      fields[i] = field(shape, values.get(i).name(), i == 0 ? -1 : fields[i - 1]);
    }
    return fields;
  }

  /** Likewise for the records from an index on, in step with a loop over the source. */
  static void assignEach(
      Seq table, int index, Seq source, List<NamedExpr> values, Context context) {
    int[] fields = fields(TableInserts.shapeOf(table, "modify"), values);
    Context records = context.enter(table);
    Context[] loops = new Context[fields.length];
    for (int i = 0; i < fields.length; i++) {
      MemberExpr value = values.get(i).value();
      if (value != null) {
        loops[i] = value.enterFrom(records, Batch.whole(source));
      }
    }
    for (int row = 0, count = source.size(); row < count && index + row < table.size(); row++) {
      context.job().checkCancelled();
      Rec record = recordAt(table, index + row);
      records.moveTo(index + row);
      for (int i = 0; i < fields.length; i++) {
        MemberExpr value = values.get(i).value();
        if (value != null) {
          record.set(fields[i], value.valueAt(loops[i], row));
        }
      }
    }
  }

  static Rec recordAt(Seq records, int index) {
    Object member = records.get(index);
    if (member instanceof Rec record) {
      return record;
    }
    throw SplException.typeMismatch(
        "records are needed, but member " + (index + 1) + " is " + Values.describe(member));
  }

  /** What follows the colon in {@code k:A}: a sequence, a count, or one record. */
  static Seq source(@Nullable Object given, Context context) {
    if (given instanceof Number count) {
      return RangeFunctions.toCount(count.longValue(), context);
    }
    if (given != null && !(given instanceof Seq || given instanceof Rec)) {
      throw SplException.typeMismatch(
          "a sequence or a count must follow the colon, not " + Values.describe(given));
    }
    return Multisets.members(given);
  }

  /** The one value that a plain sequence takes. */
  static @Nullable Object only(List<Value> values, String function, Context context) {
    return requireOne(values, function).eval(context);
  }

  static Expr requireOne(List<Value> values, String function) {
    Expr value = values.size() == 1 && values.get(0).name() == null ? values.get(0).value() : null;
    if (value == null) {
      throw SplException.badArgument(function + " on a plain sequence takes a position and a value")
          .hint("Only a table takes a value for each field.");
    }
    return value;
  }
}
