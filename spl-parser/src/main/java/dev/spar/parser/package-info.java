/**
 * Turns script files into a {@link Grid} of cells, and the text of a cell into {@link Syntax}.
 * Start reading at {@link SplText} and {@link Parser}.
 *
 * <p>Invariant: nothing here knows which functions exist, how constants are typed, or Calcite.
 * Names get their meaning in the binder.
 *
 * <p>Invariant: bad input ends in a {@link SyntaxException} or a {@link ScriptFormatException},
 * never in another exception. The {@link Lexer} accepts any text, so half-typed cells can be
 * coloured.
 *
 * <p>Every script passes through here at start-up, so there are no regular expressions or streams.
 */
@NullMarked
package dev.spar.parser;

import org.jspecify.annotations.NullMarked;
