/** What Calcite knows of a source: its columns, their types and its statistics. */
@NullMarked
package dev.spar.rel.schema;

import org.jspecify.annotations.NullMarked;
