package dev.spar.rel.fields;

/**
 * The loops around an expression.
 *
 * @param member whether the innermost loop's members are marked
 * @param any whether any loop's are
 * @param inLoop whether there is a loop at all
 * @param onlyMarked whether no loop but a marked one could lend a field
 */
public record Nest(boolean member, boolean any, boolean inLoop, boolean onlyMarked) {
  public static final Nest NONE = new Nest(false, false, false, true);

  public Nest enter(boolean marked) {
    return new Nest(marked, any || marked, true, onlyMarked && marked);
  }
}
