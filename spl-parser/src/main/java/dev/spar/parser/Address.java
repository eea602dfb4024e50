package dev.spar.parser;

import org.jspecify.annotations.Nullable;

/** The place of a cell. Rows and columns count from 1. */
public record Address(int row, int column) {
  private static final int LETTERS = 26;

  // Longer ones would overflow an int, and lie outside the largest grid.
  private static final int MAX_LETTERS = 6;
  private static final int MAX_DIGITS = 9;

  /** Reads {@code B3}, {@code $B$3}, {@code B$3} or {@code $B3}; null for any other word. */
  public static @Nullable Address parse(String word) {
    int letters = word.startsWith("$") ? 1 : 0;
    int at = letters;
    int column = 0;
    while (at < word.length() && word.charAt(at) >= 'A' && word.charAt(at) <= 'Z') {
      column = column * LETTERS + (word.charAt(at++) - 'A' + 1);
    }
    if (at == letters || at - letters > MAX_LETTERS) {
      return null;
    }
    int digits = word.startsWith("$", at) ? at + 1 : at;
    int end = Numbers.digitsEnd(word, digits);
    if (end == digits || end < word.length() || end - digits > MAX_DIGITS) {
      return null;
    }
    int row = Integer.parseInt(word, digits, end, 10);
    return row == 0 ? null : new Address(row, column);
  }

  @Override
  public String toString() {
    StringBuilder letters = new StringBuilder();
    for (int rest = column; rest > 0; rest = (rest - 1) / LETTERS) {
      letters.append((char) ('A' + (rest - 1) % LETTERS));
    }
    return letters.reverse().append(row).toString();
  }
}
