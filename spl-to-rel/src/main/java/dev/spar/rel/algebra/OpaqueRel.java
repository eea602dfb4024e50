package dev.spar.rel.algebra;

/** A step of which rules know nothing, so that nothing moves past it. */
public final class OpaqueRel extends ScriptRel {
  public OpaqueRel(Parts parts) {
    super(parts);
  }

  @Override
  protected ScriptRel with(Parts other) {
    return new OpaqueRel(other);
  }
}
