package dev.spar.core.expr;

import dev.spar.core.error.Location;
import dev.spar.core.value.Rope;
import org.jspecify.annotations.Nullable;

/** A cell, as a slot among the script's cells or among those of the running subroutine. */
public final class CellRef extends Expr implements Assignable {
  private final int slot;
  private final boolean inBlock;

  public CellRef(Location location, int slot, boolean inBlock) {
    super(location);
    this.slot = slot;
    this.inBlock = inBlock;
  }

  public int slot() {
    return slot;
  }

  public boolean isInBlock() {
    return inBlock;
  }

  @Override
  public @Nullable Object eval(Context context) {
    return Rope.plain(evalRope(context));
  }

  @Override
  public @Nullable Object evalRope(Context context) {
    return (inBlock ? context.scope.blockCells : context.scope.cells)[slot];
  }

  @Override
  public void assign(Context context, @Nullable Object value) {
    (inBlock ? context.scope.blockCells : context.scope.cells)[slot] = value;
  }
}
