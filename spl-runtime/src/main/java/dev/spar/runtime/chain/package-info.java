/**
 * Looks at a whole script to let chains span cells, and to find what can read a loaded table. Start
 * at {@link Chains}.
 *
 * <p>Invariant: it runs only once a script has made a large plan, and knows nothing about a script
 * with code that cannot be seen.
 */
@NullMarked
package dev.spar.runtime.chain;

import org.jspecify.annotations.NullMarked;
