/** The prompt: a script that grows by an entry at a time. Start reading at {@link Repl}. */
@NullMarked
package dev.spar.cli.repl;

import org.jspecify.annotations.NullMarked;
