package dev.spar.runtime.interpret;

/** The code of one cell. */
@FunctionalInterface
interface Statement {
  /** The run ends, with what {@link Activation#returned} holds. */
  int RETURN = -1;

  /** The loop in {@link Activation#target} ends. */
  int BREAK = -2;

  /** The loop in {@link Activation#target} starts its next round. */
  int NEXT = -3;

  /** Execution goes on at {@link Activation#target}. */
  int GOTO = -4;

  /** Returns the number of the next cell to run, or one of the signals above. */
  int run(Activation activation);
}
