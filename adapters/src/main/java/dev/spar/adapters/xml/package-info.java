/**
 * XML text to records and back. It never fetches anything, and never expands what a DTD declares.
 */
@NullMarked
package dev.spar.adapters.xml;

import org.jspecify.annotations.NullMarked;
