/**
 * The {@code spl} command. Start reading at {@link Main}; {@link Commands} lists the subcommands.
 *
 * <p>Invariant: results go to standard output and all else to standard error, never a stack trace.
 *
 * <p>Invariant: the engine is reached only through {@code dev.spar.api}.
 */
@NullMarked
package dev.spar.cli;

import org.jspecify.annotations.NullMarked;
