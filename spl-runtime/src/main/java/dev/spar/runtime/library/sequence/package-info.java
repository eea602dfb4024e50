/** Functions that build, pick from, search and edit sequences. None aggregates, sorts or groups. */
@NullMarked
package dev.spar.runtime.library.sequence;

import org.jspecify.annotations.NullMarked;
