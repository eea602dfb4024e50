package dev.spar.parser;

/** The characters of a cell's text from {@code start} up to, not including, {@code end}. */
public record Span(int start, int end) {
  public String in(String text) {
    return text.substring(start, end);
  }
}
