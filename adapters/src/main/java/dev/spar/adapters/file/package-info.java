/**
 * What all file formats share: naming a file, writing it safely, finding its header and choosing a
 * format by extension.
 *
 * <p>Invariant: nothing here knows any one format, and every path comes from the job, which checks
 * access.
 */
@NullMarked
package dev.spar.adapters.file;

import org.jspecify.annotations.NullMarked;
