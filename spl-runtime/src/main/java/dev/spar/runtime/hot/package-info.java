/**
 * Compiles the body of a hot {@code for} statement, so that its arithmetic runs unboxed and its
 * calls are direct. Start reading at {@link LoopCompiler}.
 *
 * <p>Invariant: cells and variables are written back before anything else can look at them, so the
 * result is the interpreter's.
 */
@NullMarked
package dev.spar.runtime.hot;

import org.jspecify.annotations.NullMarked;
