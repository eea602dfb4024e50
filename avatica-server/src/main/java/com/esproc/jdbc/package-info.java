/** The embedded driver under the class name and URL that programs written for esProc use. */
@NullMarked
package com.esproc.jdbc;

import org.jspecify.annotations.NullMarked;
