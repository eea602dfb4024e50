package dev.spar.parser;

import org.jspecify.annotations.Nullable;

/** The text of a cell is not valid SPL. */
public final class SyntaxException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int start;
  private final int end;
  private final @Nullable String hint;

  public SyntaxException(String message, Span span, @Nullable String hint) {
    super(message);
    this.start = span.start();
    this.end = span.end();
    this.hint = hint;
  }

  /** The characters at fault; empty where something is missing. */
  public Span span() {
    return new Span(start, end);
  }

  /** What to try, as a sentence. */
  public @Nullable String hint() {
    return hint;
  }
}
