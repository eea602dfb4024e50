package dev.spar.parser;

import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Expands {@code ${x}} and {@code $(A1:C1)} in the text of a cell, before it is parsed. */
public final class Macros {
  private static final int NONE = -1;

  private record Range(Address first, Address last, Span span) {}

  private final String text;
  private final UnaryOperator<String> valueOf;
  private final Grid grid;

  private Macros(String text, UnaryOperator<String> valueOf, Grid grid) {
    this.text = text;
    this.valueOf = valueOf;
    this.grid = grid;
  }

  /** Whether the text holds a macro outside quotes. */
  public static boolean has(String text) {
    return text.indexOf('$') >= 0 && find(text, 0, text.length()) != NONE;
  }

  /**
   * The text with its macros replaced, from left to right. A replacement is not searched again.
   *
   * @param valueOf gives the replacement for the text of x, whose own macros are already expanded
   * @throws SyntaxException if a macro is not closed or names cells that the grid lacks
   */
  public static String expand(String text, UnaryOperator<String> valueOf, Grid grid) {
    return new Macros(text, valueOf, grid).expand(0, text.length(), 0);
  }

  private String expand(int start, int end, int depth) {
    StringBuilder expanded = new StringBuilder();
    int copied = start;
    for (int at = find(text, start, end); at != NONE; at = find(text, copied, end)) {
      expanded.append(text, copied, at);
      Range range = rangeAt(text, at);
      if (range != null) {
        expanded.append(sourceOf(range));
        copied = range.span().end();
      } else {
        copied = macroEnd(at, depth);
        expanded.append(valueOf.apply(expand(at + 2, copied - 1, depth + 1)));
      }
    }
    return expanded.append(text, copied, end).toString();
  }

  private int macroEnd(int dollar, int depth) {
    Span opening = new Span(dollar, dollar + 2);
    if (depth >= Depth.LIMIT) {
      throw Depth.tooDeep(opening);
    }
    int end = Quotes.bracketEnd(text, dollar + 1);
    if (end == Quotes.UNCLOSED) {
      throw new SyntaxException("the macro ${ is never closed", opening, "Add the missing }.");
    }
    return end;
  }

  private static int find(String text, int start, int end) {
    int at = start;
    while (at != Quotes.UNCLOSED && at < end) {
      char c = text.charAt(at);
      if (c == '$' && (text.startsWith("{", at + 1) || rangeAt(text, at) != null)) {
        return at;
      }
      at = Quotes.isQuote(c) ? Quotes.end(text, at) : at + 1;
    }
    return NONE;
  }

  private static @Nullable Range rangeAt(String text, int dollar) {
    if (!text.startsWith("(", dollar + 1)) {
      return null;
    }
    int close = paddedWordEnd(text, dollar + 2);
    Address first = Address.parse(text.substring(dollar + 2, close).strip());
    Address last = first;
    if (text.startsWith(":", close)) {
      int colon = close;
      close = paddedWordEnd(text, colon + 1);
      last = Address.parse(text.substring(colon + 1, close).strip());
    }
    if (first == null || last == null || !text.startsWith(")", close)) {
      return null;
    }
    boolean isConnection = dollar == 0 && startsSql(text, Lexer.spaceEnd(text, close + 1));
    return isConnection ? null : new Range(first, last, new Span(dollar, close + 1));
  }

  /** Tells the cell {@code $(A1)select 1} from the expression {@code $(A1)+1}. */
  private static boolean startsSql(String text, int at) {
    return Lexer.wordEnd(text, at) > at || text.startsWith("(", at) || text.startsWith("{", at);
  }

  private static int paddedWordEnd(String text, int start) {
    return Lexer.spaceEnd(text, Lexer.wordEnd(text, Lexer.spaceEnd(text, start)));
  }

  private String sourceOf(Range range) {
    Address first = range.first();
    Address last = range.last();
    if (first.row() > last.row() || first.column() > last.column()) {
      throw new SyntaxException(
          "the range " + first + ":" + last + " runs backwards",
          range.span(),
          "Name its top left cell first.");
    }
    if (!grid.contains(last)) {
      throw new SyntaxException("the cell " + last + " is outside the grid", range.span(), null);
    }
    StringJoiner sources = new StringJoiner(",");
    for (int row = first.row(); row <= last.row(); row++) {
      for (int column = first.column(); column <= last.column(); column++) {
        addSource(grid.alone(new Address(row, column)), sources);
      }
    }
    return grid.withAddressesForNames(sources.toString());
  }

  private static void addSource(Cell cell, StringJoiner sources) {
    String body = cell.text().substring(cell.bodyStart());
    switch (cell.kind()) {
      case BLANK, COMMENT -> {}
      case CALCULATION -> sources.add(cell.address() + "=" + body);
      case EXECUTION -> sources.add(body);
      default -> sources.add(cell.text());
    }
  }
}
