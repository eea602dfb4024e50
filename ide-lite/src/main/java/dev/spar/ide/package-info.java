/**
 * The console: a grid editor and debugger. {@link Console} opens it. {@code edit} and {@code run}
 * hold its logic, and {@code ui} its window.
 *
 * <p>Invariant: it reaches the engine only through the Java API and JDBC.
 */
@NullMarked
package dev.spar.ide;

import org.jspecify.annotations.NullMarked;
