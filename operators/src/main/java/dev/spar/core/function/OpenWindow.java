package dev.spar.core.function;

import dev.spar.core.aggregate.RunningAggregate;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.CellRef;
import dev.spar.core.expr.Choice;
import dev.spar.core.expr.Coalesce;
import dev.spar.core.expr.Comparison;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Current;
import dev.spar.core.expr.Dot;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Field;
import dev.spar.core.expr.Logic;
import dev.spar.core.expr.Name;
import dev.spar.core.expr.Neighbour;
import dev.spar.core.expr.Neighbour.Window;
import dev.spar.core.expr.Operation;
import dev.spar.core.expr.Prefix;
import dev.spar.core.expr.RunningState;
import dev.spar.core.expr.Variable;
import dev.spar.core.group.Length;
import dev.spar.core.group.Total;
import dev.spar.core.job.Settings.Planning;
import dev.spar.core.loop.LoopSite;
import dev.spar.core.step.Select;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate of all the members up to or from some place, as in {@code F[:0].sum()}. One pass
 * gives its value for every member, and those totals serve for as long as nothing that they were
 * made from has changed.
 */
public final class OpenWindow {
  /** What {@link #lookUp} gives where the window must be made after all. */
  static final Object UNKNOWN = new Object();

  /** A loop that keeps changing what it aggregates gains nothing from totals. */
  private static final int MOST_PASSES = 3;

  /** Each store is looked at for each member. */
  private static final int MOST_STORES = 64;

  private static final int MUTABLE =
      Type.BLOB.bit() | Type.SEQUENCE.bit() | Type.RECORD.bit() | Type.OTHER.bit();

  /** A field as it was. The column is shared, so any write replaces it. */
  private record Watch(Store store, Field field, Column column) {
    boolean holds() {
      int at = field.in(store.shape());
      return at >= 0 && store.column(at) == column;
    }
  }

  /**
   * @param results by the length of the window, less one
   */
  private record Totals(
      Column members, List<Watch> fields, List<@Nullable Object> outside, Column results) {}

  private final Neighbour window;
  private final RunningAggregate aggregate;
  private final LoopSite argument;

  /** The names and cells in the argument. */
  private final List<Expr> names = new ArrayList<>();

  /** The fields that it reads through {@code ~}. */
  private final List<Field> fields = new ArrayList<>();

  private boolean readsMember;

  private OpenWindow(Neighbour window, RunningAggregate aggregate, Expr argument) {
    this.window = window;
    this.aggregate = aggregate;
    this.argument = new LoopSite(argument);
  }

  /** For {@code sum(F[:0])} and its kin; else null. */
  static @Nullable OpenWindow ofCall(Invocation form) {
    if (form.operands().size() != 1 || !(form.operands().get(0) instanceof Neighbour window)) {
      return null;
    }
    Aggregates declared = form.method().getAnnotation(Aggregates.class);
    return declared == null
        ? null
        : of(
            window,
            RunningAggregate.valueOf(declared.value().name()),
            Current.member(window.location()),
            List.of());
  }

  /** For {@code F[:0].sum(x)}, {@code F[:0].select(c).sum(x)} and their kin; else null. */
  static @Nullable OpenWindow ofMemberCall(MemberCall call, Context context) {
    List<Expr> conditions = new ArrayList<>();
    Expr members = call.receiver();
    while (members instanceof MemberCall earlier
        && stepOf(earlier, context) instanceof Select select) {
      conditions.add(0, select.condition().expr());
      members = earlier.receiver();
    }
    if (!(members instanceof Neighbour window)) {
      return null;
    }
    Object step = stepOf(call, context);
    if (step instanceof Length) {
      return of(window, RunningAggregate.COUNT, new Constant(window.location(), true), conditions);
    }
    return step instanceof Total total && total.expressions().size() == 1
        ? of(
            window,
            RunningAggregate.like(total.aggregate()),
            total.expressions().get(0).expr(),
            conditions)
        : null;
  }

