/**
 * The remote JDBC driver, and the JDBC classes that it shares with the embedded one. They stand on
 * Avatica's, and add what those lack: several results, calls by parameter name, cancelling, and
 * rows that travel as columns. Start reading at {@link ConnectionTarget}.
 *
 * <p>Invariant: nothing here knows the engine, or what a statement's text means.
 */
@NullMarked
package dev.spar.jdbc;

import org.jspecify.annotations.NullMarked;
