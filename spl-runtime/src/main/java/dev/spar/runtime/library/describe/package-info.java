/** A first look at a table: how its file is read, a summary of each column, and samples. */
@NullMarked
package dev.spar.runtime.library.describe;

import org.jspecify.annotations.NullMarked;
