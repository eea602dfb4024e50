package dev.spar.core.value;

import org.jspecify.annotations.Nullable;

/** Gives text the type that it spells. */
public final class Typing {
  private Typing() {}

  /** The value of a constant cell or a parameter, as {@code parse} gives it. */
  public static @Nullable Object constant(String text) {
    Number number = number(text);
    return number != null ? number : text.isEmpty() ? null : text;
  }

  /** The number that the text spells, or null. */
  public static @Nullable Number number(String text) {
    return text.strip().matches("-?\\d{1,18}") ? Values.narrow(Long.parseLong(text.strip())) : null;
  }
}
