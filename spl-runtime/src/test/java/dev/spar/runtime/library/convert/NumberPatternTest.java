package dev.spar.runtime.library.convert;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NumberPatternTest {
  @ParameterizedTest
  @ValueSource(strings = {"0", "##0.0", "0.00", "#,##0", "#,##0.00", "0.000000000"})
  void fixedPatternsAgreeWithDecimalFormat(String pattern) {
    NumberPattern direct = NumberPattern.of(pattern);
    NumberPattern general = NumberPattern.of(pattern + "x");
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      double number = (random.nextLong() >> random.nextInt(64)) / Math.pow(10, random.nextInt(8));
      assertThat(direct.format(number) + "x").as("%s", number).isEqualTo(general.format(number));
    }
  }
}
