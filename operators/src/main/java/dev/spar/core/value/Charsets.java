package dev.spar.core.value;

import dev.spar.core.error.SplException;
import java.nio.charset.Charset;

/** Finds the charsets that scripts name. */
public final class Charsets {
  private Charsets() {}

  public static Charset named(String name) {
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException unknown) {
      throw SplException.badArgument("no charset is named " + name)
          .hint("Common ones are UTF-8, GBK and windows-1252.");
    }
  }
}
