package dev.spar.core.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a boolean parameter that is true when the call has this letter after its {@code @}.
 * Functions that share many options take a Java record whose components are all so marked.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.PARAMETER, ElementType.RECORD_COMPONENT})
public @interface Option {
  char letter();

  String doc();
}
