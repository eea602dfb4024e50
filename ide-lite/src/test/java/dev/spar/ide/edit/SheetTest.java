package dev.spar.ide.edit;

import static dev.spar.ide.Sheets.at;
import static dev.spar.ide.Sheets.sheet;
import static dev.spar.ide.Sheets.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.api.Spar;
import java.util.List;
import org.junit.jupiter.api.Test;

class SheetTest {
  /** What a cell below two rows of data reads after a row is put in at the top. */
  private static String shifted(String code) {
    return sheet("1\t2\n3\t4\n" + code).insert(Axis.ROWS, 1, 1).text(at("A4"));
  }

  @Test
  void referencesFollowTheirCells() {
    assertThat(shifted("=A1+B2(1)+[A1:B2].sum()+#A1")).isEqualTo("=A2+B3(1)+[A2:B3].sum()+#A2");
    assertThat(shifted("goto A1")).isEqualTo("goto A2");
    assertThat(shifted("@total:=A1")).isEqualTo("@total:=A2");
    assertThat(shifted("=${A1}+$(A1:B1)")).isEqualTo("=${A2}+$(A2:B2)");
  }

  @Test
  void bracketStringsAreAdjustedAndQuotedOnesAreNot() {
    assertThat(shifted("=eval($[A1+\"A1\"])+\"A1\"+'A1'"))
        .isEqualTo("=eval($[A2+\"A1\"])+\"A1\"+'A1'");
  }

  @Test
  void aDollarFixesItsPart() {
    assertThat(shifted("=$A$1+A$1+$A1")).isEqualTo("=$A$1+A$1+$A2");
    assertThat(text(sheet("1\t=$A$1+A$1+$A1").insert(Axis.COLUMNS, 1, 1)))
        .isEqualTo("\t1\t=$A$1+B$1+$A1");
  }

  @Test
  void fieldsNamesDataAndCommentsStay() {
    assertThat(shifted("=A1.A1+Q1+a1+A9")).isEqualTo("=A2.A1+Q1+a1+A9");
    assertThat(shifted("A1")).isEqualTo("A1");
    assertThat(shifted("/see A1")).isEqualTo("/see A1");
  }

  @Test
  void inSqlOnlyTheSplIsAdjusted() {
    assertThat(shifted("$(A1)select B1 from {A2} where A1=?;B2"))
        .isEqualTo("$(A2)select B1 from {A3} where A1=?;B3");
  }

  @Test
  void continuationCellsAreCode() {
    assertThat(text(sheet("1\n==if(A1>0,\tA1,\t-A1)\tA1").insert(Axis.ROWS, 1, 1)))
        .isEqualTo("\n1\n==if(A2>0,\tA2,\t-A2)\tA1");
  }

  @Test
  void aDeletedCellBecomesAnErrorAndARangeShrinks() {
    Sheet after = sheet("1\n2\n3\n=[A1:A3].sum()+A3").delete(Axis.ROWS, 3, 1);
    assertThat(after.text(at("A3"))).isEqualTo("=[A1:A2].sum()+#REF!");
    assertThat(Spar.open().compileGrid("", after.grid()).check()).hasSize(1);
    assertThat(text(sheet("1\n2\n=[A1:A2]").delete(Axis.ROWS, 1, 2))).isEqualTo("=[#REF!:#REF!]");
  }

  @Test
  void rowsAndColumnsMoveWithTheirReferences() {
    assertThat(text(sheet("1\n2\n=A1-A2").move(Axis.ROWS, 1, 1, 1))).isEqualTo("2\n1\n=A2-A1");
    assertThat(text(sheet("1\t2\t=A1-B1").move(Axis.COLUMNS, 2, 2, -1))).isEqualTo("2\t=C1-A1\t1");
  }

  @Test
  void aRangeKeepsItsCellsWhenItsCornerMovesWithinIt() {
    assertThat(sheet("1\n2\n3\n=[A1:A3].sum()").move(Axis.ROWS, 3, 1, -1).text(at("A4")))
        .isEqualTo("=[A1:A3].sum()");
  }

  @Test
  void cellsSurviveTheClipboard() {
    List<List<String>> cells =
        List.of(List.of("=f(\"a\",\n1)", "\"quoted\"", ""), List.of("a\tb", "", "c"));
    assertThat(Clips.parse(Clips.text(cells))).isEqualTo(cells);
    assertThat(text(Clips.paste(sheet("x"), at("B1"), "1\t\"two\"\r\n\t4\r\n")))
        .isEqualTo("x\t1\t\"two\"\n\t\t4");
  }

  @Test
  void aSpreadsheetIsToldThatFormulasAreText() {
    assertThat(Clips.html(List.of(List.of("=1<2", "12"))))
        .contains("mso-number-format", ">=1&lt;2</td>", "<td>12</td>");
  }

  @Test
  void searchWrapsAndReplacesLiterally() {
    Sheet sheet = sheet("=a.b\tx\n=A.B\taxb");
    TextSearch search = new TextSearch("a.b", false);
    assertThat(search.next(sheet, at("A2"), true)).isEqualTo(at("A1"));
    assertThat(search.next(sheet, at("A1"), false)).isEqualTo(at("A2"));
    assertThat(text(search.replace(sheet, search.matches(sheet), "$1")))
        .isEqualTo("=$1\tx\n=$1\taxb");
  }

  @Test
  void codeIsColouredByRole() {
    Sheet sheet = sheet("=A1.sort@z(\"x\",2)");
    assertThat(
            Highlights.of(sheet, at("A1")).stream()
                .filter(part -> part.role() != Highlights.Role.PLAIN)
                .map(part -> part.role() + " " + text(sheet).substring(part.start(), part.end())))
        .containsExactly(
            "KEYWORD =", "CELL A1", "FUNCTION sort", "OPTION @z", "STRING \"x\"", "NUMBER 2");
  }
}
