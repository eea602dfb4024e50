package dev.spar.adapters.excel;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.github.rzymek.opczip.OpcOutputStream;
import dev.spar.adapters.excel.XlsxStyles.CellLook;
import dev.spar.core.tuning.Thresholds;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;

/**
 * Streams a new {@code .xlsx} file of one sheet, whose cells must come in order. The archive is in
 * the one form of Zip64 that Excel opens.
 */
final class XlsxWriter extends SheetWriter {
  private static final int FAST_COMPRESSION = 2;
  private static final String DECLARATION = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>";
  private static final String SCHEMAS = "http://schemas.openxmlformats.org/";
  private static final String MAIN = " xmlns=\"" + SCHEMAS + "spreadsheetml/2006/main\"";
  private static final String RELATIONS = SCHEMAS + "officeDocument/2006/relationships";

  private final OpcOutputStream archive;
  private final String sheetName;
  private final XlsxStyles styles = new XlsxStyles();
  private final Map<String, Integer> stylesOfFormats = new HashMap<>();
  private final List<String> letters = new ArrayList<>();
  private final StringBuilder widths = new StringBuilder();
  private final StringBuilder xml = new StringBuilder();
  private List<ColumnFormat> header = List.of();
  private int indentedStyle;
  private int currentRow = -1;

  XlsxWriter(OutputStream out, String sheetName) throws IOException {
    super(CellName.MOST_ROWS, CellName.MOST_COLUMNS, false);
    this.sheetName = sheetName;
    archive = new OpcOutputStream(out);
    archive.setLevel(FAST_COMPRESSION);
    writePart(
        "[Content_Types].xml",
        """
        <Types xmlns="%1$spackage/2006/content-types">\
        <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>\
        <Default Extension="xml" ContentType="application/xml"/>\
        <Override PartName="/xl/workbook.xml" ContentType="%2$s.sheet.main+xml"/>\
        <Override PartName="/xl/styles.xml" ContentType="%2$s.styles+xml"/>\
        <Override PartName="/xl/worksheets/sheet1.xml" ContentType="%2$s.worksheet+xml"/></Types>"""
            .formatted(SCHEMAS, "application/vnd.openxmlformats-officedocument.spreadsheetml"));
    archive.putNextEntry(new ZipEntry("xl/worksheets/sheet1.xml"));
  }

  @Override
  void setWidth(int column, int characters) {
    widths.append(
        "<col min=\"%1$s\" max=\"%1$s\" width=\"%2$s\" customWidth=\"1\"/>"
            .formatted(column + 1, characters));
  }

  @Override
  void setHeader(List<ColumnFormat> columns) {
    header = columns;
  }

  private void startSheet() {
    xml.append(DECLARATION + "<worksheet" + MAIN + "><sheetViews><sheetView workbookViewId=\"0\">");
    if (!header.isEmpty()) {
      xml.append(
          "<pane ySplit=\"1\" topLeftCell=\"A2\" activePane=\"bottomLeft\" state=\"frozen\"/>");
    }
    xml.append("</sheetView></sheetViews><sheetFormatPr defaultRowHeight=\"15\"/>");
    xml.append(widths.isEmpty() ? "" : "<cols>" + widths + "</cols>").append("<sheetData>");
  }

  /** Leaves the cell's tag open. */
  private StringBuilder startCell(int row, int column, int style) {
    if (row != currentRow) {
      endRow();
      currentRow = row;
      xml.append("<row r=\"").append(row + 1).append("\">");
    }
    while (letters.size() <= column) {
      letters.add(new CellName(0, letters.size()).toString().replace("1", ""));
    }
    xml.append("<c r=\"").append(letters.get(column)).append(row + 1).append('"');
    int shown = row == 0 && column < header.size() ? titleStyle(header.get(column)) : style;
    return shown == 0 ? xml : xml.append(" s=\"").append(shown).append('"');
  }

  private int titleStyle(ColumnFormat column) {
    String side = column.alignsRight() ? "right" : "left";
    return styles.numberOf(new CellLook(CellLook.PLAIN.format(), true, side, column.indented()));
  }

  private void endRow() {
    if (currentRow < 0) {
      startSheet();
    } else {
      xml.append("</row>");
    }
    if (xml.length() > Thresholds.SHEET_HELD_CHARACTERS) {
      try {
        flush();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private void flush() throws IOException {
    archive.write(xml.toString().getBytes(UTF_8));
    xml.setLength(0);
  }

  @Override
  void putBlank(int row, int column) {
    startCell(row, column, 0).append("/>");
  }

  @Override
  void putBoolean(int row, int column, boolean truth) {
    startCell(row, column, 0).append(" t=\"b\"><v>").append(truth ? 1 : 0).append("</v></c>");
  }

  @Override
  void putNumber(int row, int column, double number, NumberStyle style) {
    Integer known = stylesOfFormats.get(style.format());
    if (known == null) {
      known = styles.numberOf(CellLook.showing(style.format()));
      stylesOfFormats.put(style.format(), known);
    }
    startCell(row, column, known).append("><v>");
    if (Double.compare(number, (int) number) == 0) {
      xml.append((int) number);
    } else {
      xml.append(NumberOutput.toString(number, true));
    }
    xml.append("</v></c>");
  }

  @Override
  void putText(int row, int column, String text, boolean indented) {
    if (indented && indentedStyle == 0) {
      indentedStyle = styles.numberOf(CellLook.INDENTED);
    }
    startCell(row, column, indented ? indentedStyle : 0)
        .append(" t=\"inlineStr\"><is>")
        .append(text.equals(text.trim()) ? "<t>" : "<t xml:space=\"preserve\">")
        .append(XlsxEscapes.xml(XlsxEscapes.escape(text)))
        .append("</t></is></c>");
  }

  void finish() throws IOException {
    endRow();
    xml.append("</sheetData></worksheet>");
    flush();
    archive.closeEntry();
    writePart("xl/styles.xml", "<styleSheet" + MAIN + ">" + styles.xml() + "</styleSheet>");
    writePart(
        "xl/workbook.xml",
        """
        <workbook%s xmlns:r="%s"><bookViews><workbookView/></bookViews>\
        <sheets><sheet name="%s" sheetId="1" r:id="rId1"/></sheets></workbook>"""
            .formatted(MAIN, RELATIONS, XlsxEscapes.xml(sheetName)));
    writeRelations(
        "xl/_rels/workbook.xml.rels",
        relation(1, "worksheet", "worksheets/sheet1.xml") + relation(2, "styles", "styles.xml"));
    writeRelations("_rels/.rels", relation(1, "officeDocument", "xl/workbook.xml"));
    archive.finish();
  }

  private static String relation(int id, String type, String target) {
    return "<Relationship Id=\"rId%s\" Type=\"%s/%s\" Target=\"%s\"/>"
        .formatted(id, RELATIONS, type, target);
  }

  private void writeRelations(String name, String relations) throws IOException {
    writePart(
        name,
        "<Relationships xmlns=\"%spackage/2006/relationships\">%s</Relationships>"
            .formatted(SCHEMAS, relations));
  }

  private void writePart(String name, String content) throws IOException {
    archive.putNextEntry(new ZipEntry(name));
    archive.write((DECLARATION + content).getBytes(UTF_8));
    archive.closeEntry();
  }
}
