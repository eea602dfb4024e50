package dev.spar.core.expr;

import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Rope;
import org.jspecify.annotations.Nullable;

/** {@code ~~}: the running value of the innermost {@code iterate}. */
public final class Running extends Expr {
  public Running(Location location) {
    super(location);
  }

  @Override
  public @Nullable Object eval(Context context) {
    return Rope.plain(evalRope(context));
  }

  @Override
  public @Nullable Object evalRope(Context context) {
    for (Context loop = context; loop != null; loop = loop.outer) {
      loop.noteRead(this, 0);
      if (loop.isIterating()) {
        return loop.running();
      }
    }
    throw SplException.badArgument("~~ has no iterate to refer to here").at(location());
  }

  @Override
  protected Traits ownTraits() {
    return Traits.of(Traits.Flag.STATE);
  }
}
