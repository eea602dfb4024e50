package dev.spar.rel.algebra;

/** Groups that are runs of neighbours, as with {@code @o} and {@code @i}. It streams. */
public final class OrderedGroupRel extends GroupingRel {
  public OrderedGroupRel(Parts parts) {
    super(parts);
  }

  @Override
  protected ScriptRel with(Parts other) {
    return new OrderedGroupRel(other);
  }
}
