package dev.spar.runtime.library.group;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.spar.api.Spar;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/**
 * Keys of integers and a few strings give what the same keys do as text, wherever the strings
 * stand.
 */
class CodeKeysTest {
  private static final List<String> JOBS =
      List.of(
          "T.sort(K).to(4).(id)",
          "T.sort(g,K:-1).to(7).(id)",
          "T.cursor().select(id>0).fetch().sort(K,g).to(3).(id)",
          "T.cursor().sortx(g,K).fetch().(id)",
          "T.cursor().groups(K;sum(id):n).(n)",
          "T.cursor().groups@u(K,g;sum(id):n).(n)",
          "T.cursor().groupx(g,K;median(,id):n).fetch().(n)",
          "T.cursor().groups(g;icount(K):n).(n)",
          "T.group(K).(~.sum(id))",
          "T.group(0*g).conj(~.sort(g,K).to(2)).(id)",
          "T.id(K).(string(~))",
          "joinx(T.cursor().sortx(K):a,K;T.cursor().sortx(K):b,K).fetch().([a.id,b.id])");

  @Test
  void agreeWithTheirTexts() {
    for (int seed = 0; seed < 12; seed++) {
      Random random = new Random(seed);
      List<String> keys = new ArrayList<>();
      for (int row = 0; row < 60; row++) {
        keys.add(
            "" + (random.nextInt(random.nextBoolean() ? 30 : 2000) - (seed % 3 == 0 ? 10 : 0)));
      }
      for (int strings = 1 + seed % 2; strings > 0; strings--) {
        keys.add(
            seed % 4 == 0 ? keys.size() : random.nextInt(keys.size()),
            random.nextBoolean() ? "\"A\"" : "\"12\"");
      }
      Spar spar =
          Spar.builder()
              .set("spl.planner", "always")
              .set("spl.batchRows", 3 + seed)
              .set("spl.memory", seed % 3 == 1 ? "1g" : "3k")
              .open();
      StringBuilder script =
          new StringBuilder(">T=" + keys + ".new(#:id,#%3:g,~:k,string(~):text)\n=[");
      for (String job : JOBS) {
        script
            .append(job.replace("K", "k"))
            .append("==")
            .append(job.replace("K", "text"))
            .append(",");
      }
      assertEquals(
          Collections.nCopies(JOBS.size() + 1, true),
          spar.compile(script + "true]").call().value(),
          "seed " + seed);
    }
  }
}
