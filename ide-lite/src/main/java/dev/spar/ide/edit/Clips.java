package dev.spar.ide.edit;

import dev.spar.parser.Address;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Cells in the forms that spreadsheets put on the clipboard and take from it. */
public final class Clips {
  /** Makes Excel and LibreOffice take a cell as text, whatever it looks like. */
  private static final String TEXT_CELL =
      "<td style=\"mso-number-format:'\\@'\" sdnum=\"1033;0;@\">";

  private static final Pattern QUOTED = Pattern.compile("\"((?:[^\"]++|\"\")*+)\"(?=[\t\r\n]|\\z)");
  private static final Pattern PLAIN = Pattern.compile("[^\t\r\n]*+");
  private static final Pattern NEEDS_QUOTES = Pattern.compile("^\"|[\t\r\n]");
  private static final Pattern NUMBER =
      Pattern.compile("-?(0|[1-9][0-9]{0,14})(\\.[0-9]+)?|\\d{4}-\\d\\d-\\d\\d");

  private Clips() {}

  public static List<List<String>> copy(Sheet sheet, Area area) {
    return area.rows().stream().map(row -> row.stream().map(sheet::text).toList()).toList();
  }

  public static Sheet clear(Sheet sheet, Area area) {
    Map<Address, String> blanks = new HashMap<>();
    area.rows().forEach(row -> row.forEach(cell -> blanks.put(cell, "")));
    return sheet.with(blanks);
  }

  public static Sheet paste(Sheet sheet, Address corner, String text) {
    Map<Address, String> texts = new HashMap<>();
    List<List<String>> rows = parse(text);
    for (int row = 0; row < rows.size(); row++) {
      for (int column = 0; column < rows.get(row).size(); column++) {
        texts.put(
            new Address(corner.row() + row, corner.column() + column), rows.get(row).get(column));
      }
    }
    return sheet.with(texts);
  }

  /** Tabs between cells; a cell that holds a tab or a line end is quoted. */
  public static String text(List<List<String>> rows) {
    return rows.stream()
        .map(row -> row.stream().map(Clips::quoted).collect(Collectors.joining("\t")))
        .collect(Collectors.joining("\n"));
  }

  private static String quoted(String cell) {
    return NEEDS_QUOTES.matcher(cell).find() ? '"' + cell.replace("\"", "\"\"") + '"' : cell;
  }

  /** A table in which only plain numbers and dates are more than text, so no formula is run. */
  public static String html(List<List<String>> rows) {
    StringBuilder html = new StringBuilder("<table>");
    for (List<String> row : rows) {
      html.append("<tr>");
      for (String cell : row) {
        html.append(NUMBER.matcher(cell).matches() ? "<td>" : TEXT_CELL);
        html.append(escaped(cell).replace("\n", "<br style=\"mso-data-placement:same-cell\">"))
            .append("</td>");
      }
      html.append("</tr>");
    }
    return html.append("</table>").toString();
  }

  /** Text as it must be written in HTML. */
  public static String escaped(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }

  /** Quotes that no spreadsheet would have needed are part of the cell. */
  static List<List<String>> parse(String text) {
    List<List<String>> rows = new ArrayList<>();
    List<String> row = new ArrayList<>();
    Matcher quoted = QUOTED.matcher(text);
    Matcher plain = PLAIN.matcher(text);
    for (int at = 0; at < text.length() || !row.isEmpty(); at++) {
      if (quoted.region(at, text.length()).lookingAt()
          && quoted.group(1).chars().anyMatch(c -> "\"\t\r\n".indexOf(c) >= 0)) {
        row.add(quoted.group(1).replace("\"\"", "\""));
        at = quoted.end();
      } else if (plain.region(at, text.length()).lookingAt()) {
        row.add(plain.group());
        at = plain.end();
      }
      if (!text.startsWith("\t", at)) {
        rows.add(row);
        row = new ArrayList<>();
        at += text.startsWith("\r\n", at) ? 1 : 0;
      }
    }
    return rows;
  }
}
