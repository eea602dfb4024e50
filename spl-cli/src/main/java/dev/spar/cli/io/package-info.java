/** The standard streams, the terminal, signals and script files, as every command uses them. */
@NullMarked
package dev.spar.cli.io;

import org.jspecify.annotations.NullMarked;
