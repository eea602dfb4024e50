package dev.spar.core.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Says that a function of a sequence tells whether a condition holds for all of its members, or for
 * any, and stops as soon as it knows. Kernels then test a group without making its sequence.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Quantifies {
  boolean all();
}
