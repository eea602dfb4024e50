package dev.spar.core.value;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Lets an overload take this type for a string that is the same for all members, such as a pattern.
 * A kernel calls its {@code static of(String)} once, before the loop.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface MadeFromText {}
