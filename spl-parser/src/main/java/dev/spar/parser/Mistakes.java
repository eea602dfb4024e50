package dev.spar.parser;

import dev.spar.parser.Token.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Words the error for tokens that break the grammar, after the likeliest cause. */
final class Mistakes {
  private static final int MAX_SHOWN = 30;

  private final String text;
  private final List<Token> tokens;

  Mistakes(String text, List<Token> tokens) {
    this.text = text;
    this.tokens = tokens;
  }

  /** The token at {@code index}, or the end of the text, stands where an operand must. */
  SyntaxException missingOperand(int index) {
    if (index == 0) {
      Token first = tokens.get(0);
      return startsLikeFormula(first) && spacesBefore(0) > 0
          ? spacesForTab(0)
          : error(index, "a value is missing before " + first.text(), first.span(), null);
    }
    Token before = tokens.get(index - 1);
    String pair = before.text() + (index < tokens.size() ? tokens.get(index).text() : "");
    String hint =
        switch (pair) {
          case "<>" -> "Write != for \"not equal\".";
          case "=>" -> "Write >= for \"at least\".";
          case "=<" -> "Write <= for \"at most\".";
          case "===", "!==" -> "Compare with == or !=.";
          default -> null;
        };
    return error(index, "a value is missing after " + before.text(), before.span(), hint);
  }

  SyntaxException missingMember(int dot) {
    return error(dot, "a field, a function or ( must follow the dot", tokens.get(dot).span(), null);
  }

  SyntaxException notAssignable(Syntax target, Token operator) {
    return error(
        tokens.indexOf(operator),
        "cannot assign to " + shown(target.span()),
        target.span(),
        "To compare, write ==. To assign inside a larger expression, use parentheses: a&&(b=1).");
  }

  /** The token at {@code index} follows a complete expression. */
  SyntaxException unexpected(int index) {
    Token token = tokens.get(index);
    if (token.kind() == Kind.SEPARATOR) {
      return error(
          index,
          "unexpected " + token.text(),
          token.span(),
          "It only separates the parameters of a function or a statement.");
    }
    if (CellClassifier.keyword(token.text()) != null
        && spacesBefore(index) > 0
        && isOutermost(index)) {
      return spacesForTab(index);
    }
    String hint =
        switch (token.text()) {
          case "and", "AND" -> "Write && for \"and\".";
          case "or", "OR" -> "Write || for \"or\".";
          case "as", "AS" -> "Name a field with a colon: x:name.";
          default -> "A name that holds spaces needs single quotes: 'unit price'.";
        };
    return error(
        index,
        "an operator or a comma is missing before " + shown(token.span()),
        token.span(),
        hint);
  }

  /** Refuses {@code f(x) =y} with a wide gap, which is grammatical but surely two cells. */
  void checkNoCellStartsAt(int index) {
    if (tokens.get(index).is("=") && startsCell(index)) {
      throw spacesForTab(index);
    }
  }

  /** The error as worded, unless a second cell seems to begin at or before token {@code index}. */
  private SyntaxException error(int index, String message, Span span, @Nullable String hint) {
    int depth = 0;
    for (int i = 0; i <= index && i < tokens.size(); i++) {
      if (depth == 0 && startsCell(i)) {
        return spacesForTab(i);
      }
      depth += depthChange(tokens.get(i));
    }
    return new SyntaxException(message, span, hint);
  }

  private boolean isOutermost(int index) {
    int depth = 0;
    for (int i = 0; i < index; i++) {
      depth += depthChange(tokens.get(i));
    }
    return depth == 0;
  }

  private static int depthChange(Token token) {
    return switch (token.kind()) {
      case OPEN -> 1;
      case CLOSE -> -1;
      default -> 0;
    };
  }

  private boolean startsCell(int index) {
    if (index == 0 || spacesBefore(index) < 2 || !tokens.get(index - 1).endsOperand()) {
      return false;
    }
    Token token = tokens.get(index);
    return token.endsOperand() || startsLikeFormula(token);
  }

  private boolean startsLikeFormula(Token token) {
    int end = token.span().end();
    return "=>/".indexOf(token.text().charAt(0)) >= 0 && Lexer.spaceEnd(text, end) == end;
  }

  private int spacesBefore(int index) {
    int start = tokens.get(index).span().start();
    int count = 0;
    while (count < start && text.charAt(start - count - 1) == ' ') {
      count++;
    }
    return count;
  }

  private SyntaxException spacesForTab(int index) {
    int start = tokens.get(index).span().start();
    return new SyntaxException(
        shown(new Span(start, text.length())) + " looks like another cell, after spaces and no tab",
        new Span(start - spacesBefore(index), start),
        "Separate cells with a tab. Some editors and web pages turn tabs into spaces.");
  }

  private String shown(Span span) {
    String whole = span.in(text);
    return whole.length() <= MAX_SHOWN ? whole : whole.substring(0, MAX_SHOWN) + "...";
  }
}
