/**
 * Wildcards and regular expressions. Users' patterns run only here, where one that backtracks
 * without end can be cancelled.
 */
@NullMarked
package dev.spar.core.pattern;

import org.jspecify.annotations.NullMarked;
