package dev.spar.core.step;

/**
 * A step that makes of each member what it would make of that member alone, unless its expressions
 * look further.
 */
public interface MemberwiseStep extends Step {}
