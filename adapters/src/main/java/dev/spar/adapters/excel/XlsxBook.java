package dev.spar.adapters.excel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.core.data.Instants;
import dev.spar.core.data.Type;
import dev.spar.core.exec.Pull;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** An {@code .xlsx} workbook whose sheets are streamed. Only its shared strings are held. */
final class XlsxBook implements Book {
  private final XlsxParts parts;
  private final ZoneId zone;
  private final List<String> sheetNames = new ArrayList<>();
  private final List<String> sheetParts = new ArrayList<>();
  private final List<byte[]> sharedStrings = new ArrayList<>();
  private final List<NumberStyle> styles = new ArrayList<>();
  private final BitSet hidden = new BitSet();
  private final Map<Integer, List<VerticalMerge>> merges = new ConcurrentHashMap<>();
  private boolean from1904;

  XlsxBook(XlsxParts parts, ZoneId zone) {
    this.parts = parts;
    this.zone = zone;
    try {
      String workbook = "xl/workbook.xml";
      for (XlsxParts.Link link : parts.links("")) {
        workbook = link.type().equals("officeDocument") ? link.target() : workbook;
      }
      Map<String, String> targets = new HashMap<>();
      String strings = "xl/sharedStrings.xml";
      String formats = "xl/styles.xml";
      for (XlsxParts.Link link : parts.links(workbook)) {
        switch (link.type()) {
          case "sharedStrings" -> strings = link.target();
          case "styles" -> formats = link.target();
          default -> targets.put(link.id(), link.target());
        }
      }
      // Some programs link to these parts even where they leave them out.
      if (parts.has(strings)) {
        readSharedStrings(strings);
      }
      if (parts.has(formats)) {
        readStyles(formats);
      }
      readSheetList(workbook, targets);
    } catch (IOException | IllegalArgumentException e) {
      throw Books.damaged(parts.fileName(), e);
    }
  }

  private void readSheetList(String part, Map<String, String> targets) throws IOException {
    try (TagScanner xml = parts.open(part)) {
      while (xml.next()) {
        if (xml.opens("workbookPr")) {
          from1904 |= List.of("1", "true").contains(xml.attribute("date1904"));
        } else if (xml.opens("sheet")) {
          hidden.set(
              sheetNames.size(), List.of("hidden", "veryHidden").contains(xml.attribute("state")));
          sheetNames.add(xml.attribute("name"));
          sheetParts.add(targets.getOrDefault(xml.attribute("id"), ""));
        }
      }
    }
    if (sheetNames.isEmpty()) {
      throw new IOException("no sheets");
    }
  }

  private void readSharedStrings(String part) throws IOException {
    try (TagScanner xml = parts.open(part)) {
      while (xml.next()) {
        if (xml.opens("si")) {
          sharedStrings.add(richText(xml, "si"));
        }
      }
    }
  }

  private void readStyles(String part) throws IOException {
    Map<String, String> formats = new HashMap<>();
    try (TagScanner xml = parts.open(part)) {
      while (xml.next()) {
        if (xml.opens("numFmt")) {
          formats.putIfAbsent(xml.attribute("numFmtId"), xml.attribute("formatCode"));
        } else if (xml.opens("cellXfs") && !xml.isEmpty()) {
          while (xml.nextWithin("cellXfs")) {
            if (xml.opens("xf")) {
              String id = xml.attribute("numFmtId");
              styles.add(NumberStyle.of(id.isEmpty() ? 0 : Integer.parseInt(id), formats.get(id)));
            }
          }
        }
      }
    }
  }

