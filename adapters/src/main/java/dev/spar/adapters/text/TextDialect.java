package dev.spar.adapters.text;

import dev.spar.adapters.file.ReadingRules;
import dev.spar.adapters.table.SpelledNumber;
import dev.spar.core.error.SplException;
import org.jspecify.annotations.Nullable;

/**
 * How a file's lines split into fields.
 *
 * @param separator empty if they do not
 * @param csv whether the rules for CSV apply, which also let the file choose its separator
 * @param lineEnd that of the file's first record
 * @param marks null unless commas may mark decimals
 */
record TextDialect(
    String separator,
    boolean csv,
    Quoting doubleQuotes,
    Quoting singleQuotes,
    boolean brackets,
    boolean continues,
    boolean trims,
    String lineEnd,
    @Nullable DecimalMarks marks,
    ReadingRules rules) {

  /** What a quote at the start of a field means. */
  enum Quoting {
    NONE,
    /** RFC 4180: the content is typed as if it had no quotes. */
    CSV,
    /** The content is a string with backslash escapes, on one line. */
    ESCAPED,
    /** The content is a string in which a quote is doubled. */
    DOUBLED,
    /** Likewise, but the quotes stay part of the value. */
    KEPT;

    boolean spansLines() {
      return this != NONE && this != ESCAPED;
    }
  }

  static TextDialect of(TextOptions options, @Nullable String separator, ReadingRules rules) {
    if (options.wholeLines()) {
      return unsplit(options.continues());
    }
    boolean csv = options.comma() && (separator == null || separator.isEmpty());
    Quoting literal = options.doubledQuotes() ? Quoting.DOUBLED : Quoting.ESCAPED;
    Quoting doubles = csv && !options.brackets() ? Quoting.CSV : Quoting.NONE;
    if (options.quotes() || options.doubledQuotes()) {
      doubles = options.quotes() ? literal : Quoting.KEPT;
    }
    return new TextDialect(
        separator(separator, options.comma()),
        csv,
        doubles,
        options.singleQuotes() ? literal : Quoting.NONE,
        options.brackets(),
        options.continues(),
        !options.keepsSpaces(),
        "\n",
        null,
        options.sequences() ? ReadingRules.PLAIN : rules);
  }

  /** That of lines which are not split. */
  static TextDialect unsplit(boolean continues) {
    return new TextDialect(
        "",
        false,
        Quoting.NONE,
        Quoting.NONE,
        false,
        continues,
        false,
        "\n",
        null,
        ReadingRules.PLAIN);
  }

  /** That of the text cells of a sheet, whose numbers are read as those of CSV. */
  static TextDialect ofCells(ReadingRules rules) {
    return new TextDialect(
        ",", true, Quoting.NONE, Quoting.NONE, false, false, true, "\n", null, rules);
  }

  /** The separator that a script means by an argument and the option {@code @c}. */
  static String separator(@Nullable String given, boolean comma) {
    if (given == null || given.isEmpty()) {
      return comma ? "," : "\t";
    }
    if (given.contains("\n") || given.contains("\r")) {
      throw SplException.badArgument("a separator cannot hold a line end");
    }
    return given;
  }

  TextDialect separatedBy(String other) {
    return new TextDialect(
        other, csv, doubleQuotes, singleQuotes, brackets, continues, trims, lineEnd, marks, rules);
  }

  /** With the habits of a text whose first record has this line end. */
  TextDialect in(TextBytes text, String firstLineEnd) {
    DecimalMarks found =
        hasDecimalComma() && rules.decimalMark() == 0 ? new DecimalMarks(text) : null;
    return new TextDialect(
        separator,
        csv,
        doubleQuotes,
        singleQuotes,
        brackets,
        continues,
        trims,
        firstLineEnd,
        found,
        rules);
  }

  /** Whether {@code 1.250} might yet be 1250, as it is where commas mark decimals. */
  boolean mayGroupByPoints() {
    return marks != null && !marks.areKnownToBePoints();
  }

  /** Likewise, once the whole text has been searched for numbers that tell. */
  boolean groupsByPointsPerhaps() {
    return marks != null && !marks.arePoints();
  }

  /** The number that a trimmed text spells other than plainly, if the rules allow that; or null. */
  @Nullable SpelledNumber amount(String bare) {
    boolean allowed =
        rules.tidies()
            || rules.decimalMark() != 0
            || (groupsThousands() && CommaNumbers.isGrouped(bare))
            || (hasDecimalComma() && CommaNumbers.hasDecimalComma(bare));
    return allowed ? SpelledNumber.amount(bare) : null;
  }

  boolean groupsThousands() {
    return csv && separator.equals(",");
  }

  boolean hasDecimalComma() {
    return csv && separator.equals(";");
  }

  /** Whether a line without double quotes splits at every occurrence of one byte. */
  boolean isSimple() {
    boolean oneByte = separator.isEmpty() || (separator.length() == 1 && separator.charAt(0) < 128);
    return oneByte
        && !separator.equals("\"")
        && singleQuotes == Quoting.NONE
        && !brackets
        && !continues;
  }

  /** The characters without which no record spans lines. */
  String lineJoiners() {
    return (doubleQuotes.spansLines() ? "\"" : "")
        + (singleQuotes.spansLines() ? "'" : "")
        + (continues ? "\\" : "");
  }
}
