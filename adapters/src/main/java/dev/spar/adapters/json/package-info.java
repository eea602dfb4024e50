/**
 * JSON and JSON Lines, read straight into columns and written as a stream. Start reading at {@link
 * dev.spar.adapters.json.JsonReader}.
 *
 * <p>Invariant: objects of one shape at one path share a store, and no map or handle is made for a
 * value unless its neighbours are of another kind.
 */
@NullMarked
package dev.spar.adapters.json;

import org.jspecify.annotations.NullMarked;
