/**
 * Draws line, bar and scatter charts, for the console and for the {@code chart} function. Start
 * reading at {@link dev.spar.chart.Charts}.
 *
 * <p>Invariant: nothing here knows the engine or needs a display.
 */
@NullMarked
package dev.spar.chart;

import org.jspecify.annotations.NullMarked;
