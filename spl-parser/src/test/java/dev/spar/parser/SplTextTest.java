package dev.spar.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SplTextTest {
  @Test
  void readsParametersThenRows() {
    Grid grid = SplText.read("\uFEFF#a=1=2\r\n#b\r#c=\n=a\t x \r\n\n#d");
    assertThat(grid.parameters())
        .containsExactly(
            new Parameter("a", "1=2", null),
            new Parameter("b", null, null),
            new Parameter("c", null, null));
    assertThat(grid.rows()).isEqualTo(3);
    assertThat(grid.text(new Address(1, 2))).isEqualTo(" x ");
    assertThat(grid.text(new Address(3, 1))).isEqualTo("#d");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\n", "#a=007\n#b\n@n:=a\t2\n\n\t=3\n\n", "=C1\t\t\n1\n"})
  void writesBackWhatItRead(String script) {
    assertThat(SplText.write(SplText.read(script))).isEqualTo(script);
  }

  @Test
  void putsAFormulaOnOneLine() {
    assertThat(written("=f(1,\r\n\t\"a\tb\n\")")).isEqualTo("=f(1,  \"a\\tb\\n\")\n");
    assertThat(written("@n:=$[\na\nb]")).isEqualTo("@n:=\"a\\nb\"\n");
    assertThat(written("/two\nlines")).isEqualTo("/two lines\n");
    assertThat(written("$select 1\nfrom t")).isEqualTo("$select 1 from t\n");
  }

  @Test
  void keepsAFirstCellFromBecomingAParameter() {
    assertThat(written("#1")).isEqualTo("'#1\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a\nb", "'a\tb", "='a\nb'", "$select 'a\nb'", "$select 1 -- c\nfrom t"})
  void refusesACellThatWouldChange(String text) {
    assertThatThrownBy(() -> written(text))
        .isInstanceOf(ScriptFormatException.class)
        .hasMessageContaining("cell A1");
  }

  @Test
  void writesTypedDefaultsAsConstants() {
    assertThat(line(5L)).isEqualTo("#p=5L\n");
    assertThat(line(2.0)).isEqualTo("#p=2.0\n");
    assertThat(line("2024 sales")).isEqualTo("#p=2024 sales\n");
    assertThat(line(LocalTime.of(9, 30))).isEqualTo("#p=09:30:00\n");
    assertThat(line(LocalDateTime.of(2024, 2, 29, 0, 0))).isEqualTo("#p=2024-02-29 00:00:00\n");
  }

  @Test
  void refusesADefaultThatWouldChange() {
    for (Object value :
        List.of("007", "true", "", "[1]", "a\nb", BigDecimal.ONE, new byte[1], LocalTime.MAX)) {
      assertThatThrownBy(() -> line(value))
          .isInstanceOf(ScriptFormatException.class)
          .hasMessageContaining("parameter p");
    }
  }

  private static String written(String cell) {
    return SplText.write(Grid.of(List.of(), List.of(List.of(cell))));
  }

  private static String line(Object value) {
    return SplText.write(Grid.of(List.of(new Parameter("p", null, value)), List.of()));
  }
}
