package dev.spar.parser;

import java.util.ArrayList;
import java.util.List;

/** Cuts text into tokens. It accepts anything: every character but white space is in a token. */
public final class Lexer {
  private static final String SYMBOLS = "+-*/\\%=&|^!<>,;:.()[]{}\"'";
  private static final String DOUBLED_OPERATORS = "+-*/\\%&|";

  private final String text;
  private final List<Token> tokens = new ArrayList<>();
  private int position;

  private Lexer(String text, int from) {
    this.text = text;
    this.position = spaceEnd(text, from);
  }

  /** The tokens from an offset to the end, with spans that are offsets into {@code text}. */
  public static List<Token> tokens(String text, int from) {
    Lexer lexer = new Lexer(text, from);
    while (lexer.position < text.length()) {
      lexer.readToken();
    }
    return lexer.tokens;
  }

  static int wordEnd(String text, int start) {
    int end = start;
    while (end < text.length() && isWordPart(text.charAt(end))) {
      end++;
    }
    return end;
  }

  static int spaceEnd(String text, int start) {
    int end = start;
    while (end < text.length() && Character.isWhitespace(text.charAt(end))) {
      end++;
    }
    return end;
  }

  private static boolean isWordPart(char c) {
    return SYMBOLS.indexOf(c) < 0 && !Character.isWhitespace(c);
  }

  private void readToken() {
    char c = text.charAt(position);
    int numberEnd = numberMayStartWith(c) ? Numbers.end(text, position) : position;
    if (numberEnd > position) {
      add(Token.Kind.NUMBER, numberEnd);
    } else if (text.startsWith("$[", position)) {
      addQuoted(Token.Kind.STRING, Quotes.bracketEnd(text, position + 1));
    } else if (text.startsWith("#'", position)) {
      addQuoted(Token.Kind.QUOTED_NAME, Quotes.end(text, position + 1));
    } else if (isWordPart(c)) {
      add(Token.Kind.WORD, wordEnd(text, position));
    } else {
      readSymbol(c);
    }
  }

  /** In {@code x.5} the dot is the operator and {@code 5} is the name of a field. */
  private boolean numberMayStartWith(char c) {
    if (c == '.') {
      return tokens.isEmpty() || !previous().endsOperand();
    }
    return c >= '0' && c <= '9' && (tokens.isEmpty() || previous().kind() != Token.Kind.DOT);
  }

  private Token previous() {
    return tokens.get(tokens.size() - 1);
  }

  private void readSymbol(char c) {
    switch (c) {
      case '"' -> addQuoted(Token.Kind.STRING, Quotes.end(text, position));
      case '\'' -> addQuoted(Token.Kind.QUOTED_NAME, Quotes.end(text, position));
      case '(', '[', '{' -> add(Token.Kind.OPEN, position + 1);
      case ')', ']', '}' -> add(Token.Kind.CLOSE, position + 1);
      case ',', ';', ':' -> add(Token.Kind.SEPARATOR, position + 1);
      case '.' -> add(Token.Kind.DOT, position + 1);
      default -> add(Token.Kind.OPERATOR, position + operatorLength(c));
    }
  }

  private int operatorLength(char first) {
    char second = position + 1 < text.length() ? text.charAt(position + 1) : ' ';
    return second == '=' || (second == first && DOUBLED_OPERATORS.indexOf(first) >= 0) ? 2 : 1;
  }

  private void addQuoted(Token.Kind kind, int end) {
    if (end == Quotes.UNCLOSED) {
      add(Token.Kind.UNCLOSED, text.length());
    } else {
      add(kind, end);
    }
  }

  private void add(Token.Kind kind, int end) {
    tokens.add(new Token(kind, new Span(position, end), text.substring(position, end)));
    position = spaceEnd(text, end);
  }
}
