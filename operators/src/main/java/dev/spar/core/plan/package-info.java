/** Chains of steps over sources, and running them. A {@link Planner} may rewrite a chain first. */
@NullMarked
package dev.spar.core.plan;

import org.jspecify.annotations.NullMarked;
