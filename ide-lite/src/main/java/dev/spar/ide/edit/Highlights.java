package dev.spar.ide.edit;

import dev.spar.parser.Address;
import dev.spar.parser.Cell;
import dev.spar.parser.Lexer;
import dev.spar.parser.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Tells what each stretch of a cell's text is, for colouring. */
public final class Highlights {
  public enum Role {
    PLAIN,
    KEYWORD,
    FUNCTION,
    OPTION,
    CELL,
    STRING,
    NUMBER,
    COMMENT,
    CONSTANT
  }

  public record Stretch(int start, int end, Role role) {}

  private static final Set<String> WORDS = Set.of("true", "false", "null", "~", "#", "~~", "@");
  private static final Set<String> SQL_WORDS =
      Set.of(
          "select",
          "from",
          "where",
          "group",
          "order",
          "by",
          "having",
          "join",
          "left",
          "full",
          "on",
          "as",
          "and",
          "or",
          "not",
          "in",
          "with",
          "union",
          "limit",
          "distinct",
          "desc");

  private final List<Stretch> stretches = new ArrayList<>();
  private int covered;

  private Highlights() {}

  /** Stretches that cover the whole text, in order. */
  public static List<Stretch> of(Sheet sheet, Address cell) {
    String text = sheet.text(cell);
    Cell.Kind kind = sheet.kind(cell);
    Highlights found = new Highlights();
    found.upTo(
        sheet.codeStart(cell),
        kind.isCode() ? Role.KEYWORD : kind == Cell.Kind.COMMENT ? Role.COMMENT : Role.CONSTANT);
    for (Token token : Lexer.tokens(text, sheet.codeStart(cell))) {
      found.upTo(token.span().start(), Role.PLAIN);
      Role role = role(token, text, sheet, kind == Cell.Kind.SQL);
      int options = role == Role.FUNCTION ? token.text().indexOf('@') : -1;
      if (options >= 0) {
        found.upTo(token.span().start() + options, role);
      }
      found.upTo(token.span().end(), options >= 0 ? Role.OPTION : role);
    }
    found.upTo(text.length(), Role.PLAIN);
    return found.stretches;
  }

  private void upTo(int end, Role role) {
    if (end > covered) {
      stretches.add(new Stretch(covered, end, role));
      covered = end;
    }
  }

  private static Role role(Token token, String text, Sheet sheet, boolean sql) {
    return switch (token.kind()) {
      case NUMBER -> Role.NUMBER;
      case STRING, UNCLOSED -> Role.STRING;
      case QUOTED_NAME -> sql ? Role.STRING : Role.PLAIN;
      case WORD -> {
        String word = token.text();
        Address address = Address.parse(word.startsWith("#") ? word.substring(1) : word);
        if (address != null
            && sheet.grid().contains(address)
            && !text.startsWith(".", token.span().start() - 1)) {
          yield Role.CELL;
        } else if (WORDS.contains(word)
            || (sql && SQL_WORDS.contains(word.toLowerCase(Locale.ROOT)))) {
          yield Role.KEYWORD;
        }
        yield text.startsWith("(", token.span().end()) || word.contains("@")
            ? Role.FUNCTION
            : Role.PLAIN;
      }
      default -> Role.PLAIN;
    };
  }
}
