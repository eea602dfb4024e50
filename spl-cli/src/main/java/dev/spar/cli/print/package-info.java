/** Results and help as text. Start reading at {@link Printer}. */
@NullMarked
package dev.spar.cli.print;

import org.jspecify.annotations.NullMarked;
