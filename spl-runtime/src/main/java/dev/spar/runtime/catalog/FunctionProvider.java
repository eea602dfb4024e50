package dev.spar.runtime.catalog;

/**
 * A class of {@code SplFunction} methods from another jar. Naming it in {@code
 * META-INF/services/dev.spar.runtime.catalog.FunctionProvider} makes its functions known to every
 * script. A name that is built in stays as it is.
 */
public interface FunctionProvider {}
