package dev.spar.core.expr;

import dev.spar.core.data.Seq;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Traits.Flag;
import dev.spar.core.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The current member of a loop, its position or one of its fields: {@code ~}, {@code #}, {@code
 * #2}, {@code A.~}, {@code A.#} and {@code get(n,F)}.
 */
public final class Current extends Expr implements Assignable, LoopValue {
  private final @Nullable Expr receiver;
  private final @Nullable Expr level;
  private final @Nullable Field field;
  private final boolean position;

  private Current(
      Location location,
      @Nullable Expr receiver,
      @Nullable Expr level,
      @Nullable Field field,
      boolean position) {
    super(location);
    this.receiver = receiver;
    this.level = level;
    this.field = field;
    this.position = position;
  }

  public static Current member(Location location) {
    return new Current(location, null, null, null, false);
  }

  public static Current position(Location location) {
    return new Current(location, null, null, null, true);
  }

  public static Current field(Location location, Field field) {
    return new Current(location, null, null, field, false);
  }

  /** The same in the innermost loop over what {@code sequence} gives. */
  public Current over(Location location, Expr sequence) {
    return new Current(location, sequence, null, field, position);
  }

  /** The same in the loop so many levels further out. */
  public Current outwards(Location location, Expr levels) {
    return new Current(location, null, levels, field, position);
  }

  public @Nullable Expr receiver() {
    return receiver;
  }

  public @Nullable Expr level() {
    return level;
  }

  public boolean isPosition() {
    return position;
  }

  @Override
  public @Nullable Field field() {
    return field;
  }

  @Override
  public boolean isPartOfMember() {
    return receiver == null && level == null && field == null && !position;
  }

  @Override
  public @Nullable Object eval(Context context) {
    Context loop = loop(context);
    if (position) {
      return loop == null
          ? (receiver != null && receiver.eval(context) == null ? null : (Object) 0)
          : Values.narrow(loop.position());
    }
    if (loop == null) {
      return firstOfReceiver(context);
    }
    if (loop.index >= loop.members.size()) {
      return null;
    }
    try {
      return field == null ? loop.members.get(loop.index) : field.require(loop.members, loop.index);
    } catch (SplException e) {
      throw located(e);
    }
  }

  /**
   * Outside any loop over it, a sequence's current member is its first, and a record is its own.
   */
  private @Nullable Object firstOfReceiver(Context context) {
    Object value = receiver == null ? null : receiver.eval(context);
    return value instanceof Seq members ? (members.isEmpty() ? null : members.get(0)) : value;
  }

  @Override
  public @Nullable Context loop(Context context) {
    if (receiver != null) {
      Object value = receiver.eval(context);
      Context named = value == null ? null : context.loopOver(value);
      context.noteReadUpTo(named, this);
      return named;
    }
    Context loop = context;
    int depth = 0;
    if (level != null) {
      if (!(level.eval(context) instanceof Number levels) || levels.intValue() < 0) {
        throw SplException.badArgument("get needs a number of levels, from 0").at(location());
      }
      for (; depth < levels.intValue() && loop.outer != null; loop = loop.outer) {
        loop.noteRead(this, depth);
        depth = Math.min(levels.intValue(), depth + (loop.makesRecords ? 2 : 1));
      }
    }
    loop.noteRead(this, depth);
    if (loop.outer == null) {
      throw SplException.badArgument(this + " has no loop to refer to here")
          .hint("It belongs inside a loop function, as in A.select(~>0).")
          .at(location());
    }
    return loop;
  }

  @Override
  public void assign(Context context, @Nullable Object value) {
    Context loop = loop(context);
    if (loop == null || position) {
      throw SplException.badArgument("cannot assign to " + this);
    }
    MemberAccess.write(loop, loop.index, field, value);
  }

  @Override
  public List<Expr> operands() {
    return receiver != null ? List.of(receiver) : level != null ? List.of(level) : List.of();
  }

  @Override
  protected Traits ownTraits() {
    Traits own = Traits.of(position ? Flag.POSITION : Flag.MEMBER);
    own = field == null ? own : own.and(field.traits());
    return receiver == null && level == null ? own : own.and(Traits.of(Flag.OUTER_LOOP));
  }
}
