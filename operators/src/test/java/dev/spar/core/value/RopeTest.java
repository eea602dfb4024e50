package dev.spar.core.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RopeTest {
  @Test
  void textsThatGrowFromOneKeepTheirOwnEnds() {
    Random random = new Random(1);
    List<Object> ropes = new ArrayList<>(List.of("start"));
    List<String> texts = new ArrayList<>(List.of("start"));
    for (int step = 0; step < 2000; step++) {
      int from = Math.max(0, ropes.size() - 1 - random.nextInt(12) / 10);
      String more = ("" + step % 10).repeat(random.nextInt(50) == 0 ? 200 : random.nextInt(9));
      boolean before = random.nextInt(9) == 0;
      ropes.add(before ? Rope.join(more, ropes.get(from)) : Rope.join(ropes.get(from), more));
      texts.add(before ? more + texts.get(from) : texts.get(from) + more);
      if (random.nextInt(900) == 0) {
        assertThat(Rope.plain(ropes.get(from))).isEqualTo(texts.get(from));
      }
    }
    for (int i = ropes.size() - 1; i >= 0; i--) {
      assertThat(Rope.plain(ropes.get(i))).isEqualTo(texts.get(i));
    }
  }

  @Test
  void threadsLengthenOneTextApart() {
    Object common = Rope.join("start", "-");
    assertThat(IntStream.range(0, 500).parallel().mapToObj(i -> Rope.plain(Rope.join(common, i))))
        .containsExactlyElementsOf(IntStream.range(0, 500).mapToObj(i -> "start-" + i).toList());
  }
}