  /** The runs of the element that has just opened, joined, without their pronunciation guides. */
  private static byte[] richText(TagScanner xml, String element) throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream(0);
    boolean open = !xml.isEmpty();
    boolean inGuide = false;
    while (open && xml.nextWithin(element)) {
      inGuide |= xml.opens("rPh"); // Guides come after all the runs.
      if (!inGuide && xml.opens("t") && !xml.isEmpty() && xml.next()) {
        text.writeBytes(xml.text());
      }
    }
    return text.toByteArray();
  }

  @Override
  public List<String> sheetNames() {
    return sheetNames;
  }

  @Override
  public boolean isHidden(int sheet) {
    return hidden.get(sheet);
  }

  @Override
  public List<VerticalMerge> merges(int sheet) {
    try (Pull<SheetRow> rows = merges.containsKey(sheet) ? null : rows(sheet)) {
      while (!merges.containsKey(sheet)) {
        Objects.requireNonNull(rows).next(); // They are listed after the cells.
      }
    }
    return Objects.requireNonNull(merges.get(sheet));
  }

  @Override
  public Pull<SheetRow> rows(int sheet) {
    try {
      return new Rows(sheet, parts.open(sheetParts.get(sheet)));
    } catch (IOException e) {
      throw Books.damaged(parts.fileName(), e);
    }
  }

  private final class Rows implements Pull<SheetRow> {
    private final int sheet;
    private final TagScanner xml;
    private final List<VerticalMerge> merged = new ArrayList<>();
    private SheetRow last = new SheetRow(-1, 0);

    /** The anchors of controls, which follow the cells, have elements named row too. */
    private boolean amongCells;

    Rows(int sheet, TagScanner xml) {
      this.sheet = sheet;
      this.xml = xml;
    }

    @Override
    public @Nullable SheetRow next() {
      try {
        while (xml.next()) {
          if (xml.names("sheetData")) {
            amongCells = xml.opens("sheetData") && !xml.isEmpty();
          } else if (amongCells && xml.opens("row")) {
            last = readRow();
            return last;
          } else if (xml.opens("mergeCell")) {
            addMerge(xml.attribute("ref"));
          }
        }
        merges.put(sheet, merged);
        return null;
      } catch (IOException | IllegalArgumentException | DateTimeException e) {
        throw Books.damaged(parts.fileName(), e);
      }
    }

    private void addMerge(String range) {
      int colon = range.indexOf(':');
      if (colon > 0) {
        CellName first = CellName.parse(range.substring(0, colon));
        CellName end = CellName.parse(range.substring(colon + 1));
        if (end.row() > first.row()) {
          merged.add(new VerticalMerge(first.column(), first.row(), end.row()));
        }
      }
    }

    private SheetRow readRow() throws IOException {
      int number = xml.find("r");
      int index = number < 0 ? last.index + 1 : xml.intValue(number) - 1;
      if (index <= last.index || index >= CellName.MOST_ROWS) {
        throw new IOException("a row is out of place");
      }
      SheetRow row = new SheetRow(index, xml.isEmpty() ? 0 : last.filledWidth());
      boolean open = !xml.isEmpty();
      while (open && xml.nextWithin("row")) {
        if (xml.opens("c")) {
          readCell(row);
        }
      }
      return row;
    }

    private void readCell(SheetRow row) throws IOException {
      int name = xml.find("r");
      int column = name < 0 ? row.width() : xml.columnValue(name);
      if (column < 0 || column >= CellName.MOST_COLUMNS) {
        throw new IOException("a cell is out of place");
      }
      int styled = xml.find("s");
      int style = styled < 0 ? 0 : xml.intValue(styled);
      Content content = Content.of(xml);
      row.set(column, Type.NULL, 0);
      boolean open = !xml.isEmpty();
      while (open && xml.nextWithin("c")) {
        if (xml.opens("v")) {
          if (!xml.isEmpty() && xml.next() && (content == Content.TEXT || !xml.textIsBlank())) {
            readValue(row, column, content, style);
          } else if (content == Content.TEXT) {
            row.setText(column, new byte[0]);
          }
        } else if (xml.opens("is")) {
          row.setText(column, richText(xml, "is"));
        } else if (xml.opens("f")) {
          row.setUncomputed(column); // Its result follows, if it has one.
        }
      }
    }

    private void readValue(SheetRow row, int column, Content content, int styleIndex)
        throws IOException {
      NumberStyle style =
          styleIndex >= 0 && styleIndex < styles.size()
              ? styles.get(styleIndex)
              : NumberStyle.PLAIN;
      if (content == Content.NUMBER) {
        row.setNumber(column, xml.textAsNumber(), style, from1904);
      } else if (content == Content.SHARED_STRING) {
        int index = (int) xml.textAsNumber();
        if (index < 0 || index >= sharedStrings.size()) {
          throw new IOException("a shared string is missing");
        }
        row.setText(column, sharedStrings.get(index));
      } else if (content == Content.BOOLEAN) {
        String truth = new String(xml.text(), UTF_8).strip();
        row.set(column, Type.BOOL, truth.equals("1") || truth.equalsIgnoreCase("true") ? 1 : 0);
      } else if (content == Content.ISO_DATE) {
        row.setTemporal(column, isoMoment(new String(xml.text(), UTF_8), style, zone));
      } else if (content == Content.ERROR) {
        row.setError(column, xml.text());
      } else {
        row.setText(column, xml.text());
      }
    }

    @Override
    public void close() {
      try {
        xml.close();
      } catch (IOException e) {
        throw Books.damaged(parts.fileName(), e);
      }
    }
  }

  /** With an offset it is an instant, unless it is a time or shows as a date and has no more. */
  static Object isoMoment(String text, NumberStyle style, ZoneId zone) {
    String iso = text.strip().replace(' ', 'T');
    if (iso.indexOf('T') <= 0) {
      return iso.matches("\\d{4}-.*")
          ? LocalDate.parse(iso, DateTimeFormatter.ISO_DATE)
          : LocalTime.parse(iso.replace("T", ""), DateTimeFormatter.ISO_TIME);
    }
    TemporalAccessor parsed = DateTimeFormatter.ISO_DATE_TIME.parse(iso);
    LocalDateTime written = LocalDateTime.from(parsed);
    if (style.shows() == Type.TIME && written.getYear() < 1900) {
      return written.toLocalTime();
    } else if (style.shows() == Type.DATE && written.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      return written.toLocalDate();
    }
    return parsed.isSupported(ChronoField.OFFSET_SECONDS)
        ? Instants.of(Instant.from(parsed), zone)
        : written;
  }

  /** What a cell's value element holds. */
  private enum Content {
    NUMBER,
    SHARED_STRING,
    BOOLEAN,
    ISO_DATE,
    ERROR,
    TEXT;

    static Content of(TagScanner cell) {
      int type = cell.find("t");
      if (type < 0 || cell.valueIs(type, "n")) {
        return NUMBER;
      } else if (cell.valueIs(type, "s")) {
        return SHARED_STRING;
      } else if (cell.valueIs(type, "e")) {
        return ERROR;
      }
      return cell.valueIs(type, "b") ? BOOLEAN : cell.valueIs(type, "d") ? ISO_DATE : TEXT;
    }
  }
}
