package dev.spar.runtime.library.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.poi.ss.usermodel.CellStyle;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.ss.usermodel.Workbook;
import org.apache.poi.ss.usermodel.WorkbookFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExcelTest {
  @TempDir Path folder;
  private Scripts scripts;

  @BeforeEach
  void start() {
    scripts = Scripts.in(folder);
  }

  /** Makes a.xlsx. Its styles are 1 a date, 2 a number with letters, 3 a duration. */
  private void workbookOf(String properties, String rows) throws IOException {
    save(partsOf(properties, rows), UTF_8);
  }

  private static Map<String, String> partsOf(String properties, String rows) {
    return new HashMap<>(
        Map.of(
            "_rels/.rels",
            "<Relationships><Relationship Id='1' Type='t/officeDocument' Target='/xl/w.xml'/></Relationships>",
            "xl/_rels/w.xml.rels",
            """
            <Relationships><Relationship Id='r1' Type='t/worksheet' Target='s.xml'/>
            <Relationship Id='r2' Type='t/styles' Target='y.xml'/>
            <Relationship Id='r3' Type='t/sharedStrings' Target='t.xml'/></Relationships>""",
            "xl/w.xml",
            "<workbook>"
                + properties
                + "<sheets><sheet name='R&amp;D' r:id='r1'/></sheets></workbook>",
            "xl/y.xml",
            """
            <styleSheet><numFmts><numFmt numFmtId='164' formatCode='[Red]0.0 "days"'/></numFmts>
            <cellXfs><xf/><xf numFmtId='14'/><xf numFmtId='164'/><xf numFmtId='46'/></cellXfs>
            </styleSheet>""",
            "xl/t.xml",
            "<sst><si><r><t>a</t></r><r><t>é</t></r><rPh><t>guide</t></rPh></si><si/></sst>",
            "xl/s.xml",
            "<?xml version='1.0'?><worksheet><sheetData>" + rows + "</sheetData></worksheet>"));
  }

  private void save(Map<String, String> parts, Charset charset) throws IOException {
    try (ZipOutputStream zip =
        new ZipOutputStream(Files.newOutputStream(folder.resolve("a.xlsx")))) {
      for (Map.Entry<String, String> part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(charset));
      }
    }
  }

  @Test
  void readsCellsAsOtherProgramsWriteThem() throws IOException {
    workbookOf(
        "",
        """
        <x:row><x:c t = 's'><x:v>0</x:v></x:c><c t='s'><v>1</v></c><!-- <c/> -->
          <c r='D1' t='inlineStr'><is><t><![CDATA[<&>]]>&#x41;_x0042_</t></is></c></x:row>
        <row r='3'><c s='1'><v>59</v></c><c s='1'><v>61</v></c><c s='2'><v>1.5E1</v></c>
          <c s='3'><v>0.5</v></c><c s='3'><v>1.5</v></c><c t='e'><f>1/0</f><v>#DIV/0!</v></c>
          <c t='d' s='1'><v>2024-01-05T00:00:00Z</v></c><c t='str'><f>""</f><v/></c></row>""");
    assertThat(scripts.run("=file('a.xlsx').xlsimport@w(;'R&D')"))
        .isEqualTo(
            "[['aé','',null,'<&>AB'],[],"
                + "['1900-02-28','1900-03-01',15,0.5,1.5,'#DIV/0!','2024-01-05','']]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          yyyy-mm-dd | 45292.75 | '2024-01-01 18:00:00'
          h:mm | 45292.75 | '2024-01-01 18:00:00'
          [$-F800]dddd\\,\\ mmmm\\ dd | 1.25 | '1900-01-01 06:00:00'
          yyyy-mm-dd | 45292.999999999 | '2024-01-02'
          yyyy-mm-ddThh:mm:ssZ | 45292.3541666667 | '2024-01-01 08:30:00'
          d.m.yy h:mm UTC | 45292.5 | '2024-01-01 12:00:00'
          [$-411]ge.m.d;@ | 45292 | '2024-01-01'
          h:mm AM/PM | 0.75 | '18:00:00'
          mm:ss.00 | 0.05 | '01:12:00'
          yyyy-mm-dd | 60 | 60
          0.00 USD | 5.5 | 5.5
          #,##0.00 CHF | 5.5 | 5.5
          0.0 m | 5.5 | 5.5
          General ms | 5.5 | 5.5
          Standard | 5.5 | 5.5
          # ?/? h | 5.5 | 5.5
          """)
  void aFormatNeitherDropsPartOfAValueNorMakesADateOfAnAmount(
      String format, String number, String expected) throws IOException {
    for (String name : List.of("a.xlsx", "a.xls")) {
      if (name.endsWith("x")) {
        Map<String, String> parts = partsOf("", "<row><c s='2'><v>" + number + "</v></c></row>");
        parts.compute("xl/y.xml", (part, xml) -> xml.replace("[Red]0.0 \"days\"", format));
        save(parts, UTF_8);
      } else {
        templateOf(name, format, Double.parseDouble(number));
      }
      assertThat(scripts.run("=file('" + name + "').xlsimport@w()"))
          .isEqualTo("[[" + expected + "]]");
    }
  }

  private void templateOf(String name, String format, double number) throws IOException {
    try (Workbook book = WorkbookFactory.create(name.endsWith("x"));
        OutputStream out = Files.newOutputStream(folder.resolve(name))) {
      CellStyle style = book.createCellStyle();
      style.setDataFormat(book.createDataFormat().getFormat(format));
      Row row = book.createSheet().createRow(0);
      row.createCell(0).setCellValue(number);
      row.getCell(0).setCellStyle(style);
      book.write(out);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"dd.mm.yyyy", "[$-409]h:mm", "[h]:mm", "0.00"})
  void aCellOfAnyFormatKeepsTheMicrosecondsWrittenToIt(String format) throws IOException {
    templateOf("a.xlsx", format, 0);
    for (String value :
        List.of("datetime('2024-01-05T09:30:00.000001')", "time('09:30:00.000001')")) {
      assertThat(
              scripts.run(
                  "=file('a.xlsx').xlsopen()",
                  ">A1.xlscell('A1';" + value + "),file('b.xlsx').xlswrite(A1)",
                  "=file('b.xlsx').xlsimport@w()==[[" + value + "]]"))
          .isEqualTo("true");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"./s.xml", "../xl/s.xml", "/xl/./x/../s.xml", "%73.xml", "..\\xl\\S.XML"})
  void followsAnySpellingOfALink(String target) throws IOException {
    Map<String, String> parts = partsOf("", "<row><c><v>1</v></c></row>");
    parts.compute("xl/_rels/w.xml.rels", (part, xml) -> xml.replace("'s.xml'", "'" + target + "'"));
    parts.remove("xl/t.xml");
    parts.remove("xl/y.xml");
    save(parts, UTF_8);
    assertThat(scripts.run("=file('a.xlsx').xlsimport@w()")).isEqualTo("[[1]]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16", "UTF-16LE", "UTF-16BE", "x-UTF-16LE-BOM", "ISO-8859-1"})
  void readsPartsInOtherEncodings(Charset charset) throws IOException {
    Map<String, String> parts = partsOf("", "<row><c t='s'><v>0</v></c></row>");
    String declaration = "<?xml version='1.0' encoding='" + charset + "'?>";
    parts.replaceAll((part, xml) -> declaration + xml.replace("<?xml version='1.0'?>", ""));
    save(parts, charset);
    assertThat(scripts.run("=file('a.xlsx').xlsimport@w()")).isEqualTo("[['aé']]");
  }

  @Test
  void passesOverEmptyAttributesAndWhatFollowsTheCells() throws IOException {
    Map<String, String> parts =
        partsOf(
            "",
            """
            <row r=''><c r='' s='' t=''><v>1</v></c><c><v> </v></c><c r='$C$1' t='b'><v> TRUE</v></c>
            <c><v>&#49;2</v></c></row>""");
    parts.compute(
        "xl/s.xml",
        (part, xml) ->
            xml.replace("</sheetData>", "</sheetData><from><xdr:row>3</xdr:row></from>"));
    save(parts, UTF_8);
    assertThat(scripts.run("=file('a.xlsx').xlsimport@w()")).isEqualTo("[[1,null,true,12]]");
  }

  @Test
  void anIsoCellWithAnOffsetIsAnInstant() throws IOException {
    workbookOf(
        "",
        """
        <row><c t='d'><v>2024-01-01T10:00:00+02:00</v></c><c t='d' s='1'><v>2024-01-01T10:00:00</v></c>
        <c t='d'><v>10:30:00Z</v></c><c t='d'><v>2024-01-01+02:00</v></c></row>""");
    assertThat(
            scripts
                .with("spl.timeZone", "Asia/Tokyo")
                .run("=file('a.xlsx').xlsimport()(1).array()"))
        .isEqualTo("['2024-01-01T17:00:00+09:00','2024-01-01 10:00:00','10:30:00','2024-01-01']");
  }

  @Test
  void editsASheetWithIsoCellsAndEmptyAttributes() throws IOException {
    scripts.run(">file('a.xlsx').xlsexport@w([[1]])");
    String cells =
        "<row r='1'><c r='A1' s='' t=''><v>1</v></c><c r='B1' t='d'><v>2024-01-01T10:00:00</v></c>"
            + "<c r='C1' t='d'><v>1815-06-18</v></c></row>";
    try (FileSystem zip = FileSystems.newFileSystem(folder.resolve("a.xlsx"))) {
      Path sheet = zip.getPath("xl/worksheets/sheet1.xml");
      Files.writeString(sheet, Files.readString(sheet).replaceAll("<row.*</row>", cells));
    }
    assertThat(scripts.run("=file('a.xlsx')", ">A1.xlsexport@aw([[2]])", "=A1.xlsimport@w()"))
        .isEqualTo("[[1,'2024-01-01 10:00:00','1815-06-18'],[2]]");
  }

  @Test
  void countsFrom1904IfTheWorkbookDoes() throws IOException {
    workbookOf("<workbookPr date1904='1'/>", "<row><c s='1'><v>1</v></c></row>");
    assertThat(scripts.run("=file('a.xlsx').xlsimport@w()")).isEqualTo("[['1904-01-02']]");
  }

  @Test
  void aFormulaWithoutAResultIsNotNull() throws IOException {
    workbookOf("", "<row><c><v>1</v></c><c><f>A1+1</f><v></v></c></row>");
    scripts.fails("=file('a.xlsx').xlsimport()").hasMessageContaining("B1 has no result");
    assertThat(scripts.run("=file('a.xlsx').xlsimport(#1)")).isEqualTo("[{'_1':1}]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<row><c t='s'><v>9</v></c></row>",
        "<row r='2'/><row r='1'/>",
        "<row r='9999999'/>",
        "<row><c r='ZZZZ1'/></row>",
        "<row><c><v>x</v></c></row>",
        "<row><c>",
        "<!DOCTYPE a>"
      })
  void refusesADamagedSheet(String rows) throws IOException {
    workbookOf("", rows);
    scripts.fails("=T('a.xlsx')").hasMessageContaining("a.xlsx is damaged");
  }

  @Test
  void refusesAnArchiveThatExpandsTooFar() throws IOException {
    workbookOf("", " ".repeat(20 << 20));
    scripts.fails("=T('a.xlsx')").hasMessageContaining("expands");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.xlsx", "a.xls"})
  void refusesAFileThatIsCutShortOrOfAnotherKind(String name) throws IOException {
    scripts.run("=T('" + name + "':2000.new(~:n))");
    byte[] whole = Files.readAllBytes(folder.resolve(name));
    Files.write(folder.resolve(name), Arrays.copyOf(whole, whole.length / 2));
    scripts.fails("=T('" + name + "')").hasMessageContaining("damaged");
    Files.writeString(folder.resolve(name), "a,b");
    scripts.fails("=T('" + name + "')").hasMessageContaining("not an Excel workbook");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.xlsx", "a.xls"})
  void everyWriterKeepsAwkwardValues(String name) {
    String values =
        "=[' a ','_x0041_','a\\r\\nb','<&>','é\uD83D\uDE00','=A1',json('[\\'\\\\u0001\\']')(1),'',0.1+0.2,1e-300,"
            + "date('1900-01-01'),datetime('2024-02-29 23:59:59')].new(~:v)";
    String expected = scripts.run(values, "=A1");
    String file = "=file('" + name + "')";
    assertThat(scripts.run(values, file, ">A2.xlsexport@t(A1)", "=A2.xlsimport@t()"))
        .isEqualTo(expected);
    assertThat(scripts.run(values, file, ">A2.xlsexport@at(A1;'two')", "=A2.xlsimport@t(;2)"))
        .isEqualTo(expected);
    assertThat(scripts.run(values, file, "=A2.xlsopen()", ">A3.xlscell('A1')", "=A3.xlsimport@t()"))
        .isEqualTo(expected);
    assertThat(
            scripts.run(
                values,
                file,
                "=A2.xlsopen@w()",
                ">A3.xlsexport@t(A1),A3.xlsclose()",
                "=A2.xlsimport@t()"))
        .isEqualTo(expected);
  }

  @Test
  void titlesWaitForTheFirstRecord() {
    Scripts small = scripts.with("spl.batchRows", 1);
    assertThat(small.run("=T('a.xlsx':3.new(~:n).cursor().select(n>2))", "=T('a.xlsx')"))
        .isEqualTo("[{'n':3}]");
    assertThat(small.run("=T('a.xlsx':[null,{n:1}].cursor())", "=T('a.xlsx')"))
        .isEqualTo("[{'n':null},{'n':1}]");
  }

  @Test
  void aLargeSheetStreamsOntoItself() {
    assertThat(
            scripts
                .with("spl.batchRows", 700)
                .run(
                    "=file('a.xlsx')",
                    ">A1.xlsexport@t(20000.new(~:n,'k'/(~%7):k,date('2020-01-01')+~%9:day))",
                    ">A1.xlsexport@t(A1.xlsimport@tc().select(n%2==0))",
                    "=A1.xlsimport@tc().total(count(1),sum(n),icount(k),max(day))"))
        .isEqualTo("[10000,100010000,7,'2020-01-09']");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.xlsx", "a.xls"})
  void aFailedExportLeavesTheFile(String name) {
    scripts.run("=T('" + name + "':[{v:1}])");
    scripts.fails("=T('" + name + "':[{v:fill('x',40000)}])").hasMessageContaining("32767");
    scripts.fails("=T('" + name + "':[{v:2}];'a/b')").hasMessageContaining("cannot name a sheet");
    assertThat(scripts.run("=T('" + name + "')")).isEqualTo("[{'v':1}]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.xlsx", "a.xls"})
  void aTemplateKeepsItsStylesAndFormulas(String name) throws IOException {
    try (Workbook template = WorkbookFactory.create(name.endsWith("x"));
        OutputStream out = Files.newOutputStream(folder.resolve(name))) {
      CellStyle wrapped = template.createCellStyle();
      wrapped.setWrapText(true);
      Sheet sheet = template.createSheet();
      Row first = sheet.createRow(0);
      first.createCell(0).setCellStyle(wrapped);
      first.createCell(1).setCellStyle(wrapped);
      sheet.createRow(1).createCell(0).setCellValue(100);
      sheet.createRow(2).createCell(0).setCellFormula("SUM(A1:A2)");
      template.write(out);
    }
    assertThat(
            scripts.run(
                "=file('" + name + "')",
                "=A1.xlsopen()",
                ">A2.xlscell('A1',1;'1\\t2024-01-05'),A2.xlscell@i('A1',1;[[20]]),A1.xlswrite(A2)",
                "=A1.xlsimport@w()"))
        .isEqualTo("[[1,'2024-01-05'],[20,null],[100],[121]]");
    try (Workbook filled = WorkbookFactory.create(folder.resolve(name).toFile(), null, true)) {
      Sheet sheet = filled.getSheetAt(0);
      assertThat(sheet.getRow(0).getCell(1).getCellStyle().getWrapText()).isTrue();
      assertThat(sheet.getRow(1).getCell(0).getCellStyle().getWrapText()).isTrue();
      assertThat(sheet.getRow(3).getCell(0).getCellFormula()).isEqualTo("SUM(A1:A3)");
    }
  }

  @Test
  void aResultThatCannotBeComputedIsNotLeftStale() throws IOException {
    try (Workbook template = WorkbookFactory.create(true);
        OutputStream out = Files.newOutputStream(folder.resolve("a.xlsx"))) {
      Row row = template.createSheet().createRow(0);
      row.createCell(1).setCellFormula("BESSELK(A1,1)");
      row.getCell(1).setCellValue(0.6);
      template.write(out);
    }
    scripts
        .fails("=file('a.xlsx').xlsopen()", ">A1.xlscell('A1';2)", "=A1.xlscell('B1')")
        .hasMessageContaining("B1 has no result");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.xlsx", "a.xls"})
  void keepsAPicture(String name) throws IOException {
    Files.write(folder.resolve("p.png"), new byte[] {(byte) 0x89, 'P', 'N', 'G'});
    scripts.run(
        "=file('" + name + "')",
        ">A1.xlsexport([1])",
        "=A1.xlsopen()",
        ">A3.xlscell@g('B2':'C4',1;file('p.png').read@b()),A1.xlswrite(A3)",
        "=file('q.png').write@b(A1.xlsopen().xlscell@g('B2',1))");
    assertThat(folder.resolve("q.png")).hasSameBinaryContentAs(folder.resolve("p.png"));
  }
}
