/** Where rows come from and go to. File formats and databases implement these elsewhere. */
@NullMarked
package dev.spar.core.source;

import org.jspecify.annotations.NullMarked;
