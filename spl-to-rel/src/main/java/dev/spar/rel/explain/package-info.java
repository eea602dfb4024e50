/** Shows the plans that a job ran, and what each operator cost. It never changes a plan. */
@NullMarked
package dev.spar.rel.explain;

import org.jspecify.annotations.NullMarked;
