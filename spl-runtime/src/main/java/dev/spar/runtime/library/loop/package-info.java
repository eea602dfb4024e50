/** The loop functions that go member by member: select, new, derive and their kin. */
@NullMarked
package dev.spar.runtime.library.loop;

import org.jspecify.annotations.NullMarked;
