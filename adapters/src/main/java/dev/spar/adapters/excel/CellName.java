package dev.spar.adapters.excel;

import dev.spar.core.error.SplException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A cell's place, counted from 0, which reads as {@code B3}. */
public record CellName(int row, int column) {
  static final int MOST_ROWS = 1 << 20;
  static final int MOST_COLUMNS = 1 << 14;
  private static final Pattern NAME = Pattern.compile("\\$?([A-Z]{1,3})\\$?([1-9][0-9]{0,6})");

  public static CellName parse(String name) {
    Matcher parts = NAME.matcher(name.strip().toUpperCase(Locale.ROOT));
    if (parts.matches()) {
      int column = parts.group(1).chars().reduce(0, (sum, letter) -> sum * 26 + letter - 'A' + 1);
      int row = Integer.parseInt(parts.group(2));
      if (row <= MOST_ROWS && column <= MOST_COLUMNS) {
        return new CellName(row - 1, column - 1);
      }
    }
    throw SplException.badArgument("\"" + name + "\" is not the name of a cell, as \"B3\" is");
  }

  @Override
  public String toString() {
    StringBuilder letters = new StringBuilder();
    for (int rest = column; rest >= 0; rest = rest / 26 - 1) {
      letters.append((char) ('A' + rest % 26));
    }
    return letters.reverse().append(row + 1).toString();
  }
}
