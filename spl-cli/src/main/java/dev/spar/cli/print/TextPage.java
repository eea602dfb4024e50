package dev.spar.cli.print;

import dev.spar.api.Fields;
import dev.spar.cli.io.CellText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some members as rows of text: records have a column for each field, other values one in all. */
final class TextPage {
  private final List<String> names = new ArrayList<>();
  private final List<String[]> rows = new ArrayList<>();
  private final int[] widths;
  private final boolean[] holdsText;

  /**
   * @param fields the names that come first, if the members are records
   * @param longest about where a nested value is cut short
   */
  TextPage(List<String> fields, List<? extends @Nullable Object> members, int longest) {
    names.addAll(fields);
    for (Object member : members) {
      if (member instanceof Fields record) {
        addNames(record.names());
      } else if (member != null) {
        names.clear();
        break;
      }
    }
    widths = new int[Math.max(1, names.size())];
    holdsText = new boolean[widths.length];
    String[] titles = titles();
    for (int column = 0; column < titles.length; column++) {
      widths[column] = CellText.width(titles[column]);
    }
    for (Object member : members) {
      addRow(member, longest);
    }
  }

  private void addNames(List<String> fields) {
    if (!fields.equals(names)) {
      List<String> unknown = new ArrayList<>(fields);
      for (String name : names) {
        unknown.remove(name);
      }
      names.addAll(unknown);
    }
  }

  private void addRow(@Nullable Object member, int longest) {
    String[] row = new String[widths.length];
    Arrays.fill(row, "");
    if (member instanceof Fields record && !names.isEmpty()) {
      List<String> fields = record.names();
      List<@Nullable String> free = fields.equals(names) ? null : new ArrayList<>(names);
      for (int field = 0; field < fields.size(); field++) {
        int column = field;
        if (free != null) {
          column = free.indexOf(fields.get(field));
          free.set(column, null);
        }
        row[column] = cell(column, record.at(field), longest);
      }
    } else {
      row[0] = cell(0, member, longest);
    }
    rows.add(row);
  }

  private String cell(int column, @Nullable Object value, int longest) {
    String text = CellText.of(value, longest);
    widths[column] = Math.max(widths[column], CellText.width(text));
    holdsText[column] |= value != null && !(value instanceof Number);
    return text;
  }

  /** The field names; none if the members are not records. */
  List<String> names() {
    return names;
  }

  String[] titles() {
    String[] titles = new String[names.size()];
    for (int column = 0; column < titles.length; column++) {
      titles[column] = CellText.visible(names.get(column));
    }
    return titles;
  }

  List<String[]> rows() {
    return rows;
  }

  /** The room that each column needs. */
  int[] widths() {
    return widths.clone();
  }

  /** Whether a column holds numbers, which line up on the right. */
  boolean isNumeric(int column) {
    return !holdsText[column] && !names.isEmpty() && !rows.isEmpty();
  }

  /** The first cells of a row, one for each width, each cut or padded to it. */
  String line(String[] row, int[] room) {
    StringBuilder line = new StringBuilder();
    for (int column = 0; column < room.length; column++) {
      String text = CellText.fit(row[column], room[column]);
      String padding = " ".repeat(room[column] - CellText.width(text));
      line.append(column == 0 ? "" : "  ");
      if (isNumeric(column)) {
        line.append(padding).append(text);
      } else {
        line.append(text).append(column + 1 < room.length ? padding : "");
      }
    }
    return line.toString();
  }

  /** The titles over a rule, each line with its end; empty if there are no fields. */
  String heading(int[] room) {
    if (names.isEmpty()) {
      return "";
    }
    String[] rule = new String[room.length];
    for (int column = 0; column < rule.length; column++) {
      rule[column] = "-".repeat(room[column]);
    }
    return line(titles(), room) + "\n" + line(rule, room) + "\n";
  }
}
