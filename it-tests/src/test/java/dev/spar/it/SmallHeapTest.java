package dev.spar.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.api.Spar;
import org.junit.jupiter.api.Test;

class SmallHeapTest {
  /** Its table takes 26 MB, which fits once beside the class path, but not twice. */
  static final class Fetching {
    private Fetching() {}

    public static void main(String[] arguments) {
      Spar engine = Spar.builder().set("spl.keepCells", "true").set("spl.threads", "2").open();
      String script =
          """
          =to(400000).cursor().new(~+1:a,~+2:b,~+3:c,~+4:d,~+5:e,~+6:f,~+7:g,~+8:h).fetch()
          =A1.m(-1).array().sum()""";
      System.out.println(engine.compile(script).call().value());
    }
  }

  @Test
  void aResultIsNotHeldTwiceWhileItIsCollected() throws Exception {
    Process process = Jvm.start(Fetching.class);
    assertThat(process.inputReader(UTF_8).lines()).containsExactly("3200036");
  }
}
