/**
 * Databases over JDBC. Start reading at {@link DataSource}.
 *
 * <p>Invariant: values reach a database only as bound parameters, and names only if checked.
 *
 * <p>Invariant: no message, plan or {@code toString} holds a password or a URL.
 */
@NullMarked
package dev.spar.adapters.jdbc;

import org.jspecify.annotations.NullMarked;
