package dev.spar.core.error;

/**
 * A stretch of a cell's text.
 *
 * @param script the script's file name, or empty if it has none
 */
public record Location(String script, String cell, String text, int start, int end) {
  public static final Location NOWHERE = of("");

  /** All of a text that is in no script, such as that of an expression which the engine made. */
  public static Location of(String text) {
    return new Location("", "", text, 0, text.length());
  }

  /** The text that is pointed at. */
  public String excerpt() {
    return text.substring(start, end).strip();
  }

  public Location narrowedTo(int from, int to) {
    return new Location(script, cell, text, from, to);
  }
}
