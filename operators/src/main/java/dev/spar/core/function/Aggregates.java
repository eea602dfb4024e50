package dev.spar.core.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Says that a function aggregates its arguments or, given one sequence, that sequence's members.
 * Kernels then compute it unboxed, and without making the sequence of a window or a group.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Aggregates {
  By value();

  /** Each passes over nulls. */
  enum By {
    SUM,
    MEAN,
    LEAST,
    GREATEST
  }
}
