package dev.spar.runtime.hot;

import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Name;
import dev.spar.core.function.Hideable;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The compiled rounds of one {@code for} statement. Many runs may use it at once. */
public final class CompiledLoop {
  /** The superclass of the generated code. */
  public abstract static class Code {
    public abstract int run(RegisterFrame f, LoopRounds rounds, @Nullable Object[] k);
  }

  private final Code code;
  private final Expr[] places;
  private final Hideable[] calls;
  private final Expr[] meanings;
  private final int registerCount;
  private final Map<Integer, @Nullable Object> literals;
  private final @Nullable Object[] constants;
  private final List<Location> locations;

  CompiledLoop(
      Code code,
      List<Expr> places,
      Map<Hideable, Expr> meanings,
      int registerCount,
      Map<Integer, @Nullable Object> literals,
      @Nullable Object[] constants,
      List<Location> locations) {
    this.code = code;
    this.places = places.toArray(new Expr[0]);
    this.calls = meanings.keySet().toArray(new Hideable[0]);
    this.meanings = meanings.values().toArray(new Expr[0]);
    this.registerCount = registerCount;
    this.literals = literals;
    this.constants = constants;
    this.locations = locations;
  }

  /**
   * Whether each name that has a register is a local variable, which no other thread can see, and
   * each {@code name(x)} means what it did.
   */
  public boolean fits(Context context) {
    for (int i = 0; i < calls.length; i++) {
      if (calls[i].meaning(context) != meanings[i]) {
        return false;
      }
    }
    for (Expr place : places) {
      if (place instanceof Name name && !name.variable().isLocal(context.scope())) {
        return false;
      }
    }
    return true;
  }

  /** A frame for {@link #run}, which one activation may use again and again. */
  public RegisterFrame frame(
      Context context, IntUnaryOperator interpreter, long[] roundNumbers, int loop) {
    Register[] registers = new Register[registerCount];
    for (int i = 0; i < registers.length; i++) {
      registers[i] = new Register();
    }
    literals.forEach((register, value) -> registers[register].load(value));
    return new RegisterFrame(registers, places, context, interpreter, roundNumbers, loop);
  }

  /** Runs rounds until there are no more, giving 0, or an interpreted cell gives a signal. */
  public int run(RegisterFrame frame, LoopRounds rounds) {
    frame.load();
    try {
      return code.run(frame, rounds, constants);
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
      throw SplException.from(e).at(locations.get(frame.at));
    } finally {
      frame.store();
    }
  }
}
