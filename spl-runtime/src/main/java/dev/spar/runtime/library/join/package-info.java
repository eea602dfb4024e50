/** Declares the joins that need no order. How they match is in {@code dev.spar.core.join}. */
@NullMarked
package dev.spar.runtime.library.join;

import org.jspecify.annotations.NullMarked;
