/**
 * Tests of the whole product: conformance cases, module boundaries and end-to-end runs.
 *
 * <p>Invariant: Spar is reached only as its users reach it, through its public interfaces.
 */
@NullMarked
package dev.spar.it;

import org.jspecify.annotations.NullMarked;
