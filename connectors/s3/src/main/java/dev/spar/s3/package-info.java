/**
 * Names that start with {@code s3://}. Start at {@link dev.spar.s3.S3Storage}.
 *
 * <p>Invariant: no message repeats what the store or the SDK said, since that may quote a
 * credential. Failures are told by their status and code.
 */
@NullMarked
package dev.spar.s3;

import org.jspecify.annotations.NullMarked;
