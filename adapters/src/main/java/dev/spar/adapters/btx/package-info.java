/**
 * esProc's {@code .btx} files, byte for byte: rows of self-describing values under a header that
 * indexes their blocks. Start reading at {@link BtxSource} and {@link BtxWriter}.
 *
 * <p>Invariant: no count or length from a file is trusted before it is checked against the bytes
 * that are really there.
 */
@NullMarked
package dev.spar.adapters.btx;

import org.jspecify.annotations.NullMarked;
