/**
 * Functions of dates and times. An instant is taken apart, and moved by days or months, on the wall
 * clock of the job's zone; seconds between instants are those that really pass.
 */
@NullMarked
package dev.spar.runtime.library.time;

import org.jspecify.annotations.NullMarked;
