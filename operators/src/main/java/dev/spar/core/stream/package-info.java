/** Cursors and channels: streams that a script holds, and to which it attaches steps. */
@NullMarked
package dev.spar.core.stream;

import org.jspecify.annotations.NullMarked;
