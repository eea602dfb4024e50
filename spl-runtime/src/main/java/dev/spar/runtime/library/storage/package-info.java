/** The functions of {@code .btx} files and composite tables. The formats live in the adapters. */
@NullMarked
package dev.spar.runtime.library.storage;

import org.jspecify.annotations.NullMarked;
