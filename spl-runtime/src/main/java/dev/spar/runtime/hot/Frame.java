package dev.spar.runtime.hot;

import dev.spar.core.expr.Assignable;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Name;
import dev.spar.core.job.Job;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a compiled loop works on: registers, the first of which stand in for cells and variables.
 */
public final class Frame {
  public final Register[] registers;

  /** Which of the loop's locations is being evaluated, for errors. */
  public int at;

  private final Expr[] places;
  private final Context context;
  private final Job job;
  private final IntUnaryOperator interpreter;
  private final long[] roundNumbers;
  private final int loop;

  Frame(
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

  public boolean next(Rounds rounds, Register cell) {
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
    Object value = ((Expr) expr).eval(context);
    if (mayWrite) {
      load();
    }
    into.load(value);
  }

  /** Assigns to something that has no register, such as a member or a field. */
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

  void load() {
    for (int i = 0; i < places.length; i++) {
      registers[i].load(read(places[i]));
    }
  }

  private @Nullable Object read(Expr place) {
    return place instanceof Name name ? name.variable().find(context.scope()) : place.eval(context);
  }

  void store() {
    for (int i = 0; i < places.length; i++) {
      if (registers[i].dirty) {
        registers[i].dirty = false;
        ((Assignable) places[i]).assign(context, registers[i].boxed());
      }
    }
  }
}
