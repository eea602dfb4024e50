/** Finds functions by name and reads their declarations. Start reading at {@link Catalog}. */
@NullMarked
package dev.spar.runtime.catalog;

import org.jspecify.annotations.NullMarked;
