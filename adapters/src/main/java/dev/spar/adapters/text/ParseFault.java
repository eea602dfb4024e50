package dev.spar.adapters.text;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import org.jspecify.annotations.Nullable;

/**
 * Something wrong at a position in the text. It becomes an error only if its morsel turns out to
 * have been read from the right place, and only then are the lines before it counted.
 *
 * @param reason null for bytes that are not text
 */
record ParseFault(long position, ErrorCode code, @Nullable String reason, String hint) {
  static ParseFault badData(long position, String reason, String hint) {
    return new ParseFault(position, ErrorCode.BAD_DATA, reason, hint);
  }

  static ParseFault undecodable(long position) {
    return new ParseFault(position, ErrorCode.BAD_DATA, null, "");
  }

  static @Nullable ParseFault earlier(@Nullable ParseFault a, @Nullable ParseFault b) {
    return a == null || (b != null && b.position < a.position) ? b : a;
  }

  SplException in(TextBytes text) {
    String place = text.place(position);
    return reason == null
        ? text.file.undecodable(place, null)
        : new SplException(code, place + ": " + reason).hint(hint);
  }
}
