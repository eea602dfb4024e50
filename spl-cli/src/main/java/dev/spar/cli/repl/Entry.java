package dev.spar.cli.repl;

import dev.spar.parser.Address;
import dev.spar.parser.Cell.Kind;
import dev.spar.parser.Grid;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Turns what is typed at the prompt into rows of cells. */
public final class Entry {
  private static final Pattern CALL = Pattern.compile("\\w+(@\\w+)?\\(.*");
  private static final Set<Kind> BLOCKS =
      EnumSet.of(Kind.IF, Kind.FOR, Kind.FUNC, Kind.FORK, Kind.TRY, Kind.CURSOR);
  private static final Set<Kind> BRANCHES = EnumSet.of(Kind.ELSE, Kind.ELSE_IF, Kind.REDUCE);

  /** Not a variable of one of these names, as in {@code select = 1}. */
  private static final Pattern QUERY =
      Pattern.compile(
          "(?is)\\s*\\$?\\s*(select\\s+(?![=<>!&|.,/%])\\S|with\\s+\\S+\\s.*\\bselect\\b).*");

  private Entry() {}

  static boolean isQuery(String typed) {
    return QUERY.matcher(typed).matches();
  }

  /**
   * A query is one cell, and needs no {@code $}. Text with tabs is taken as in a file. Otherwise a
   * line is a cell, and indenting gives its column.
   */
  static List<List<String>> rows(String typed) {
    if (isQuery(typed) && !typed.strip().startsWith("$")) {
      return List.of(List.of("$" + typed.strip()));
    }
    List<List<String>> rows = new ArrayList<>();
    Deque<Integer> indents = new ArrayDeque<>();
    for (String line : typed.stripTrailing().split("\\R")) {
      if (typed.contains("\t")) {
        rows.add(List.of(line.split("\t")));
      } else if (!line.isBlank()) {
        int indent = line.length() - line.stripLeading().length();
        while (!indents.isEmpty() && indents.element() >= indent) {
          indents.pop();
        }
        List<String> row = new ArrayList<>(Collections.nCopies(indents.size(), ""));
        row.add(cell(line.strip()));
        rows.add(row);
        indents.push(indent);
      }
    }
    return rows;
  }

  /** Whether its first line is a statement whose block is on the lines below. */
  static boolean startsBlock(String typed) {
    String first = typed.split("\\R", 2)[0];
    return !first.contains("\t") && BLOCKS.contains(kind(cell(first.strip())));
  }

  /** A block goes on until an empty line. */
  public static boolean isUnfinished(String typed) {
    return startsBlock(typed) && !typed.substring(typed.lastIndexOf('\n') + 1).isBlank();
  }

  public static boolean continuesBlock(String line) {
    return !line.isBlank()
        && (Character.isWhitespace(line.charAt(0)) || BRANCHES.contains(kind(line)));
  }

  /** An expression needs no leading {@code =}. */
  private static String cell(String text) {
    return kind(text) == Kind.CONSTANT || CALL.matcher(text).matches() ? "=" + text : text;
  }

  private static Kind kind(String text) {
    return Grid.of(List.of(), List.of(List.of(text))).cell(new Address(1, 1)).kind();
  }
}
