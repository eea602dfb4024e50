package dev.spar.parser;

import java.util.ArrayList;
import java.util.List;

/** The {@code .spl} format: parameter lines, then a line for each row, with tabs between cells. */
public final class SplText {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private SplText() {}

  /**
   * Reads a script, whose lines may end in LF, CRLF or CR.
   *
   * @throws ScriptFormatException if the grid is too large
   */
  public static Grid read(String text) {
    List<Parameter> parameters = new ArrayList<>();
    List<List<String>> rows = new ArrayList<>();
    int width = 0;
    int start = text.startsWith(BYTE_ORDER_MARK) ? 1 : 0;
    while (start < text.length()) {
      int end = lineEnd(text, start);
      String line = text.substring(start, end);
      if (rows.isEmpty() && line.startsWith("#")) {
        parameters.add(parameter(line));
      } else {
        width = Math.max(width, cellCount(line));
        Grid.checkSize(rows.size() + 1, width);
        rows.add(line.isEmpty() ? List.of() : List.of(line.split("\t", -1)));
      }
      start = end + (text.startsWith("\r\n", end) ? 2 : 1);
    }
    return Grid.of(parameters, rows);
  }

  private static int lineEnd(String text, int start) {
    int end = start;
    while (end < text.length() && text.charAt(end) != '\n' && text.charAt(end) != '\r') {
      end++;
    }
    return end;
  }

  private static int cellCount(String line) {
    int count = 1;
    for (int tab = line.indexOf('\t'); tab >= 0; tab = line.indexOf('\t', tab + 1)) {
      count++;
    }
    return count;
  }

  private static Parameter parameter(String line) {
    int equals = line.indexOf('=');
    if (equals < 0) {
      return new Parameter(line.substring(1), null, null);
    }
    String text = line.substring(equals + 1);
    return new Parameter(line.substring(1, equals), text.isEmpty() ? null : text, null);
  }

  /**
   * Text that means the same as the grid. A tab or line end in a formula becomes a space, or an
   * escape inside a string.
   *
   * @throws ScriptFormatException if a cell or a parameter cannot be written without changing it
   */
  public static String write(Grid grid) {
    StringBuilder out = new StringBuilder();
    for (Parameter parameter : grid.parameters()) {
      out.append(ParameterLine.of(parameter)).append('\n');
    }
    // The width decides which words are addresses, so some row has to reach it.
    int firstRowWidth = grid.columns();
    for (int row = 1; row <= grid.rows(); row++) {
      if (filledWidth(grid, row) == grid.columns()) {
        firstRowWidth = 0;
      }
    }
    for (int row = 1; row <= grid.rows(); row++) {
      int width = Math.max(filledWidth(grid, row), row == 1 ? firstRowWidth : 0);
      for (int column = 1; column <= width; column++) {
        out.append(column > 1 ? "\t" : "").append(cellText(grid, new Address(row, column)));
      }
      out.append('\n');
    }
    return out.toString();
  }

  private static int filledWidth(Grid grid, int row) {
    int width = grid.columns();
    while (width > 0 && grid.text(new Address(row, width)).isEmpty()) {
      width--;
    }
    return width;
  }

  private static String cellText(Grid grid, Address address) {
    String text = grid.text(address);
    if (hasBreak(text)) {
      Cell cell = grid.alone(address);
      String name = text.substring(0, text.length() - cell.text().length());
      return withSpaces(name) + onOneLine(cell);
    }
    // As the first thing in the file these would not be read as part of a cell.
    boolean misread = text.startsWith("#") || text.startsWith(BYTE_ORDER_MARK);
    return misread && address.row() == 1 && address.column() == 1 ? "'" + text : text;
  }

  private static String onOneLine(Cell cell) {
    String text = cell.text();
    if (cell.kind() == Cell.Kind.COMMENT || !hasBreak(text)) {
      return withSpaces(text);
    }
    if (!cell.kind().isCode()) {
      throw unwritable(cell, "its constant holds a tab or a line end");
    }
    boolean sql = cell.kind() == Cell.Kind.SQL;
    StringBuilder line = new StringBuilder();
    int copied = 0;
    for (Token token : Lexer.tokens(text, cell.bodyStart())) {
      if (sql && token.is("--") && lineEnd(text, token.span().end()) < text.length()) {
        throw unwritable(cell, "on one line its SQL comment would swallow what follows");
      }
      if (hasBreak(token.text())) {
        if (sql || token.kind() != Token.Kind.STRING) {
          throw unwritable(cell, "it has a tab or a line end in quotes that allow no escapes");
        }
        line.append(text, copied, token.span().start());
        line.append(Quotes.enclose(Quotes.content(token.text())));
        copied = token.span().end();
      }
    }
    return withSpaces(line.append(text, copied, text.length()).toString());
  }

  private static boolean hasBreak(String text) {
    return text.indexOf('\t') >= 0 || hasLineEnd(text);
  }

  static boolean hasLineEnd(String text) {
    return lineEnd(text, 0) < text.length();
  }

  private static String withSpaces(String text) {
    return text.replace("\r\n", " ").replace('\n', ' ').replace('\r', ' ').replace('\t', ' ');
  }

  private static ScriptFormatException unwritable(Cell cell, String reason) {
    return new ScriptFormatException(
        "cell " + cell.address() + " cannot be written as .spl text: " + reason);
  }
}
