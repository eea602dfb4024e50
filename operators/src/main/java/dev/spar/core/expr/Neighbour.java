package dev.spar.core.expr;

import dev.spar.core.data.Seq;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code F[i]}, a member or field some places away, and {@code F[a:b]}, a window of them. */
public final class Neighbour extends Expr implements Assignable {
  private final Expr target;
  private final @Nullable Expr first;
  private final @Nullable Expr last;
  private final boolean window;

  /** In a window, an end that is null is open. Otherwise the two ends are the one offset. */
  private Neighbour(
      Location location, Expr target, @Nullable Expr first, @Nullable Expr last, boolean window) {
    super(location);
    this.target = target;
    this.first = first;
    this.last = last;
    this.window = window;
  }

  public static Neighbour at(Location location, Expr target, Expr offset) {
    return new Neighbour(location, target, offset, offset, false);
  }

  public static Neighbour window(
      Location location, Expr target, @Nullable Expr first, @Nullable Expr last) {
    return new Neighbour(location, target, first, last, true);
  }

  public Expr target() {
    return target;
  }

  public @Nullable Expr first() {
    return first;
  }

  public @Nullable Expr last() {
    return last;
  }

  public boolean isWindow() {
    return window;
  }

  /** The members of a loop from one index up to another, or one field of each. */
  public record Window(Seq members, int from, int to, @Nullable Field field) {
    public Seq values() {
      return from >= to ? Seq.empty() : MemberAccess.window(members, from, to, field);
    }
  }

  /** What a window covers for the current member; null if its loop cannot be told. */
  public @Nullable Window window(Context context) {
    LoopValue source = source(context);
    Context loop = source.loop(context);
    if (loop == null) {
      return null;
    }
    long from = first == null ? 0 : loop.index + offset(first, context);
    int size = loop.members.size();
    long to = last == null ? size : Math.min(size, loop.index + offset(last, context) + 1);
    return new Window(
        loop.members,
        (int) Math.min(size, Math.max(0, from)),
        (int) Math.max(0, to),
        source.field());
  }

  @Override
  public @Nullable Object eval(Context context) {
    try {
      if (window) {
        Window covered = window(context);
        return covered == null ? null : covered.values();
      }
      LoopValue source = source(context);
      Context loop = source.loop(context);
      if (loop == null) {
        return null;
      }
      Seq members = loop.members;
      Field field = source.field();
      long from = loop.index + offset(Objects.requireNonNull(first), context);
      if (from < 0 || from >= members.size()) {
        return null;
      }
      return field == null ? members.get((int) from) : field.require(members, (int) from);
    } catch (SplException e) {
      throw located(e);
    }
  }

  @Override
  public void assign(Context context, @Nullable Object value) {
    if (window || first == null) {
      throw SplException.badArgument("cannot assign to a window");
    }
    LoopValue source = source(context);
    Context loop = source.loop(context);
    long index = loop == null ? -1 : loop.index + offset(first, context);
    if (loop != null && index >= 0 && index < loop.members.size()) {
      MemberAccess.write(loop, (int) index, source.field(), value);
    }
  }

  /** {@code A[i]}, where A is a cell or variable, is short for {@code A.~[i]}. */
  private LoopValue source(Context context) {
    if (target instanceof LoopValue value
        && !(target instanceof Name name && name.variable().exists(context.scope))) {
      return value;
    }
    Current member = Current.member(location()).over(location(), target);
    if (member.loop(context) == null) {
      throw SplException.badArgument(target + " is not being looped over here")
          .hint("For a member by position, write " + target + "(i).");
    }
    return member;
  }

  private static long offset(Expr offset, Context context) {
    Object value = offset.eval(context);
    if (value instanceof Number number) {
      return Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, number.longValue()));
    }
    throw SplException.typeMismatch("an offset must be a number, not " + Values.describe(value));
  }

  @Override
  public List<Expr> operands() {
    List<Expr> operands = new ArrayList<>(List.of(target));
    if (first != null) {
      operands.add(first);
    }
    if (last != null && window) {
      operands.add(last);
    }
    return operands;
  }

  @Override
  protected Traits ownTraits() {
    Traits reach = Traits.reaching(distance(first, -1), distance(last, 1));
    reach = reach.readsNeighbours() ? reach : Traits.of(Traits.Flag.POSITION);
    boolean ofField =
        target instanceof Name || (target instanceof LoopValue value && value.field() != null);
    reach = ofField ? reach : reach.and(Traits.of(Traits.Flag.NEIGHBOUR_MEMBER));
    boolean ownLoop = target instanceof Name || target instanceof Current;
    return ownLoop ? reach : reach.and(Traits.of(Traits.Flag.OUTER_LOOP));
  }

  private static int distance(@Nullable Expr end, int direction) {
    return end instanceof Constant constant
            && constant.value() instanceof Integer offset
            && offset != Integer.MIN_VALUE
        ? Math.max(0, offset * direction)
        : Traits.UNBOUNDED;
  }
}
