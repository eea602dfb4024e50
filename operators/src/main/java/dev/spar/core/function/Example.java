package dev.spar.core.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** An example for the reference, which a test runs in an empty folder. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@Repeatable(Example.All.class)
public @interface Example {
  /** One expression. */
  String spl();

  /** Its result in the notation of the conformance cases, such as {@code [1, "a", {x:2.5}]}. */
  String gives();

  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.METHOD)
  @interface All {
    Example[] value();
  }
}
