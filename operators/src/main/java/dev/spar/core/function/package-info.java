/** How a function is declared and called. Start reading at {@link SplFunction}. */
@NullMarked
package dev.spar.core.function;

import org.jspecify.annotations.NullMarked;
