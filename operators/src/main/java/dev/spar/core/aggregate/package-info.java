/** Aggregates such as {@code sum}, accumulated for many groups at once. */
@NullMarked
package dev.spar.core.aggregate;

import org.jspecify.annotations.NullMarked;
