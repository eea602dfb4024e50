package dev.spar.api;

import dev.spar.core.error.SplException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A script failed. The message is ready to show: it has the cell, a caret and what to try. */
public final class SparException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final SplException failure;

  private SparException(SplException failure) {
    super(failure.getMessage(), failure.getCause());
    this.failure = failure;
  }

  static SparException of(Throwable failure) {
    return failure instanceof SparException known
        ? known
        : new SparException(SplException.from(failure));
  }

  static <T> T guard(Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
      throw of(e);
    }
  }

  /** The kind of failure, such as {@code UNKNOWN_FIELD} or {@code CANCELLED}. */
  public String code() {
    return failure.code().name();
  }

  /** What happened, without the place or the hint. */
  public String reason() {
    return failure.reason();
  }

  public @Nullable String hint() {
    return failure.advice();
  }

  /** The name of the script, or empty. */
  public String script() {
    return failure.location().script();
  }

  /** The cell's address, or empty. */
  public String cell() {
    return failure.location().cell();
  }

  /** Where in the cell's text the failing part starts, from 0. */
  public int start() {
    return failure.location().start();
  }

  public int end() {
    return failure.location().end();
  }
}
