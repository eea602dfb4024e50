/**
 * Functions of dates and times. Values are wall-clock ones: only {@link
 * dev.spar.runtime.library.time.Zone} knows where the process runs.
 */
@NullMarked
package dev.spar.runtime.library.time;

import org.jspecify.annotations.NullMarked;
