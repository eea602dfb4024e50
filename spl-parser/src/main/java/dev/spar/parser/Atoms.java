package dev.spar.parser;

import dev.spar.parser.Syntax.Symbol;
import org.jspecify.annotations.Nullable;

/** The leaves of the tree: what a single token stands for. */
final class Atoms {
  private static final int NO_NUMBER = -1;
  private static final int MAX_DIGITS = 9;

  private Atoms() {}

  static Syntax number(Token token) {
    Object value = Numbers.value(token.text());
    if (value == null) {
      throw new SyntaxException(
          "the number is too big for a long", token.span(), "Leave out the L to get a float.");
    }
    return new Syntax.Literal(token.span(), value);
  }

  static Syntax quotedName(Token token) {
    String text = token.text();
    // A backslash stays in a name, though it keeps the quote after it from closing.
    String name = text.substring(text.indexOf('\'') + 1, text.length() - 1);
    return text.startsWith("#")
        ? new Syntax.Marked(token.span(), name)
        : new Syntax.Word(token.span(), name, true);
  }

  static Syntax word(Token token) {
    Span span = token.span();
    return switch (token.text()) {
      case "null" -> new Syntax.Literal(span, null);
      case "true" -> new Syntax.Literal(span, true);
      case "false" -> new Syntax.Literal(span, false);
      case "NaN" -> new Syntax.Literal(span, Double.NaN);
      case "Infinity" -> new Syntax.Literal(span, Double.POSITIVE_INFINITY);
      default -> symbolOrName(token);
    };
  }

  private static Syntax symbolOrName(Token token) {
    Symbol symbol = symbol(token);
    if (symbol != null) {
      return symbol;
    }
    return token.text().startsWith("#")
        ? new Syntax.Marked(token.span(), token.text().substring(1))
        : new Syntax.Word(token.span(), token.text(), false);
  }

  static @Nullable Symbol symbol(Token token) {
    Span span = token.span();
    return switch (token.text()) {
      case "~" -> new Symbol(span, Symbol.Kind.MEMBER, NO_NUMBER);
      case "~~" -> new Symbol(span, Symbol.Kind.RUNNING_VALUE, NO_NUMBER);
      case "#" -> new Symbol(span, Symbol.Kind.POSITION, NO_NUMBER);
      case "@" -> new Symbol(span, Symbol.Kind.THIS_CELL, NO_NUMBER);
      case "?" -> new Symbol(span, Symbol.Kind.ARGUMENT, NO_NUMBER);
      case "??" -> new Symbol(span, Symbol.Kind.CODE_BLOCK, NO_NUMBER);
      default -> numberedSymbol(token);
    };
  }

  private static @Nullable Symbol numberedSymbol(Token token) {
    String text = token.text();
    char sign = text.charAt(0);
    if ((sign != '#' && sign != '?') || Numbers.digitsEnd(text, 1) < text.length()) {
      return null;
    }
    if (text.length() - 1 > MAX_DIGITS) {
      throw new SyntaxException("the number after " + sign + " is too big", token.span(), null);
    }
    Symbol.Kind kind = sign == '#' ? Symbol.Kind.FIELD_NUMBER : Symbol.Kind.ARGUMENT;
    return new Symbol(token.span(), kind, Integer.parseInt(text.substring(1)));
  }

  /** After a dot any word is a name, {@code true} and {@code 2024} too. */
  static Syntax.Word fieldName(Token token) {
    if (token.kind() == Token.Kind.WORD) {
      return new Syntax.Word(token.span(), token.text(), false);
    }
    if (quotedName(token) instanceof Syntax.Word word) {
      return word;
    }
    throw new SyntaxException(
        "a quoted name after a dot cannot start with #", token.span(), "Leave out the #.");
  }

  /** The part of {@code name@options} before the {@code @}. */
  static Syntax.Word functionName(Token token) {
    int at = token.text().indexOf('@');
    String name = at < 0 ? token.text() : token.text().substring(0, at);
    int start = token.span().start();
    return new Syntax.Word(new Span(start, start + name.length()), name, false);
  }

  static String options(Token token) {
    int at = token.text().indexOf('@');
    return at < 0 ? "" : token.text().substring(at + 1);
  }
}
