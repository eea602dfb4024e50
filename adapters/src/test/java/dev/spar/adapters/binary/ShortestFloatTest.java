package dev.spar.adapters.binary;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ShortestFloatTest {
  @Test
  void agreesWithJacksonsShortestSpelling() {
    Random random = new Random(1);
    for (int i = 0; i < 50_000; i++) {
      float value =
          i % 2 == 0 ? Float.intBitsToFloat(random.nextInt()) : random.nextInt(10_000_000) / 100f;
      if (Math.abs(value) >= Float.MIN_NORMAL) {
        assertThat(ShortestFloat.widen(value))
            .isEqualTo(Double.parseDouble(NumberOutput.toString(value, true)));
      }
    }
  }

  @Test
  void keepsTheExtremes() {
    assertThat(ShortestFloat.widen(Float.MAX_VALUE)).isEqualTo(3.4028235e38);
    assertThat((float) ShortestFloat.widen(Float.MIN_VALUE)).isEqualTo(Float.MIN_VALUE);
    assertThat(ShortestFloat.widen(Float.NaN)).isNaN();
  }
}
