package dev.spar.core.expr;

import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function that carries state from one member of its loop to the next, within runs of equal keys.
 */
public final class Iterative extends Expr {
  public enum Kind {
    ITERATE,
    CUM,
    SEQ,
    RANK,
    DENSE_RANK
  }

  private final Kind kind;
  private final Expr value;
  private final Expr start;
  private final List<Expr> keys;

  public Iterative(
      Location location, Kind kind, @Nullable Expr value, @Nullable Expr start, List<Expr> keys) {
    super(location);
    this.kind = kind;
    this.value = value == null ? new Constant(location, null) : value;
    this.start = start == null ? new Constant(location, null) : start;
    this.keys = List.copyOf(keys);
  }

  public Kind kind() {
    return kind;
  }

  public Expr value() {
    return value;
  }

  public Expr start() {
    return start;
  }

  public List<Expr> keys() {
    return keys;
  }

  @Override
  public @Nullable Object eval(Context context) {
    if (!context.isLoop()) {
      throw SplException.badArgument(this + " belongs inside a loop function").at(location());
    }
    RunningState state = context.stateOf(this);
    for (int i = 0; i < keys.size(); i++) {
      state.seeKey(i, keys.get(i).eval(context));
    }
    try {
      return switch (kind) {
        case ITERATE -> iterate(state, context);
        case CUM -> state.accumulate(value.eval(context));
        case SEQ -> state.number();
        case RANK, DENSE_RANK -> state.rank(value.eval(context), kind == Kind.DENSE_RANK);
      };
    } catch (SplException e) {
      throw located(e);
    }
  }

  private @Nullable Object iterate(RunningState state, Context context) {
    Object enclosing = context.running();
    boolean enclosed = context.isIterating();
    context.setRunning(state.count() == 0 ? start.eval(context) : state.get(RunningState.VALUE));
    Object next = value.eval(context);
    if (enclosed) {
      context.setRunning(enclosing);
    }
    return state.advance(next);
  }

  @Override
  public List<Expr> operands() {
    List<Expr> operands = new ArrayList<>(keys);
    operands.add(start);
    operands.add(value);
    return operands;
  }

  @Override
  protected Traits ownTraits() {
    return Traits.of(Traits.Flag.STATE);
  }
}
