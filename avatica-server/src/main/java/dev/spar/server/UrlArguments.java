package dev.spar.server;

import dev.spar.api.Call;
import dev.spar.api.JavaValues;

/** Types the values in a URL. Quotes around one make it a string. None is ever evaluated. */
final class UrlArguments {
  private UrlArguments() {}

  static void set(Call call, String name, String text) {
    if (isQuoted(text)) {
      call.set(name, text.substring(1, text.length() - 1));
    } else {
      call.setText(name, text);
    }
  }

  /**
   * Without a declaration, esProc's rules hold: the default has no say, {@code 007} is a number,
   * and a lone apostrophe is part of the text.
   */
  static void setAsEsproc(Call call, String name, String text) {
    if (isQuoted(text) || call.script().declares(name)) {
      set(call, name, text);
    } else {
      boolean differs = text.matches("\\s*-?0\\d+\\s*") || text.startsWith("'");
      call.set(name, differs ? JavaValues.constant(text) : JavaValues.argument(text));
    }
  }

  private static boolean isQuoted(String text) {
    return text.length() > 1
        && "'\"".indexOf(text.charAt(0)) >= 0
        && text.endsWith(text.substring(0, 1));
  }
}
