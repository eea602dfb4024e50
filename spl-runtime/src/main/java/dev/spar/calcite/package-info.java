/** Spar as a plugin of any Calcite application. Start reading at {@link SplSchemaFactory}. */
@NullMarked
package dev.spar.calcite;

import org.jspecify.annotations.NullMarked;
