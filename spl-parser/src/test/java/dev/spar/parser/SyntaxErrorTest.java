package dev.spar.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SyntaxErrorTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "→",
      quoteCharacter = '`',
      textBlock =
          """
      =f(“a”)            → “      → typographic quote       → plain "
      =‘a b’             → ‘      → typographic quote       → plain '
      =f("a”)            → "a”)   → quote " is never closed → typographic
      =f("c:\\")         → "c:\\") → never closed           → backslash
      =$[a               → $[a    → never closed            → End it with ]
      =1+\u00a02         → `\u00a0` → non-breaking space    → ordinary space
      for\u00a03         → `\u00a0` → non-breaking space    → ordinary space
      =a\u200b+1         → `\u200b` → invisible             → Delete
      =max（1，2）        → （      → full-width              → plain (
      if（x）             → （      → full-width              → plain (
      =5–3               → –      → dash                    → plain -
      =f(g(1)            → (      → never closed            → missing )
      =f(1))             → )      → closes nothing          → Remove
      =f([1)]            → )      → [ is closed by )        → with ]
      =1  =A1+1          → `  `   → =A1+1 looks like another cell → tab
      =to(3)  =A1.sum()  → `  `   → another cell            → tab
      >x=1  >y=2         → `  `   → >y=2 looks like         → tab
      =1  2              → `  `   → another cell            → tab
      for 3  >x=1        → `  `   → >x=1 looks like         → tab
      if x>1 return x    → ` `    → return x looks like     → tab
      else  >y=1         → `  `   → another cell            → tab
      =a+1=2             → a+1    → cannot assign           → ==
      =a<>b              → <      → missing after <         → !=
      =a and b           → and    → missing before and      → &&
      =f(unit price)     → price  → missing before price    → single quotes
      =1;2               → ;      → unexpected ;            → parameters
      =9223372036854775808L → 9223372036854775808L → too big → float
      """)
  void namesTheCauseAndTheCure(String text, String atFault, String message, String hint) {
    SyntaxException error = failure(text);
    assertThat(error).hasMessageContaining(message);
    assertThat(error.hint()).contains(hint);
    assertThat(error.span().in(text)).isEqualTo(atFault);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "→",
      textBlock =
          """
      =1+           → a value is missing after +
      =(1,)         → a value is missing after ,
      =*2           → a value is missing before *
      =a.           → a field, a function or ( must follow the dot
      =#99999999999 → the number after # is too big
      """)
  void saysWhatIsWrong(String text, String message) {
    assertThat(failure(text)).hasMessage(message);
  }

  @Test
  void explainsAnUnknownNameThatHoldsALookAlike() {
    assertThat(LookAlikes.hintFor("金额＞100")).contains("full-width", "plain >");
    assertThat(LookAlikes.hintFor("金额")).isNull();
  }

  private static SyntaxException failure(String text) {
    Cell cell = SplText.read(text).cell(new Address(1, 1));
    return catchThrowableOfType(
        SyntaxException.class,
        () -> {
          if (cell.kind().isFormula()) {
            Parser.expression(cell.text(), cell.bodyStart());
          } else {
            Parser.arguments(cell.text(), cell.bodyStart());
          }
        });
  }
}
