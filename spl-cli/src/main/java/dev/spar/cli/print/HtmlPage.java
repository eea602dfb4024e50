package dev.spar.cli.print;

import dev.spar.cli.io.CellText;
import java.io.IOException;
import java.io.OutputStream;
import java.util.stream.Collectors;

/** Every row, as a web page that needs no other file and in which text stays text. */
final class HtmlPage extends WholeTable {
  HtmlPage(OutputStream out) {
    super(out);
  }

  @Override
  String opening() {
    return """
        <!DOCTYPE html>
        <html>
        <head>
        <meta charset="utf-8">
        <title>Result</title>
        <style>
        :root { color-scheme: light dark; font: 14px system-ui, sans-serif; }
        table { border-collapse: collapse; margin: 1em 0; }
        th, td { padding: .3em .8em; border-bottom: 1px solid #8884; text-align: left; white-space: pre-wrap; }
        th { position: sticky; top: 0; background: Canvas; border-bottom-color: #888; }
        .number { text-align: right; font-variant-numeric: tabular-nums; }
        </style>
        </head>
        <body>
        """;
  }

  @Override
  String closing() {
    return "</body>\n</html>\n";
  }

  @Override
  void printText(String text) throws IOException {
    String lines = text.lines().map(CellText::visible).collect(Collectors.joining("\n"));
    write("<pre>" + escape(lines) + "</pre>\n");
  }

  @Override
  String heading(TextPage page, int[] widths) {
    String titles =
        page.names().isEmpty() ? "" : "<thead>" + row(page, page.titles(), "th") + "</thead>\n";
    return "<table>\n" + titles + "<tbody>\n";
  }

  @Override
  String line(TextPage page, String[] row, int[] widths) {
    return row(page, row, "td");
  }

  @Override
  String ending() {
    return "</tbody>\n</table>\n";
  }

  private static String row(TextPage page, String[] cells, String tag) {
    StringBuilder row = new StringBuilder("<tr>");
    for (int column = 0; column < cells.length; column++) {
      row.append('<').append(tag).append(page.isNumeric(column) ? " class=\"number\">" : ">");
      row.append(escape(cells[column])).append("</").append(tag).append('>');
    }
    return row.append("</tr>").toString();
  }

  /** Enough between tags, which is the only place where data goes. */
  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
