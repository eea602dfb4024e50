package dev.spar.adapters.text;

import dev.spar.core.function.Option;

/** The option letters of {@code import} and {@code cursor} on text. */
public record TextOptions(
    @Option(letter = 't', doc = "A header holds the field names.") boolean titles,
    @Option(letter = 'c', doc = "CSV: commas separate, and quotes are understood.") boolean comma,
    @Option(letter = 's', doc = "Each line is one string.") boolean wholeLines,
    @Option(letter = 'i', doc = "Give one column as its values.") boolean values,
    @Option(letter = 'w', doc = "Each line is a sequence of values.") boolean sequences,
    @Option(letter = 'f', doc = "Leave all values as strings.") boolean untyped,
    @Option(letter = 'k', doc = "Keep the spaces around values.") boolean keepsSpaces,
    @Option(letter = 'q', doc = "A value in double quotes is a string, with backslash escapes.")
        boolean quotes,
    @Option(letter = 'o', doc = "Quotes are escaped by doubling, and may span lines.")
        boolean doubledQuotes,
    @Option(letter = 'a', doc = "A value in single quotes is a string.") boolean singleQuotes,
    @Option(letter = 'p', doc = "Do not split inside brackets.") boolean brackets,
    @Option(letter = 'l', doc = "A backslash at its end continues a line.") boolean continues,
    @Option(letter = 'd', doc = "Drop rows that are too long or do not fit the declared types.")
        boolean dropsMisfits,
    @Option(letter = 'n', doc = "Drop rows that are too short, and cut those that are too long.")
        boolean dropsShort,
    @Option(letter = 'v', doc = "Fail on a row that @d or @n would drop.") boolean verifies,
    @Option(letter = 'e', doc = "A listed field that is missing is null.") boolean allowsMissing) {

  /** The options that {@code T} and {@code iselect} have. */
  public static TextOptions basic(
      boolean titles, boolean comma, boolean quotes, boolean doubledQuotes, boolean allowsMissing) {
    return new TextOptions(
        titles,
        comma,
        false,
        false,
        false,
        false,
        false,
        quotes,
        doubledQuotes,
        false,
        false,
        false,
        false,
        false,
        false,
        allowsMissing);
  }

  boolean dropsSilently() {
    return dropsMisfits && !verifies;
  }
}