  private static @Nullable Object stepOf(MemberCall call, Context context) {
    Invocation form = call.formOnSequence();
    return form != null && form.makesStep() && form.operands().isEmpty()
        ? form.invoke(null, context)
        : null;
  }

  private static @Nullable OpenWindow of(
      Neighbour window, @Nullable RunningAggregate aggregate, Expr value, List<Expr> conditions) {
    Expr argument = value;
    for (int i = conditions.size() - 1; i >= 0; i--) { // Each aggregate passes over nulls.
      List<Choice.Branch> chosen = List.of(new Choice.Branch(conditions.get(i), argument));
      argument = new Choice(value.location(), null, chosen, new Constant(value.location(), null));
    }
    if (aggregate == null
        || !window.isWindow()
        || (window.first() != null && window.last() != null)
        || window.traits().isSequential()
        || !argument.traits().isPure()
        || argument.traits().isPositional()) {
      return null;
    }
    OpenWindow open = new OpenWindow(window, aggregate, argument);
    // Counting members looks at nothing in them that could change.
    boolean known = (aggregate == RunningAggregate.COUNT && isMember(value)) || open.collect(value);
    return known && conditions.stream().allMatch(open::collect) ? open : null;
  }

  private static boolean isMember(Expr expr) {
    return expr instanceof Current && expr.isPartOfMember();
  }

  /** Notes what an expression reads; false if that cannot be told. */
  private boolean collect(Expr expr) {
    if (expr instanceof Name || expr instanceof CellRef) {
      return names.add(expr);
    } else if (expr instanceof Dot dot) {
      return isMember(dot.receiver()) && fields.add(dot.field());
    } else if (expr instanceof Current current) {
      Field field = current.field();
      readsMember |= field == null;
      return field == null || fields.add(field);
    }
    boolean plain =
        expr instanceof Constant
            || expr instanceof Operation
            || expr instanceof Comparison
            || expr instanceof Prefix
            || expr instanceof Logic
            || expr instanceof Choice
            || expr instanceof Coalesce
            || expr instanceof FunctionCall
            || (expr instanceof Hideable call && call.isBuiltIn() && names.add(call));
    return plain
        && expr.loopOperands().isEmpty()
        && expr.operands().stream().allMatch(this::collect);
  }

  /**
   * Whether totals can be expected. In a window of one field, any other field is the current
   * member's, and so varies.
   */
  public boolean isPromising(Context context) {
    return isMember(window.target())
        || names.stream()
            .noneMatch(name -> name instanceof Name && outside(name, context) == Variable.ABSENT);
  }

  /** Its value for the current member, or {@link #UNKNOWN}. */
  @Nullable Object lookUp(Context context) {
    Window covered =
        context.job().settings().planning() == Planning.NEVER ? null : covered(context);
    int length = covered == null ? 0 : covered.to() - covered.from();
    Totals totals =
        covered == null || length < Thresholds.OPEN_WINDOW_ROWS ? null : totals(covered, context);
    return totals == null || length > totals.results.size()
        ? UNKNOWN
        : totals.results.get(length - 1);
  }

  /** The values of its call for a range of a loop. */
  public Column values(Expr call, Context loop, int from, int to) {
    Window first = covered(loop.moveTo(from));
    Window last = covered(loop.moveTo(to - 1));
    Expr end = window.first() == null ? window.last() : window.first();
    Totals totals =
        first == null || last == null || !(end instanceof Constant) ? null : totals(last, loop);
    if (first != null && last != null && totals != null) {
      int start = first.to() - first.from() - 1;
      int stop = last.to() - last.from() - 1;
      // Each window must be one longer or shorter than the last, which it is not at the edges.
      if (Math.abs(stop - start) == to - from - 1
          && Math.min(start, stop) >= 0
          && Math.max(start, stop) < totals.results.size()) {
        int[] places = new int[to - from];
        int step = Integer.signum(stop - start);
        Arrays.setAll(places, i -> start + step * i);
        return totals.results.gather(places);
      }
    }
    ColumnBuilder values = new ColumnBuilder(to - from);
    for (int i = from; i < to; i++) {
      values.add(call.eval(loop.moveTo(i)));
      loop.job().checkCancelled();
    }
    return values.build();
  }

