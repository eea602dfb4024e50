/**
 * The answer to an HTTP request as a file. No message shows what was sent: a query, a header or a
 * body.
 */
@NullMarked
package dev.spar.adapters.http;

import org.jspecify.annotations.NullMarked;
