package dev.spar.jdbc;

import org.apache.calcite.avatica.AvaticaParameter;

/** What a {@code ?} takes: the type that the called script declares for it, or else any value. */
public record Placeholder(Kind kind, boolean required) {
  public static final Placeholder ANY = new Placeholder(Kind.OTHER, false);

  public AvaticaParameter forAvatica(int number) {
    return new AvaticaParameter(
        kind.isNumber() || kind == Kind.OTHER,
        kind.precision(),
        0,
        kind.type().id,
        kind.type().name,
        kind.javaClass().getName(),
        "?" + number);
  }
}
