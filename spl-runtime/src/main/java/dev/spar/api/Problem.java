package dev.spar.api;

import dev.spar.core.error.SplException;
import org.jspecify.annotations.Nullable;

/** Something that {@link Script#check} found wrong, or probably not meant. */
public final class Problem {
  public enum Severity {
    /** The cell fails if it runs, or is not the code that it looks like. */
    ERROR,
    WARNING
  }

  private final Severity severity;
  private final SplException failure;

  Problem(Severity severity, SplException failure) {
    this.severity = severity;
    this.failure = failure;
  }

  public Severity severity() {
    return severity;
  }

  /** The cell's address. */
  public String cell() {
    return failure.location().cell();
  }

  /** The text that the span is in: the cell's, with any continuation cells appended. */
  public String text() {
    return failure.location().text();
  }

  public int start() {
    return failure.location().start();
  }

  public int end() {
    return failure.location().end();
  }

  /** What is wrong, without the place or the hint. */
  public String message() {
    return failure.reason();
  }

  public @Nullable String hint() {
    return failure.advice();
  }

  /** Ready to show, in the form of a {@link SparException}'s message. */
  @Override
  public String toString() {
    return (severity == Severity.WARNING ? "warning: " : "") + failure.getMessage();
  }
}
