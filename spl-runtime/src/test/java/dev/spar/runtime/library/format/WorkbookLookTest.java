package dev.spar.runtime.library.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellType;
import org.apache.poi.ss.usermodel.DataFormatter;
import org.apache.poi.ss.usermodel.Name;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.ss.usermodel.Workbook;
import org.apache.poi.ss.usermodel.WorkbookFactory;
import org.apache.poi.ss.util.CellRangeAddress;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a person sees in the workbooks that Spar writes. */
class WorkbookLookTest {
  @TempDir Path folder;
  private Scripts scripts;

  @BeforeEach
  void start() {
    scripts = Scripts.in(folder);
  }

  private Workbook open(String name) throws IOException {
    return WorkbookFactory.create(folder.resolve(name).toFile(), null, true);
  }

  private static List<String> shown(Row row) {
    List<String> texts = new ArrayList<>();
    for (Cell cell : row) {
      texts.add(new DataFormatter(Locale.US).formatCellValue(cell));
    }
    return texts;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "T('a.xlsx':A1)",
        "T('a.xls':A1)",
        "(x=file('a.xlsx').xlsopen@w(),x.xlsexport@t(A1.cursor()),x.xlsclose())"
      })
  void aNewSheetIsFormattedAndReadsBack(String write) throws IOException {
    String name = write.contains("xlsx") ? "a.xlsx" : "a.xls";
    assertThat(
            scripts.run(
                "=2100.new(2023+~:year,'=1+'/fill('x',20):note,if(~==2100,0.0004,~*1000.5):amount,"
                    + "~/3:share,123456789012:code,if(~%7>0,date(2024,1,1)+~):day)",
                ">" + write, "=T('" + name + "').(~.array())==A1.(~.array())"))
        .isEqualTo("true");
    try (Workbook workbook = open(name)) {
      Sheet sheet = workbook.getSheetAt(0);
      String note = "=1+" + "x".repeat(20);
      assertThat(shown(sheet.getRow(1)))
          .containsExactly("2024", note, "1,000.50", "0.3333", "123456789012", "2024-01-02");
      assertThat(shown(sheet.getRow(2099))).contains("2,100,049.50", "2029-09-30");
      assertThat(shown(sheet.getRow(2100))).contains("0.0004", "700.0000");
      assertThat(sheet.getRow(1).getCell(1).getCellType()).isEqualTo(CellType.STRING);
      assertThat((int) sheet.getRow(2100).getCell(1).getCellStyle().getIndention()).isEqualTo(1);
      assertThat(isBold(sheet.getRow(0).getCell(5))).isTrue();
      assertThat(isBold(sheet.getRow(1).getCell(5))).isFalse();
      assertThat(sheet.getPaneInformation().isFreezePane()).isTrue();
      assertThat((int) sheet.getPaneInformation().getHorizontalSplitPosition()).isEqualTo(1);
      assertThat(sheet.getColumnWidth(0) / 256).isBetween(5, 9);
      assertThat(sheet.getColumnWidth(1) / 256).isBetween(24, 28);
    }
  }

  private static boolean isBold(Cell cell) {
    return cell.getSheet().getWorkbook().getFontAt(cell.getCellStyle().getFontIndex()).getBold();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.xlsx", "a.xls"})
  void appendedRowsGoOnInTheSameFormats(String name) throws IOException {
    scripts.run("=T('" + name + "':[{v:1.5}]),file('" + name + "').xlsexport@ta([{v:2000}])");
    try (Workbook workbook = open(name)) {
      assertThat(shown(workbook.getSheetAt(0).getRow(2))).containsExactly("2,000.00");
    }
  }

  /** An invoice of two lines, with a running sum, a balance, shares and totals. */
  private void saveTemplate(String name) throws IOException {
    try (Workbook template = WorkbookFactory.create(name.endsWith("x"));
        OutputStream out = Files.newOutputStream(folder.resolve(name))) {
      Sheet sheet = template.createSheet("lines");
      fill(sheet.createRow(0), "count", "price", "amount", "running", "balance", "share", "note");
      fill(
          sheet.createRow(1),
          1,
          10,
          "=A2*B2",
          "=SUM(C$2:C2)",
          "=SUM(E1)+C2",
          "=C2/SUM(C$2:C$3)",
          "=\"A2:\"&A2");
      fill(
          sheet.createRow(2),
          2,
          10,
          "=A3*B3",
          "=SUM(C$2:C3)",
          "=SUM(E2)+C3",
          "=C3/SUM(C$2:C$3)",
          "=\"A2:\"&A3");
      fill(sheet.createRow(3), "=SUM(A2:A3)", "=COUNTA(A1:G1)", "=SUM(C2:C3)");
      sheet.addMergedRegion(CellRangeAddress.valueOf("G3:H3"));
      Name amounts = template.createName();
      amounts.setNameName("amounts");
      amounts.setRefersToFormula("lines!$C$2:$C$3");
      fill(
          template.createSheet("cover").createRow(0),
          "=SUM(lines!C2:C3)",
          "=SUM(amounts)",
          "=SUM(C2:C3)");
      template.write(out);
    }
  }

  private static void fill(Row row, Object... values) {
    for (int column = 0; column < values.length; column++) {
      Cell cell = row.createCell(column);
      if (values[column] instanceof Integer number) {
        cell.setCellValue(number);
      } else if (values[column] instanceof String text && text.startsWith("=")) {
        cell.setCellFormula(text.substring(1));
      } else {
        cell.setCellValue((String) values[column]);
      }
    }
  }

  private String insert(String name, String after, String range) throws IOException {
    saveTemplate(name);
    return scripts.run(
        "=file('" + name + "').xlsopen()",
        ">A1.xlscell@i('" + after + "',1;[[3,10],[4,10,null]]),file('" + name + "').xlswrite(A1)",
        "=file('" + name + "').xlsopen()",
        "=A3.xlscell@w(" + range + ",1)|A3.xlscell@w('A1':'B1',2)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.xlsx", "a.xls"})
  void rowsInsertedAtTheEndCarryFormulasAndJoinTheTotals(String name) throws IOException {
    assertThat(insert(name, "A3", "'A3':'G6'"))
        .isEqualTo(
            "[[2,10,20,30,30,0.2,'A2:2'],[3,10,30,60,60,0.3,'A2:3'],"
                + "[4,10,40,100,100,0.4,'A2:4'],[10,7,100,null,null,null,null],[100,100]]");
    try (Workbook filled = open(name)) {
      assertThat(filled.getSheetAt(0).getNumMergedRegions()).isEqualTo(3);
      assertThat(filled.getSheetAt(1).getRow(0).getCell(2).getCellFormula())
          .isEqualTo("SUM(C2:C3)");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.xlsx", "a.xls"})
  void aBalanceRunsThroughRowsInsertedInTheMiddle(String name) throws IOException {
    assertThat(insert(name, "A2", "'C2':'E5'"))
        .isEqualTo("[[10,10,10],[30,40,40],[40,80,80],[20,100,100],[100,100]]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.xlsx", "a.xls"})
  void rowsInsertedUnderTheTitlesJoinTheTotals(String name) throws IOException {
    assertThat(insert(name, "A1", "'A6':'B6'")).startsWith("[[10,7],");
  }
}
