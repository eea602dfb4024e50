package dev.spar.core.error;

/**
 * A stretch of a cell's text.
 *
 * @param script the script's file name, or empty if it has none
 */
public record Location(String script, String cell, String text, int start, int end) {
  public static final Location NOWHERE = new Location("", "", "", 0, 0);

  /** The text that is pointed at. */
  public String excerpt() {
    return text.substring(start, end).strip();
  }

  public Location narrowedTo(int from, int to) {
    return new Location(script, cell, text, from, to);
  }
}
