package dev.spar.parser;

import java.util.ArrayList;
import java.util.List;

/** Checks that quotes and brackets balance, before the grammar could blame something else. */
final class Brackets {
  private Brackets() {}

  static void check(List<Token> tokens) {
    if (!tokens.isEmpty() && tokens.get(tokens.size() - 1).kind() == Token.Kind.UNCLOSED) {
      throw unclosedQuote(tokens.get(tokens.size() - 1));
    }
    List<Token> open = new ArrayList<>();
    for (Token token : tokens) {
      if (token.kind() == Token.Kind.OPEN) {
        open.add(token);
      } else if (token.kind() == Token.Kind.CLOSE) {
        if (open.isEmpty()) {
          throw new SyntaxException(
              "the bracket " + token.text() + " closes nothing",
              token.span(),
              "Remove it, or add the opening bracket.");
        }
        checkMatch(open.remove(open.size() - 1), token);
      }
    }
    if (!open.isEmpty()) {
      Token opener = open.get(open.size() - 1);
      throw new SyntaxException(
          "the bracket " + opener.text() + " is never closed",
          opener.span(),
          "Add the missing "
              + closerOf(opener)
              + ". A formula goes on in the next cell only if its last character is , ; or (.");
    }
  }

  private static void checkMatch(Token opener, Token closer) {
    if (!closer.is(closerOf(opener))) {
      throw new SyntaxException(
          "the bracket " + opener.text() + " is closed by " + closer.text(),
          closer.span(),
          "Close it with " + closerOf(opener) + " first.");
    }
  }

  private static String closerOf(Token opener) {
    return switch (opener.text()) {
      case "(" -> ")";
      case "[" -> "]";
      default -> "}";
    };
  }

  private static SyntaxException unclosedQuote(Token token) {
    String text = token.text();
    if (text.startsWith("$")) {
      return new SyntaxException(
          "the string $[ is never closed",
          token.span(),
          "End it with ], and balance the brackets and quotes inside it.");
    }
    char quote = text.startsWith("\"") ? '"' : '\'';
    String hint = "Add the closing " + quote + ".";
    if (text.contains("\\" + quote)) {
      hint = "A backslash keeps the quote after it from closing; write \\\\ for a backslash.";
    } else if (LookAlikes.holdsTypographicQuote(text)) {
      hint = "A typographic quote does not close it; type a plain " + quote + " instead.";
    }
    return new SyntaxException("the quote " + quote + " is never closed", token.span(), hint);
  }
}
