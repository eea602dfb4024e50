/**
 * Failures as data: what went wrong, where, and what to try. One renderer serves every front end.
 */
@NullMarked
package dev.spar.core.error;

import org.jspecify.annotations.NullMarked;
