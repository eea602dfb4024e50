package dev.spar.core.loop;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.error.Location;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.expr.CompiledLoops;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Current;
import dev.spar.core.expr.Dot;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Field;
import dev.spar.core.expr.Iterative;
import dev.spar.core.expr.Name;
import dev.spar.core.expr.RunningState;
import dev.spar.core.expr.Scope;
import dev.spar.core.expr.SequenceOf;
import dev.spar.core.expr.Traits;
import dev.spar.core.job.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A loop expression as the argument of one call, with the caller's context behind it. It is
 * evaluated for a batch at a time, by columns where that is possible and pays. Several threads may
 * do so at once unless it {@linkplain Traits#isSequential is sequential}; {@link Loops} sees to
 * that, and gives each batch the neighbours that the expression reads.
 */
public final class MemberExpr {
  private final LoopSite site;
  private final Expr expr;
  private final Context caller;
  private boolean makesRecords;
  private transient @Nullable Object subject;
  private transient @Nullable Object owner;
  private transient @Nullable Map<Expr, RunningState> states;

  MemberExpr(LoopSite site, Context caller) {
    this.site = site;
    this.expr = site.expr();
    this.caller = caller;
  }

  /** {@code ~}. */
  public static MemberExpr member(Context caller) {
    return new LoopSite(Current.member(Location.NOWHERE)).in(caller);
  }

  /** A field of the current member, whatever variables there are. */
  public static MemberExpr field(String name, Context caller) {
    Location text = Location.of(name);
    return new LoopSite(Current.field(text, Field.named(name))).in(caller);
  }

  public Expr expr() {
    return expr;
  }

  public Context caller() {
    return caller;
  }

  public Traits traits() {
    return expr.traits();
  }

  /** What a search left at its place in the script. That must check that it still applies. */
  public @Nullable Object analysis() {
    return site.analysis;
  }

  public void keepAnalysis(Object analysis) {
    site.analysis = analysis;
  }

  /** Another expression with the same caller. */
  public MemberExpr with(Expr other) {
    return other == expr ? this : alike(site.part(other).in(caller));
  }

  /** Likewise for one that is built from this: calls with an equal key share it and its code. */
  public MemberExpr derived(Object key, Supplier<Expr> builder) {
    MemberExpr other = alike(site.derived(key, builder).in(caller));
    other.subject = subject;
    return other;
  }

  /** The same expression in another scope. Its caller must be in no loop. */
  public MemberExpr in(Scope scope) {
    MemberExpr other = alike(site.in(new Context(scope)));
    other.subject = subject;
    return other;
  }

  /** The same expression for a cursor, which is read when the caller's loops have moved on. */
  public MemberExpr frozen() {
    return alike(site.in(caller.frozen()));
  }

  /**
   * For a key of several values, written {@code [x,y]}, an expression for each, which spares making
   * a sequence for every member. For anything else, just this one.
   */
  public List<MemberExpr> keyParts() {
    if (!(expr instanceof SequenceOf) || expr.operands().size() < 2 || traits().isSequential()) {
      return List.of(this);
    }
    List<MemberExpr> parts = new ArrayList<>();
    for (Expr operand : expr.operands()) {
      MemberExpr part = with(operand);
      part.subject = subject;
      part.owner = owner;
      parts.add(part);
    }
    return parts;
  }

  private MemberExpr alike(MemberExpr other) {
    other.makesRecords = makesRecords;
    return other;
  }

  /** Says that it belongs to a call whose new records are a level for {@code get}. */
  public void makeRecords() {
    makesRecords = true;
  }

  /** Why it, or parts of it, have run a row at a time; nothing if it all ran on columns. */
  public List<String> slowParts() {
    return site.kernels(caller).slowParts();
  }

  /** Whether it is plain {@code ~}. */
  public boolean isMember() {
    return expr instanceof Current && expr.isPartOfMember();
  }

  /**
   * The field that it merely reads from records of this structure, or -1 if it does anything else.
   */
  public int fieldIn(Shape shape) {
    Field field = plainField(expr);
    return field == null ? -1 : field.in(shape);
  }

  private @Nullable Field plainField(Expr node) {
    if (node instanceof Name name) {
      return name.variable().exists(caller.scope()) ? null : name.field();
    }
    if (node instanceof Current current) {
      return current.receiver() == null && current.level() == null ? current.field() : null;
    }
    return node instanceof Dot dot
            && dot.receiver() instanceof Current member
            && member.isPartOfMember()
        ? dot.field()
        : null;
  }

  /** Lets the script name the loop by a cursor, as in {@code cs.F}. */
  public void loopsOver(Object cursor) {
    subject = cursor;
  }

  /** Begins a pass over a stream, forgetting any earlier one. Opening a plan does this. */
  public void start(Execution run) {
    owner = traits().isPure() ? run : null;
    states = null;
  }

  /** A loop over the members, for {@link #valueAt} and {@link #holdsAt}. */
  public Context enter(Seq members) {
    return enter(Batch.whole(members));
  }

  public Context enter(Batch batch) {
    return enterFrom(caller, batch);
  }

  /** Likewise, inside another loop of the same call. */
  public Context enterFrom(Context outer, Batch batch) {
    Context loop =
        outer
            .enter(batch.members())
            .continuing(batch.before(), subject, states())
            .makingRecords(makesRecords);
    return owner != null || !traits().isPure() ? loop.ownedBy(owner) : loop;
  }

  /**
   * A loop over one member's items. Its {@code cum}, {@code seq} and ranks go on from the last such
   * loop, while {@code iterate} starts afresh, as in esProc.
   */
  public Context enterItems(Context outer, Seq items) {
    if (states != null) {
      states
          .keySet()
          .removeIf(
              call ->
                  call instanceof Iterative running && running.kind() == Iterative.Kind.ITERATE);
    }
    return outer.enter(items).continuing(0, null, states());
  }

  private @Nullable Map<Expr, RunningState> states() {
    if (states == null && traits().has(Traits.Flag.STATE)) {
      states = new HashMap<>(4);
    }
    return states;
  }

  /** Its value for one member, counted from 0. */
  public @Nullable Object valueAt(Context loop, int index) {
    return expr.eval(loop.moveTo(index));
  }

  public boolean holdsAt(Context loop, int index) {
    return expr.test(loop.moveTo(index));
  }

  /** Its values for all of a sequence, on every core if it is pure. */
  public Column values(Seq members) {
    return Loops.values(members, this);
  }

  /** Its values for the members in the batch's range. The caller may keep the column. */
  public Column values(Batch batch) {
    Column direct = batch.size() == 0 ? Column.empty() : read(expr, batch);
    return direct != null ? direct : values(enter(batch), batch.from(), batch.to());
  }

  /** Its values for a range of a loop that another expression began. */
  public Column valuesIn(Context loop, int from, int to) {
    Column direct = read(expr, Batch.whole(loop.members()).range(from, to));
    return direct != null ? direct : values(loop, from, to);
  }

  /** Its values for a range of a loop that {@link #enter} began. */
  public Column values(Context loop, int from, int to) {
    Column computed = compiledValues(loop, from, to, null);
    return computed != null ? computed : valuesByRow(loop, from, to);
  }

  /** Apart, so that its loop does not make the JIT compile the whole way to a kernel. */
  private Column valuesByRow(Context loop, int from, int to) {
    ColumnBuilder values = new ColumnBuilder(to - from);
    for (int i = from; i < to; i++) {
      values.add(valueAt(loop, i));
      checkCancelled(i);
    }
    return values.build();
  }

  /**
   * Likewise if a kernel computes them; else null, and nothing has changed.
   *
   * @param recurring the field that they are for, if {@code F[-1]} is to mean the previous value
   */
  public @Nullable Column compiledValues(
      Context loop, int from, int to, @Nullable String recurring) {
    return (Column)
        site.kernels(caller).run(CompiledLoops.Request.values(loop, from, to, recurring));
  }

  /**
   * Its values for the items of lists that run parallel to the batch, each list a loop inside it.
   *
   * @param sequences what each list was made from, by which {@code A.F} names its loop
   */
  public Column valuesWithin(Batch batch, Column sequences, Lists lists) {
    return valuesWithin(enter(batch), batch.from(), sequences, lists);
  }

  /** Likewise for lists that run parallel to a loop, from one of its members on. */
  public Column valuesWithin(Context outer, int from, Column sequences, Lists lists) {
    Column direct = read(expr, Batch.whole(new Seq(lists.items())));
    if (direct != null) {
      return direct;
    }
    if (site.kernels(caller).run(CompiledLoops.Request.within(outer, from, lists))
        instanceof Column computed) {
      return computed;
    }
    ColumnBuilder values = new ColumnBuilder(lists.items().size());
    for (int list = 0; list < lists.size(); list++) {
      int start = lists.offsets()[list];
      int end = lists.offsets()[list + 1];
      Seq items =
          sequences.get(list) instanceof Seq own && own.size() == end - start
              ? own
              : new Seq(lists.items().slice(start, end));
      Context loop = outer.moveTo(from + list).enter(items);
      for (int i = 0; i < items.size(); i++) {
        values.add(valueAt(loop, i));
        checkCancelled(start + i);
      }
    }
    return values.build();
  }

  /** The indexes, in the batch's sequence, of the members in its range for which it is true. */
  public int[] matches(Batch batch) {
    return matches(batch, Integer.MAX_VALUE);
  }

  /** Likewise, but it evaluates nothing once it has {@code limit} of them. */
  public int[] matches(Batch batch, int limit) {
    return matches(enter(batch), batch.from(), batch.to(), limit);
  }

  /** Likewise for a range of a loop that {@link #enter} began. */
  public int[] matches(Context loop, int from, int to, int limit) {
    if (limit > 0
        && site.kernels(caller).run(CompiledLoops.Request.matches(loop, from, to, limit))
            instanceof int[] computed) {
      return computed;
    }
    return matchesByRow(loop, from, to, limit);
  }

  private int[] matchesByRow(Context loop, int from, int to, int limit) {
    Ints found = new Ints();
    for (int i = from; i < to && found.size() < limit; i++) {
      if (holdsAt(loop, i)) {
        found.add(i);
      }
      checkCancelled(i);
    }
    return found.toArray();
  }

  /**
   * The values of a constant, a member or a path of fields, which need no evaluating; else null.
   */
  private @Nullable Column read(Expr node, Batch batch) {
    if (node instanceof Current && node.isPartOfMember()) {
      return batch.column();
    }
    if (caller.job().settings().planning() == Settings.Planning.NEVER) {
      return null;
    }
    if (node instanceof Constant constant) {
      return Column.repeat(constant.value(), batch.size());
    }
    Field field = plainField(node);
    if (field != null) {
      return fieldOf(batch.members().column(), field, batch.from(), batch.to());
    }
    Column records = node instanceof Dot dot ? read(dot.receiver(), batch) : null;
    return records == null ? null : fieldOf(records, ((Dot) node).field(), 0, records.size());
  }

  private static @Nullable Column fieldOf(Column records, Field field, int from, int to) {
    Store store = records.store();
    int at = store == null ? -1 : field.in(store.shape());
    return store == null || at < 0 ? null : store.field((CodedColumn) records, at, from, to);
  }

  private void checkCancelled(int index) {
    if ((index & 15) == 15) {
      caller.job().checkCancelled();
    }
  }

  /** Its text. */
  @Override
  public String toString() {
    return isMember() ? "~" : expr.toString();
  }
}
