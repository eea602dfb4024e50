package dev.spar.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GridTest {
  private static final Address A1 = new Address(1, 1);

  @ParameterizedTest
  @CsvSource({"A1,1,1", "Z9,9,26", "AA10,10,27", "AZ1,1,52", "AAA1,1,703"})
  void readsAndPrintsAddresses(String text, int row, int column) {
    assertThat(Address.parse(text)).isEqualTo(new Address(row, column)).hasToString(text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"$B$3", "B$3", "$B3"})
  void dollarsMakeNoDifference(String text) {
    assertThat(Address.parse(text)).isEqualTo(new Address(3, 2));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "$", "a1", "A", "1", "A0", "A1x", "A99999999999", "CUSTOMERS1"})
  void otherWordsAreNotAddresses(String text) {
    assertThat(Address.parse(text)).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "→",
      quoteCharacter = '`',
      textBlock =
          """
      =x            → CALCULATION → x           → ``  → false
      ==x           → CALCULATION → x           → ``  → true
      >>x           → EXECUTION   → x           → ``  → true
      /x            → COMMENT     → x           → ``  → false
      //x           → COMMENT     → x           → ``  → true
      'if           → STRING      → if          → ``  → false
      $(db)select 1 → SQL         → (db)select 1 → `` → false
      $5            → SQL         → 5           → ``  → false
      if(x==0)      → IF          → (x==0)      → ``  → false
      else  if x    → ELSE_IF     → ` x`        → ``  → false
      elseif x      → ELSE_IF     → ` x`        → ``  → false
      else iffy     → ELSE        → ` iffy`     → ``  → false
      fork@ab x     → FORK        → ` x`        → ab  → false
      return-1      → RETURN      → -1          → ``  → false
      @n:for 2      → FOR         → ` 2`        → ``  → false
      format        → CONSTANT    → format      → ``  → false
      If x          → CONSTANT    → If x        → ``  → false
      ` =1`         → CONSTANT    → ` =1`       → ``  → false
      @:5           → CONSTANT    → @:5         → ``  → false
      ``            → BLANK       → ``          → ``  → false
      """)
  void classifiesByTheFirstCharacters(
      String text, Cell.Kind kind, String body, String options, boolean skipsBlock) {
    Cell cell = Grid.of(List.of(), List.of(List.of(text))).cell(A1);
    assertThat(cell.kind()).isEqualTo(kind);
    assertThat(cell.text().substring(cell.bodyStart())).isEqualTo(body);
    assertThat(cell.options()).isEqualTo(options);
    assertThat(cell.skipsBlock()).isEqualTo(skipsBlock);
  }

  @Test
  void isAsWideAsItsLongestRow() {
    Grid grid = SplText.read("1\n2\t\t\n");
    assertThat(grid.contains(new Address(1, 3))).isTrue();
    assertThat(grid.contains(new Address(1, 4))).isFalse();
    assertThat(grid.contains(new Address(3, 1))).isFalse();
    assertThat(grid.cell(new Address(1, 3)).kind()).isEqualTo(Cell.Kind.BLANK);
  }

  @Test
  void aBlockEndsAtTextInItsColumnOrLeftOfIt() {
    Grid grid = SplText.read("for 2\tif x\n\t\t=1\n\n\t=2\n/done\n\t=3");
    assertThat(grid.lastRowOfBlock(A1)).isEqualTo(4);
    assertThat(grid.lastRowOfBlock(new Address(1, 2))).isEqualTo(3);
    assertThat(grid.lastRowOfBlock(new Address(5, 1))).isEqualTo(6);
  }

  @Test
  void appendsContinuationCells() {
    assertThat(firstCell("=f(\t/note\t1;\n\t\t2)\t3")).isEqualTo("=f(1;2)");
    assertThat(firstCell("=[1,\t//off\t5,\n\t\t6,\n\t2]")).isEqualTo("=[1,2]");
    assertThat(firstCell("=[1,\n2]")).isEqualTo("=[1,");
    assertThat(firstCell("=[1, \t2]")).isEqualTo("=[1, ");
    assertThat(firstCell("return 1,\t2")).isEqualTo("return 1,");
  }

  @Test
  void putsAddressesForTheNamesOfCells() {
    assertThat(firstCell("=[p,#p,pp,\"p\",'p',$[p],\tp]\t@ p :5\t@p:6"))
        .isEqualTo("=[C1,#C1,pp,\"p\",'p',$[C1],C1]");
    assertThat(firstCell("p\t@p:5")).isEqualTo("p");
    assertThat(SplText.read("@p:5").text(A1)).isEqualTo("@p:5");
  }

  @Test
  void refusesMoreThanTenMillionCells() {
    List<String> row = Collections.nCopies(10_000, "");
    assertThat(Grid.of(List.of(), Collections.nCopies(1000, row)).rows()).isEqualTo(1000);
    assertThatThrownBy(() -> Grid.of(List.of(), Collections.nCopies(1001, row)))
        .isInstanceOf(ScriptFormatException.class)
        .hasMessageContaining("10 million");
    assertThatThrownBy(() -> SplText.read("\t".repeat(10_000) + "\n".repeat(10_000)))
        .hasMessageContaining("10 million");
  }

  private static String firstCell(String script) {
    return SplText.read(script).cell(A1).text();
  }
}
