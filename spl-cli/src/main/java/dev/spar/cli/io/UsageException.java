package dev.spar.cli.io;

/** The command line is wrong, so nothing was run. */
public final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public UsageException(String message) {
    super(message);
  }
}
