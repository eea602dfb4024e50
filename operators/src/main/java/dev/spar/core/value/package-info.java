/** What SPL's values mean: truth, equality, order and text. Every evaluator calls these bodies. */
@NullMarked
package dev.spar.core.value;

import org.jspecify.annotations.NullMarked;
