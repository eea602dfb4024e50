package dev.spar.rel.liveness;

/**
 * The loops around an expression.
 *
 * @param member whether the innermost loop's members are marked
 * @param any whether any loop's are
 * @param inLoop whether there is a loop at all
 * @param onlyMarked whether no loop but a marked one could lend a field
 */
public record LoopNest(boolean member, boolean any, boolean inLoop, boolean onlyMarked) {
  public static final LoopNest NONE = new LoopNest(false, false, false, true);

  public LoopNest enter(boolean marked) {
    return new LoopNest(marked, any || marked, true, onlyMarked && marked);
  }
}
