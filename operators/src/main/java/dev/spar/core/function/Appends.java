package dev.spar.core.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Says that {@code A.f(0, value:name, ...)}, without options, appends and gives A. A compiled loop
 * then computes the values itself, if they cannot tell that they are not yet in A.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Appends {
  /** The method beside it that takes A, the list as written, its values and the {@code Context}. */
  String value();
}
