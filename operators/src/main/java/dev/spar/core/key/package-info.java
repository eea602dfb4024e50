/**
 * Numbers distinct keys, which grouping, joins and set operations all start from. It never orders
 * keys and never evaluates an expression.
 */
@NullMarked
package dev.spar.core.key;

import org.jspecify.annotations.NullMarked;
