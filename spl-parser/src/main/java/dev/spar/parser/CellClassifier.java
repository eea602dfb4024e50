package dev.spar.parser;

import dev.spar.parser.Cell.Kind;
import org.jspecify.annotations.Nullable;

/** Tells the kind of a cell from its own text. */
final class CellClassifier {
  private CellClassifier() {}

  static Cell classify(Address address, String text) {
    if (text.isEmpty()) {
      return new Cell(address, Kind.BLANK, text, 0, "", false);
    }
    return switch (text.charAt(0)) {
      case '=' -> signed(address, Kind.CALCULATION, text);
      case '>' -> signed(address, Kind.EXECUTION, text);
      case '/' -> signed(address, Kind.COMMENT, text);
      case '$' -> new Cell(address, Kind.SQL, text, 1, "", false);
      case '\'' -> new Cell(address, Kind.STRING, text, 1, "", false);
      default -> statementOrConstant(address, text);
    };
  }

  static @Nullable Kind keyword(String word) {
    return switch (word) {
      case "if" -> Kind.IF;
      case "elseif" -> Kind.ELSE_IF;
      case "else" -> Kind.ELSE;
      case "for" -> Kind.FOR;
      case "next" -> Kind.NEXT;
      case "break" -> Kind.BREAK;
      case "func" -> Kind.FUNC;
      case "return" -> Kind.RETURN;
      case "result" -> Kind.RESULT;
      case "end" -> Kind.END;
      case "clear" -> Kind.CLEAR;
      case "goto" -> Kind.GOTO;
      case "fork" -> Kind.FORK;
      case "reduce" -> Kind.REDUCE;
      case "try" -> Kind.TRY;
      case "cursor" -> Kind.CURSOR;
      default -> null;
    };
  }

  private static Cell signed(Address address, Kind kind, String text) {
    boolean doubled = text.length() > 1 && text.charAt(1) == text.charAt(0);
    return new Cell(address, kind, text, doubled ? 2 : 1, "", doubled);
  }

  private static Cell statementOrConstant(Address address, String text) {
    int end = keywordEnd(text, 0);
    Kind kind = keyword(text.substring(0, end));
    if (kind == null) {
      return new Cell(address, Kind.CONSTANT, text, 0, "", false);
    }
    if (kind == Kind.ELSE) {
      int second = Lexer.spaceEnd(text, end);
      if (text.startsWith("if", second) && keywordEnd(text, second) == second + 2) {
        kind = Kind.ELSE_IF;
        end = second + 2;
      }
    }
    if (!text.startsWith("@", end)) {
      return new Cell(address, kind, text, end, "", false);
    }
    int optionsEnd = Lexer.wordEnd(text, end);
    return new Cell(address, kind, text, optionsEnd, text.substring(end + 1, optionsEnd), false);
  }

  /**
   * A look-alike ends the keyword too: a pasted {@code for} with a non-breaking space must fail as
   * a statement, not pass as a constant whose block then runs once.
   */
  private static int keywordEnd(String text, int start) {
    int wordEnd = Lexer.wordEnd(text, start);
    int end = start;
    while (end < wordEnd && text.charAt(end) != '@' && !LookAlikes.isLookAlike(text.charAt(end))) {
      end++;
    }
    return end;
  }
}
