/**
 * Reads configuration files. Start reading at {@link Configuration}.
 *
 * <p>Invariant: reading one connects to nothing and runs nothing, and no message quotes a value.
 */
@NullMarked
package dev.spar.runtime.config;

import org.jspecify.annotations.NullMarked;