  private @Nullable Window covered(Context context) {
    try {
      return window.window(context);
    } catch (SplException raisedWhenTheWindowIsMade) {
      return null;
    }
  }

  /** The loop remembers them, and the scope does for the loop's other batches and threads. */
  private @Nullable Totals totals(Window covered, Context context) {
    RunningState state = context.stateOf(window);
    if (state.get(RunningState.VALUE) instanceof Totals known && hold(known, covered, context)) {
      return known;
    } else if (state.count() >= MOST_PASSES) {
      return null;
    }
    state.setCount(state.count() + 1);
    Totals totals =
        context.scope().kept(window) instanceof Totals known && hold(known, covered, context)
            ? known
            : pass(covered, context);
    if (totals != null) {
      context.scope().keep(window, totals);
    }
    state.set(RunningState.VALUE, totals);
    return totals;
  }

  private boolean hold(Totals totals, Window covered, Context context) {
    boolean same = totals.members == covered.members().column();
    for (int i = 0; same && i < totals.fields.size(); i++) {
      same = totals.fields.get(i).holds();
    }
    for (int i = 0; same && i < names.size(); i++) {
      same = Objects.equals(totals.outside.get(i), outside(names.get(i), context));
    }
    return same;
  }

  /** The value of a cell or variable, or {@link Variable#ABSENT}. */
  private static @Nullable Object outside(Expr name, Context context) {
    if (name instanceof CellRef) {
      return name.eval(context);
    }
    return (name instanceof Hideable call ? call.variable() : ((Name) name).variable())
        .find(context.scope());
  }

  /** Null if the argument reads something whose changes could not be seen, or fails. */
  private @Nullable Totals pass(Window covered, Context context) {
    List<Field> read = new ArrayList<>(fields);
    List<@Nullable Object> outside = new ArrayList<>();
    for (Expr name : names) {
      Object value = outside(name, context);
      outside.add(value);
      if (value != Variable.ABSENT && !Type.of(value).isScalar()) {
        return null;
      } else if (value == Variable.ABSENT && name instanceof Name field) {
        read.add(field.field());
      }
    }
    Column members = covered.members().column().share();
    Field windowed = covered.field();
    boolean changeable =
        windowed == null ? readsMember && (members.types() & MUTABLE) != 0 : !read.isEmpty();
    List<Watch> watches =
        changeable ? null : watch(members, windowed == null ? read : List.of(windowed));
    if (watches == null) {
      return null;
    }
    try {
      Seq items = new Window(new Seq(members), 0, members.size(), windowed).values();
      Column values = argument.in(context).values(items);
      return new Totals(members, watches, outside, aggregate.over(values, window.first() != null));
    } catch (SplException raisedIfAWindowReachesIt) {
      context.job().checkCancelled();
      return null;
    }
  }

  private static @Nullable List<Watch> watch(Column members, List<Field> read) {
    List<Watch> watches = new ArrayList<>();
    Set<Store> stores = read.isEmpty() ? Set.of() : storesOf(members);
    if (stores == null) {
      return null;
    }
    for (Store store : stores) {
      for (Field field : read) {
        int at = field.in(store.shape());
        if (at < 0 || (store.column(at).types() & MUTABLE) != 0) {
          return null;
        }
        watches.add(new Watch(store, field, store.column(at).share()));
      }
    }
    return watches;
  }

  /** Null unless the members are all records, of few stores. */
  private static @Nullable Set<Store> storesOf(Column members) {
    Store only = members.store();
    if (only != null) {
      return Set.of(only);
    }
    Set<Store> stores = new HashSet<>();
    for (int i = 0; i < members.size(); i++) {
      if (!(members.get(i) instanceof Rec record) || stores.size() > MOST_STORES) {
        return null;
      }
      stores.add(record.store());
    }
    return stores;
  }
}
