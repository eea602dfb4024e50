/**
 * Set operations as {@link Step}s, and those of them that go member by member.
 *
 * <p>Invariant: one step serves sequences, cursors and channels alike.
 */
@NullMarked
package dev.spar.core.step;

import org.jspecify.annotations.NullMarked;
