package dev.spar.core.data;

/**
 * The decimal that is a finite float's exact binary value. Overloads for kernels give and take
 * this, so that its dozens of digits are not worked out only to be rounded away.
 */
public record ExactFloat(double value) {}
