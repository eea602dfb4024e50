package dev.spar.parser;

/** A piece of an expression; {@code text} is as written, with any quotes. */
public record Token(Kind kind, Span span, String text) {
  public enum Kind {
    NUMBER,
    /** {@code "text"} or {@code $[text]}. */
    STRING,
    /** {@code 'name'} or {@code #'name'}. */
    QUOTED_NAME,
    /** A name with any {@code @options}, a cell, {@code true}, {@code ~}, {@code #2} and so on. */
    WORD,
    OPERATOR,
    DOT,
    /** {@code ,} {@code ;} or {@code :}. */
    SEPARATOR,
    OPEN,
    CLOSE,
    /** A string or quoted name that is still open at the end of the text. */
    UNCLOSED
  }

  boolean is(String symbol) {
    return text.equals(symbol);
  }

  boolean endsOperand() {
    return switch (kind) {
      case NUMBER, STRING, QUOTED_NAME, WORD, CLOSE -> true;
      case OPERATOR, DOT, SEPARATOR, OPEN, UNCLOSED -> false;
    };
  }
}
