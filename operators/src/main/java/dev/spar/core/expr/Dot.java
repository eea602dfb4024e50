package dev.spar.core.expr;

import dev.spar.core.data.Rec;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code x.F}: a field of a record, or of a sequence's current member, or else of its first. */
public final class Dot extends Expr implements Assignable, LoopValue {
  private final Expr receiver;
  private final Field field;

  public Dot(Location location, Expr receiver, Field field) {
    super(location);
    this.receiver = receiver;
    this.field = field;
  }

  public Expr receiver() {
    return receiver;
  }

  @Override
  public Field field() {
    return field;
  }

  @Override
  public @Nullable Object eval(Context context) {
    return readFrom(receiver.eval(context), context);
  }

  /** Its value for a receiver that has been evaluated. */
  public @Nullable Object readFrom(@Nullable Object value, Context context) {
    try {
      return field.require(holder(value, context));
    } catch (SplException e) {
      throw located(e);
    }
  }

  @Override
  public void assign(Context context, @Nullable Object value) {
    assignIn(receiver.eval(context), context, value);
  }

  /** Likewise for a receiver that has been evaluated. */
  public void assignIn(@Nullable Object target, Context context, @Nullable Object value) {
    field.write(holder(target, context), value);
  }

  private @Nullable Object holder(@Nullable Object value, Context context) {
    if (value == null || value instanceof Rec) {
      return value;
    }
    Context loop = context.loopOver(value);
    // What a loop function has just made cannot be the sequence of a loop, so looking for one read
    // nothing.
    if (loop != null || receiver.loopOperands().isEmpty()) {
      context.noteReadUpTo(loop, this);
    }
    if (loop != null) {
      return loop.index < loop.members.size() ? loop.members.get(loop.index) : null;
    }
    return value instanceof Tabular object ? object.asTable() : value;
  }

  @Override
  public @Nullable Context loop(Context context) {
    Object value = receiver.eval(context);
    Context loop = value == null ? null : context.loopOver(value);
    context.noteReadUpTo(loop, this);
    if (loop == null && value != null) {
      throw SplException.badArgument(receiver + " is not being looped over here").at(location());
    }
    return loop;
  }

  @Override
  protected boolean startsWithFirstOperand() {
    return true;
  }

  @Override
  public List<Expr> operands() {
    return List.of(receiver);
  }

  @Override
  Traits traitsOf(Expr operand) {
    return operand instanceof Neighbour
        ? operand.traits().without(Traits.Flag.NEIGHBOUR_MEMBER)
        : operand.traits();
  }

  @Override
  protected Traits ownTraits() {
    return field.traits();
  }

  @Override
  public String defaultName() {
    return field.isNumbered() ? toString() : field.name();
  }
}
