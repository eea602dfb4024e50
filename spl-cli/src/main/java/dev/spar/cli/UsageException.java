package dev.spar.cli;

/** The command line is wrong, so nothing was run. */
final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  UsageException(String message) {
    super(message);
  }
}
