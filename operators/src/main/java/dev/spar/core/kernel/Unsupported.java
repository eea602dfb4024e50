package dev.spar.core.kernel;

/** No code can be generated for a part of an expression, which the row evaluator must then take. */
final class Unsupported extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Unsupported(String reason) {
    super(reason, null, false, false);
  }
}
