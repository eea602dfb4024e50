/**
 * One run of a script and what it may use: settings, threads, memory, files and shared variables.
 */
@NullMarked
package dev.spar.core.job;

import org.jspecify.annotations.NullMarked;
