/**
 * Spar for Java programs. Start reading at {@link Spar}.
 *
 * <p>Invariant: values cross this boundary as plain Java, and failures as {@link SparException}.
 */
@NullMarked
package dev.spar.api;

import org.jspecify.annotations.NullMarked;
