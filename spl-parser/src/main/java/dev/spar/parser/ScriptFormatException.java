package dev.spar.parser;

/** A script file cannot be read, or a grid cannot be written in the format asked for. */
public final class ScriptFormatException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public ScriptFormatException(String message) {
    super(message);
  }
}
