package dev.spar.parser;

/**
 * A cell, classified by its first characters and ready to be parsed.
 *
 * @param text the text without any {@code @name:}, with its continuation cells appended and the
 *     names of cells replaced by their addresses
 * @param bodyStart the offset in {@code text} of the expression, the statement's arguments, the SQL
 *     or the string's content
 * @param options the letters after the {@code @} of a statement's keyword
 * @param skipsBlock whether it starts with {@code ==}, {@code >>} or {@code //}
 */
public record Cell(
    Address address, Kind kind, String text, int bodyStart, String options, boolean skipsBlock) {

  public enum Kind {
    BLANK,
    COMMENT,
    CONSTANT,
    /** {@code 'text}. */
    STRING,
    CALCULATION,
    EXECUTION,
    /** Any cell that starts with {@code $}. */
    SQL,
    IF,
    ELSE_IF,
    ELSE,
    FOR,
    NEXT,
    BREAK,
    FUNC,
    RETURN,
    RESULT,
    END,
    CLEAR,
    GOTO,
    FORK,
    REDUCE,
    TRY,
    CURSOR;

    /** Whether the text is run, and is not data or a remark. */
    public boolean isCode() {
      return this != BLANK && this != COMMENT && this != CONSTANT && this != STRING;
    }

    /** Whether the body is an expression. */
    public boolean isFormula() {
      return this == CALCULATION || this == EXECUTION;
    }
  }

  Cell withText(String newText) {
    return new Cell(address, kind, newText, bodyStart, options, skipsBlock);
  }
}
