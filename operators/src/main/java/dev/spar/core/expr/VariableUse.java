package dev.spar.core.expr;

/** An expression that reads a variable if there is one of its name. */
public interface VariableUse {
  Variable variable();
}
