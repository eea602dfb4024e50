package dev.spar.ide.edit;

import static dev.spar.ide.Sheets.at;
import static dev.spar.ide.Sheets.sheet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.api.Reference;
import dev.spar.api.Spar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompletionTest {
  @TempDir static Path folder;

  private static final Reference REFERENCE = Spar.open().reference();
  private static final Completion.Known KNOWN =
      new Completion.Known() {
        @Override
        public List<String> fields(String holder, List<String> path) {
          return switch (holder + path) {
            case "A1[]" -> List.of("Amount", "Unit price", "Sorted");
            case "A1[Client]", "clients[]" -> List.of("Zone");
            case "A1[Client, Zone]" -> List.of("Zip");
            default -> List.of();
          };
        }

        @Override
        public Path home() {
          return folder;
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
  void fieldsAreFollowedThroughReferences() {
    for (String start :
        List.of(
            "=A1.sum(Client",
            "=A1.sum(~.Client",
            "=A1.Client",
            "=A1(2).Client",
            "=A1.switch(Buyer,clients:id).sum(Buyer")) {
      assertThat(proposed(start + ".Zo")).as(start).first().isEqualTo("Zone");
    }
    assertThat(proposed("=A1.sum(Client.Zone.Zi")).startsWith("Zip");
    assertThat(proposed("=A1.Client.Am")).isEmpty();
  }

  @Test
  void pathsAreProposedToFunctionsOfFiles() throws IOException {
    Files.createFile(Files.createDirectory(folder.resolve("sales")).resolve("May.csv"));
    Files.createFile(folder.resolve("s.csv"));
    Files.createFile(folder.resolve(".hidden"));
    assertThat(proposed("=T@c(\"")).containsExactly("sales/", "s.csv");
    assertThat(proposed("=file(\"sales/m")).containsExactly("May.csv");
    assertThat(proposed("=file(\"nowhere/")).isEmpty();
    assertThat(proposed("=len(\"s")).isEmpty();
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
