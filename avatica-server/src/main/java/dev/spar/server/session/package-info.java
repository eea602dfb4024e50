/**
 * Runs JDBC statements and served scripts on the engine, within limits. Start reading at {@link
 * EngineSession}.
 *
 * <p>Invariant: nothing here knows HTTP or Avatica, or more of the engine than its API.
 */
@NullMarked
package dev.spar.server.session;

import org.jspecify.annotations.NullMarked;
