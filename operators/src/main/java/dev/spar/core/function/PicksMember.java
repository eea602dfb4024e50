package dev.spar.core.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Says that a function of a sequence, given one integer and no option, gives the member at that
 * position: counted from the end if it is negative, and null if there is none. Kernels then read
 * the member of a group without making its sequence.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface PicksMember {}
