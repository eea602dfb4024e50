package dev.spar.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MacrosTest {
  private static final Grid GRID = SplText.read("1\t=x+1\t>y=2\n\t/note\t3");

  @ParameterizedTest
  @CsvSource(
      delimiterString = "→",
      quoteCharacter = '`',
      textBlock =
          """
      =6${op}7          → =6<op>7
      =${a${b}c}+${d}   → =<a<b>c>+<d>
      =${f("}",{a:1})}  → =<f("}",{a:1})>
      ="${a}"+'${a}'    → ="${a}"+'${a}'
      =$[${a}]          → =$[<a>]
      =[$(A1:C2)]       → =[1,B1=x+1,y=2,3]
      $(A1)+1           → 1+1
      $(A1)select 1     → $(A1)select 1
      $(A1) ${sql}      → $(A1) <sql>
      =$A$1             → =$A$1
      """)
  void expandsOutsideQuotes(String text, String expanded) {
    assertThat(expand(text)).isEqualTo(expanded);
    assertThat(Macros.has(text)).isEqualTo(!text.equals(expanded));
  }

  @Test
  void leavesTheReplacementAlone() {
    assertThat(Macros.expand("=${a}", x -> "${a}", GRID)).isEqualTo("=${a}");
  }

  @ParameterizedTest
  @CsvSource({"=${a,never closed", "=$(B1:A1),backwards", "=$(A1:Z99),outside the grid"})
  void refusesBadMacros(String text, String message) {
    assertThatThrownBy(() -> expand(text))
        .isInstanceOf(SyntaxException.class)
        .hasMessageContaining(message);
  }

  @Test
  void refusesDeepNesting() {
    assertThatThrownBy(() -> expand("${".repeat(5000) + "}".repeat(5000)))
        .hasMessageContaining("deep");
  }

  private static String expand(String text) {
    return Macros.expand(text, x -> "<" + x + ">", GRID);
  }
}
