package dev.spar.core.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Says that a function of a sequence, given a positive position and none after it, gives the
 * members from there on. Kernels then read those of a group without making a sequence.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface PicksRange {}
