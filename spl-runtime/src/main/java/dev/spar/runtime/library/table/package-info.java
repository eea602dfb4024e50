/** Functions on the fields, rows and keys of records and tables. None groups or joins. */
@NullMarked
package dev.spar.runtime.library.table;

import org.jspecify.annotations.NullMarked;
