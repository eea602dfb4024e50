/**
 * The window. Start reading at {@link MainWindow} and {@link ScriptTab}.
 *
 * <p>Invariant: everything here runs on the event thread, and text from scripts or data is never
 * read as HTML.
 */
@NullMarked
package dev.spar.ide.ui;

import org.jspecify.annotations.NullMarked;
