package dev.spar.ide.edit;

import dev.spar.parser.Address;
import dev.spar.parser.Cell;
import dev.spar.parser.Lexer;
import dev.spar.parser.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rewrites the cell references in code, after rows or columns have moved. */
final class References {
  /** Stands for a cell that was deleted. It is not valid SPL, so it is marked as an error. */
  static final String DELETED = "#REF!";

  private final Sheet before;
  private final Sheet after;

  References(Sheet before, Sheet after) {
    this.before = before;
    this.after = after;
  }

  /** The new text of the cell that stood at an address. */
  String adjusted(Address cell) {
    return adjusted(before.text(cell), before.codeStart(cell), before.kind(cell) == Cell.Kind.SQL);
  }

  private String adjusted(String text, int from, boolean sql) {
    List<Token> tokens = sql ? splInSql(Lexer.tokens(text, from)) : Lexer.tokens(text, from);
    Deque<String> brackets = new ArrayDeque<>();
    StringBuilder result = new StringBuilder();
    int copied = 0;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      String replacement = token.text();
      if (token.kind() == Token.Kind.OPEN) {
        brackets.push(textAt(tokens, i - 1).equals("$") ? "$" + token.text() : token.text());
      } else if (token.kind() == Token.Kind.CLOSE) {
        brackets.poll();
      } else if (token.kind() == Token.Kind.STRING && token.text().startsWith("$[")) {
        replacement = adjusted(token.text(), 2, false);
      } else if (token.kind() == Token.Kind.WORD && !textAt(tokens, i - 1).equals(".")) {
        boolean mayBeRange = "[".equals(brackets.peek()) || "$(".equals(brackets.peek());
        replacement = word(token.text(), mayBeRange ? otherCorner(tokens, i) : null);
      }
      result.append(text, copied, token.span().start()).append(replacement);
      copied = token.span().end();
    }
    return result.append(text, copied, text.length()).toString();
  }

  /** In SQL only the connection, what stands in braces and the arguments after ; are SPL. */
  private static List<Token> splInSql(List<Token> tokens) {
    List<Token> spl = new ArrayList<>();
    boolean inConnection = textAt(tokens, 0).equals("(");
    boolean inArguments = false;
    int braces = 0;
    for (Token token : tokens) {
      braces += token.text().equals("{") ? 1 : token.text().equals("}") ? -1 : 0;
      inConnection &= !token.text().equals(")") && !token.text().equalsIgnoreCase("select");
      inArguments |= braces == 0 && token.text().equals(";");
      if (inConnection || inArguments || braces > 0) {
        spl.add(token);
      }
    }
    return spl;
  }

  private static String textAt(List<Token> tokens, int index) {
    return index >= 0 && index < tokens.size() ? tokens.get(index).text() : "";
  }

  private static @Nullable Address otherCorner(List<Token> tokens, int index) {
    int side = textAt(tokens, index + 1).equals(":") ? 1 : -1;
    return textAt(tokens, index + side).equals(":")
        ? Address.parse(textAt(tokens, index + 2 * side))
        : null;
  }

  private String word(String word, @Nullable Address otherCorner) {
    String mark = word.startsWith("#") ? "#" : "";
    String written = word.substring(mark.length());
    Address old = Address.parse(written);
    if (old == null || !before.grid().contains(old)) {
      return word;
    }
    boolean columnFixed = written.startsWith("$");
    boolean rowFixed = written.lastIndexOf('$') > 0;
    int row = rowFixed ? old.row() : moved(Axis.ROWS, old, otherCorner);
    int column = columnFixed ? old.column() : moved(Axis.COLUMNS, old, otherCorner);
    if (row == 0 || column == 0) {
      return DELETED;
    }
    return mark
        + (columnFixed ? "$" : "")
        + Axis.COLUMNS.label(column)
        + (rowFixed ? "$" : "")
        + row;
  }

  /**
   * The new position of a cell's row or column, or 0. A corner of a range stays at its end of the
   * lines that are left of the range, so that deleting or moving a corner drops no other line.
   */
  private int moved(Axis axis, Address cell, @Nullable Address otherCorner) {
    int own = axis.of(cell);
    int other = otherCorner == null ? own : Math.min(before.count(axis), axis.of(otherCorner));
    IntStream left =
        IntStream.rangeClosed(Math.min(own, other), Math.max(own, other))
            .map(line -> after.position(before, axis, line))
            .filter(position -> position > 0);
    return (own < other ? left.min() : left.max()).orElse(0);
  }
}
