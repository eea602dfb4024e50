/**
 * Functions on files, folders and text tables. They check arguments and choose a source or a sink;
 * they never parse or format a row themselves.
 */
@NullMarked
package dev.spar.runtime.library.file;

import org.jspecify.annotations.NullMarked;
