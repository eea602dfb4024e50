package dev.spar.rel.algebra;

/** A projection that reads positions or neighbours, or carries state from member to member. */
public final class WindowRel extends ScriptRel {
  public WindowRel(Parts parts) {
    super(parts);
  }

  @Override
  protected ScriptRel with(Parts other) {
    return new WindowRel(other);
  }
}
