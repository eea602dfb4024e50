package dev.spar.runtime.hot;

import dev.spar.core.data.Seq;
import dev.spar.core.expr.Assignable;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Dot;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Name;
import dev.spar.core.function.Chainable;
import dev.spar.core.function.MemberCall;
import dev.spar.core.job.Job;
import dev.spar.core.kernel.Primitives;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a compiled loop works on: registers, the first of which stand in for cells and variables.
 */
public final class RegisterFrame {
  public final Register[] registers;

  /** Which of the loop's locations is being evaluated, for errors. */
  public int at;

  /** Whether a member or field that was read since this was cleared is a sequence. */
  public boolean sawSequence;

  public final Context context;
  private final Expr[] places;
  private final Job job;
  private final IntUnaryOperator interpreter;
  private final long[] roundNumbers;
  private final int loop;

  RegisterFrame(
      Register[] registers,
      Expr[] places,
      Context context,
      IntUnaryOperator interpreter,
      long[] roundNumbers,
      int loop) {
    this.registers = registers;
    this.places = places;
    this.context = context;
    this.job = context.job();
    this.interpreter = interpreter;
    this.roundNumbers = roundNumbers;
    this.loop = loop;
  }

  public void beginRound() {
    if ((++roundNumbers[loop] & 63) == 0) {
      job.checkCancelled();
    }
  }

  public boolean next(LoopRounds rounds, Register cell) {
    if (!rounds.runsScript()) {
      return rounds.next(cell);
    }
    store();
    boolean more = rounds.next(cell);
    load();
    return more;
  }

  /** Evaluates an expression with the row evaluator. */
  public void eval(Register into, Object expr, boolean mayWrite) {
    store();
    Object value = ((Expr) expr).evalRope(context);
    if (mayWrite) {
      load();
    }
    into.load(value);
  }

  /** Makes a member call on a receiver for which it was not compiled. */
  public void call(Register into, Object memberCall, Register receiver) {
    MemberCall call = (MemberCall) memberCall;
    store();
    Object target = Chainable.finish(receiver.boxed(), context, call.call());
    Object value =
        target == null
            ? null
            : Chainable.finish(call.callOn(target, context, false), context, call.call());
    load();
    sawSequence = true;
    into.load(value);
  }

  /** {@code x.F}. */
  public void field(Register into, Register holder, Object expr) {
    Dot dot = (Dot) expr;
    if (!into.loadField(holder, dot.field())) {
      into.load(dot.readFrom(holder.boxed(), context));
    }
    note(into);
  }

  /** {@code x.F=value}. */
  public void setField(Register holder, Object expr, Register value) {
    Dot dot = (Dot) expr;
    if (!holder.trySetField(dot.field(), value)) {
      dot.assignIn(holder.boxed(), context, value.boxed());
    }
  }

  /** Reads a variable that has no register, and so depends on none. */
  public void shared(Register into, Object name) {
    into.load(((Name) name).evalRope(context));
    note(into);
  }

  public void note(Register read) {
    if (read.holdsSequence()) {
      sawSequence = true;
    }
  }

  /** What a function returned, as the value of its call. */
  public @Nullable Object result(@Nullable Object returned) {
    return returned instanceof Seq members ? members.live() : Primitives.value(returned, context);
  }

  /** The value, or a snapshot of it if it is a sequence that other threads may change. */
  public static @Nullable Object still(@Nullable Object value) {
    return value instanceof Seq members ? members.snapshot() : value;
  }

  /** Assigns to something that has no register, such as a shared variable. */
  public void assign(Object target, Register value) {
    store();
    ((Assignable) target).assign(context, value.boxed());
    load();
  }

  /** Runs a cell with the interpreter, and gives its signal if it has one. */
  public int interpret(int cell) {
    store();
    int outcome = interpreter.applyAsInt(cell);
    load();
    return outcome;
  }

  public void load() {
    for (int i = 0; i < places.length; i++) {
      registers[i].load(read(places[i]));
    }
  }

  private @Nullable Object read(Expr place) {
    return place instanceof Name name
        ? name.variable().findRope(context.scope())
        : place.evalRope(context);
  }

  public void store() {
    for (int i = 0; i < places.length; i++) {
      if (registers[i].dirty) {
        registers[i].dirty = false;
        ((Assignable) places[i]).assign(context, registers[i].boxedRope());
      }
    }
  }
}
