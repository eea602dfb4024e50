/**
 * Turns a loop expression into one Java loop over typed columns. Start reading at {@link
 * KernelSite}, then {@link Generator}.
 *
 * <p>Invariant: a kernel reports no error, and its only effect is to set variables after its loop.
 * If anything goes wrong in one, the row evaluator takes the batch, and its outcome counts.
 *
 * <p>Invariant: a kernel checks, before its loop, every fact about the data that it was generated
 * for.
 *
 * <p>Invariant: functions are called, never rewritten here; only operators and the simplest loops
 * over groups are spelled out.
 */
@NullMarked
package dev.spar.core.kernel;

import org.jspecify.annotations.NullMarked;
