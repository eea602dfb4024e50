package dev.spar.core.value;

import dev.spar.core.error.SplException;
import java.nio.charset.Charset;

/** Finds the charsets that scripts name. */
public final class Charsets {
  private Charsets() {}

  public static Charset named(String name) {
    try {
      return Charset.forName(name.strip());
    } catch (IllegalArgumentException unknown) {
      throw SplException.badArgument("there is no charset named " + name)
          .hint("Some that exist are UTF-8, UTF-16, GBK, windows-1252 and ISO-8859-1.");
    }
  }
}
