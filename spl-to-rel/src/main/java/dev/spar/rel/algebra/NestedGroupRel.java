package dev.spar.rel.algebra;

/** {@code group}: groups by equal keys, which keep their members. */
public final class NestedGroupRel extends GroupingRel {
  public NestedGroupRel(Parts parts) {
    super(parts);
  }

  @Override
  protected ScriptRel with(Parts other) {
    return new NestedGroupRel(other);
  }
}
