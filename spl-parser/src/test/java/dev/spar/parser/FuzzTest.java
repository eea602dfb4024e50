package dev.spar.parser;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/**
 * Mutated input gives a result or the module's own exception. {@code -Dfuzz.seconds=60} keeps each
 * test going for that long; a round's number is its seed.
 */
class FuzzTest {
  private static final int ROUNDS = 3000;
  private static final String ALPHABET = "+-*/\\%=&|^!<>,;:.()[]{}\"'$#@~? \t\n019eLxA“（\u00a0";
  private static final String SCRIPT =
      """
      #limit=2
      @t:=to(5).new(~:id,"a\\"b":'x y',1.5e-3*#2)\t/note\t$(A1)select ${a} from t;1
      for t,2;x\tif !a&&b>=.5\t>s|=[A1:B2,,0xFF],r.f(1)=~[-1]\telse if ?1
      ==max@1(\t//off\t3,
      \t$[a[1]],{k:12L},${f(${g})},$(A1:B2))
      func f(a,b=2)\treturn 3.(a--b).#1,#'k'
      """;

  private interface Round {
    void run(Random random);
  }

  @Test
  void mutatedScripts() {
    fuzz(
        random -> {
          StringBuilder script = new StringBuilder(SCRIPT);
          for (int edits = 1 + random.nextInt(12); edits > 0; edits--) {
            int at = random.nextInt(script.length());
            script.replace(at, at + random.nextInt(3), randomText(random, 2));
          }
          Grid grid = SplText.read(script.toString());
          parseEveryCell(grid);
          String written = SplText.write(grid);
          assertThat(SplText.write(SplText.read(written))).isEqualTo(written);
        });
  }

  @Test
  void randomCells() {
    fuzz(
        random -> {
          String text = "=" + randomText(random, 8);
          StringBuilder covered = new StringBuilder();
          Lexer.tokens(text, 0).forEach(token -> covered.append(token.span().in(text)));
          assertThat(covered.toString()).isEqualToIgnoringWhitespace(text);
          parseEveryCell(Grid.of(List.of(), List.of(List.of(text))));
        });
  }

  @Test
  void mutatedBinaryFiles() {
    List<Parameter> parameters =
        List.of(
            new Parameter("a", "[1]", null),
            new Parameter("b", null, BigDecimal.TEN),
            new Parameter("c", null, LocalDate.EPOCH));
    byte[] original = SplxFormat.write(Grid.of(parameters, List.of(List.of("=a+\"窖\"", "2"))));
    fuzz(
        random -> {
          byte[] bytes = original.clone();
          for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            bytes[random.nextInt(bytes.length)] =
                (byte) random.nextInt(random.nextBoolean() ? 16 : 256);
          }
          try {
            Grid grid = SplxFormat.read(bytes);
            parseEveryCell(grid);
            assertThat(SplText.read(SplText.write(grid)).rows()).isEqualTo(grid.rows());
          } catch (ScriptFormatException refused) {
            assertThat(refused.getMessage()).isNotBlank();
          }
        });
  }

  private static void fuzz(Round round) {
    long start = System.nanoTime();
    long budget = Duration.ofSeconds(Long.getLong("fuzz.seconds", 0)).toNanos();
    long first = Long.getLong("fuzz.seed", 0);
    long seed = first;
    for (; seed < first + ROUNDS || System.nanoTime() - start < budget; seed++) {
      try {
        round.run(new Random(seed));
      } catch (RuntimeException | AssertionError failure) {
        throw new AssertionError("seed " + seed + ": " + failure, failure);
      }
    }
    if (Long.getLong("fuzz.seconds") != null) {
      System.out.println((seed - first) + " inputs");
    }
  }

  private static String randomText(Random random, int maxLength) {
    StringBuilder text = new StringBuilder();
    for (int left = random.nextInt(maxLength + 1); left > 0; left--) {
      text.append(ALPHABET.charAt(random.nextInt(ALPHABET.length())));
    }
    return text.toString();
  }

  private static void parseEveryCell(Grid grid) {
    for (int row = 1; row <= grid.rows(); row++) {
      for (int column = 1; column <= grid.columns(); column++) {
        parse(grid.cell(new Address(row, column)), grid);
      }
    }
  }

  private static void parse(Cell cell, Grid grid) {
    String text = cell.text().substring(cell.bodyStart());
    try {
      text = Macros.expand(text, x -> x, grid);
      if (cell.kind().isFormula()) {
        assertInside(Parser.expression(text, 0).span(), text);
      } else {
        Parser.arguments(text, 0);
      }
    } catch (SyntaxException refused) {
      assertInside(refused.span(), text);
    }
  }

  private static void assertInside(Span span, String text) {
    assertThat(span.start()).isBetween(0, span.end());
    assertThat(span.end()).isLessThanOrEqualTo(text.length());
  }
}
