/** Declares the functions for JSON, XML, Excel and HTTP. The work is done in the adapters. */
@NullMarked
package dev.spar.runtime.library.format;

import org.jspecify.annotations.NullMarked;
