/** Declares the functions that make and read cursors and channels. It opens no source itself. */
@NullMarked
package dev.spar.runtime.library.cursor;

import org.jspecify.annotations.NullMarked;
