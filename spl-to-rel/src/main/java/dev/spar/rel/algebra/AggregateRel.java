package dev.spar.rel.algebra;

/** {@code groups}, {@code id} or a total: summaries of groups whose members are not kept. */
public final class AggregateRel extends GroupingRel {
  public AggregateRel(Parts parts) {
    super(parts);
  }

  @Override
  protected ScriptRel with(Parts other) {
    return new AggregateRel(other);
  }
}
