/** The functions of database connections. They only declare: the work is in the JDBC adapter. */
@NullMarked
package dev.spar.runtime.library.database;

import org.jspecify.annotations.NullMarked;
