/** Functions of strings. They never read or write files. */
@NullMarked
package dev.spar.runtime.library.text;

import org.jspecify.annotations.NullMarked;
