package dev.spar.adapters.file;

import java.util.List;

/**
 * Finds the header of a table below blank rows and titles. A title fills at most its first cell,
 * and stands above a header of two or more cells of text.
 */
public final class HeaderFinder {
  /** How many rows are judged. If all of them are blank, give rows up to the first that is not. */
  public static final int ROWS = 20;

  /** What a cell holds. */
  public enum Cell {
    EMPTY,
    TEXT,
    /** A number or a date. */
    VALUE
  }

  private HeaderFinder() {}

  /** The index of the header among the first rows of a file or sheet; -1 if they are all blank. */
  public static int find(List<List<Cell>> rows) {
    List<List<Cell>> judged = rows.subList(0, Math.min(ROWS, rows.size()));
    int wide = firstFilledFrom(judged, 1);
    if (wide >= 0 && isHeader(judged.get(wide), judged.subList(wide + 1, judged.size()))) {
      return wide;
    }
    return firstFilledFrom(rows, 0);
  }

  private static boolean isHeader(List<Cell> row, List<List<Cell>> below) {
    int texts = 0;
    for (Cell cell : row) {
      texts += cell == Cell.TEXT ? 1 : 0;
    }
    int filled = 0;
    int wide = 0;
    for (List<Cell> other : below) {
      filled += fillsFrom(other, 0) ? 1 : 0;
      wide += fillsFrom(other, 1) ? 1 : 0;
    }
    return texts >= 2 && (filled == 0 || 2 * wide > filled);
  }

  private static int firstFilledFrom(List<List<Cell>> rows, int cell) {
    for (int i = 0; i < rows.size(); i++) {
      if (fillsFrom(rows.get(i), cell)) {
        return i;
      }
    }
    return -1;
  }

  private static boolean fillsFrom(List<Cell> row, int cell) {
    for (int i = cell; i < row.size(); i++) {
      if (row.get(i) != Cell.EMPTY) {
        return true;
      }
    }
    return false;
  }
}
