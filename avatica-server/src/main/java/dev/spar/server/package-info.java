/**
 * The embedded JDBC driver and the HTTP server. Start reading at {@link Server} or {@link
 * EmbeddedDriver}; both run statements through {@link dev.spar.server.session}.
 *
 * <p>Invariant: no reply holds a stack trace, and none invites a client to run a script again.
 */
@NullMarked
package dev.spar.server;

import org.jspecify.annotations.NullMarked;
