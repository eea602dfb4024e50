package dev.spar.core.value;

/** A negated string or temporal value: a sort key that orders the other way round. */
public record Reversed(Object value) implements Opaque {
  @Override
  public String kind() {
    return "a reversed sort key";
  }
}
