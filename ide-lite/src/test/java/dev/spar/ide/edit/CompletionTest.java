package dev.spar.ide.edit;

import static dev.spar.ide.Sheets.at;
import static dev.spar.ide.Sheets.sheet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.api.Reference;
import dev.spar.api.Spar;
import java.util.Collection;
import java.util.List;
import org.junit.jupiter.api.Test;

class CompletionTest {
  private static final Reference REFERENCE = Spar.open().reference();
  private static final Completion.Known KNOWN =
      new Completion.Known() {
        @Override
        public List<String> fields(String holder) {
          return holder.equals("A1") ? List.of("Amount", "Unit price", "Sorted") : List.of();
        }

        @Override
        public Collection<String> variables() {
          return List.of("amber");
        }
      };

  private static Completion after(String typed) {
    return new Completion(REFERENCE, sheet("#amp=1\n=1\n" + typed), at("A2"), typed.length());
  }

  private static List<String> proposed(String typed) {
    return after(typed).proposals(KNOWN).stream().map(Completion.Proposal::text).toList();
  }

  @Test
  void functionsDependOnTheDot() {
    assertThat(proposed("=A1.sel")).containsExactly("select");
    assertThat(proposed("=sel")).isEmpty();
    assertThat(proposed("=upp")).containsExactly("upper");
  }

  @Test
  void fieldsComeFromTheStartOfTheChain() {
    assertThat(proposed("=A1.sort(x,y).select(abs(am")).containsExactly("amber", "amp", "Amount");
    assertThat(proposed("=A1.sum(~.Un")).containsExactly("'Unit price'");
    assertThat(proposed("=1+A1.Am")).containsExactly("Amount");
  }

  @Test
  void namesInTheTypedCaseComeFirst() {
    assertThat(proposed("=A1.sor")).startsWith("sort").endsWith("Sorted");
    assertThat(proposed("=A1.Sor")).startsWith("Sorted");
  }

  @Test
  void optionsLeaveOutThoseThatAreTyped() {
    assertThat(proposed("=A1.import@t")).contains("c").doesNotContain("t");
  }

  @Test
  void nothingIsProposedInStringsOrData() {
    assertThat(proposed("=\"upp")).isEmpty();
    assertThat(proposed("upp")).isEmpty();
    assertThat(proposed("/A1.sel")).isEmpty();
  }

  @Test
  void theCallAroundTheCaretIsKnown() {
    assertThat(after("=pad(upper(\"a\"),").enclosingForms().get(0).name()).isEqualTo("pad");
  }
}
