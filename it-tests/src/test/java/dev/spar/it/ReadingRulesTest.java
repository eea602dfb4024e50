package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The settings that say how tables are read from text and sheets. */
class ReadingRulesTest {
  @TempDir Path home;

  @Test
  void oneSettingTurnsTidyingOff() throws IOException {
    Files.writeString(home.resolve("t.csv"), "Title\n\nk,n,v,v\nTRUE,5,$1,NA\n,,,\nTotal,5,,\n");
    DataFolder folder = new DataFolder(home);
    folder.run(">file(\"t.xlsx\").xlsexport@w([[\"k\",\"n\"],[\" TRUE\",5],[\"Total\",5]])");
    assertThat(folder.run("=T(\"t.csv\")")).isEqualTo("[{k:true, n:5, v:1, v0:\"NA\"}]");
    assertThat(folder.run("=T(\"t.xlsx\").(k)")).isEqualTo("[true]");

    DataFolder plain = folder.with("spl.tidyFiles", "false");
    assertThat(plain.run("=T(\"t.csv\").(k)")).isEqualTo("[\"TRUE\", null, \"Total\"]");
    assertThat(plain.run("=T(\"t.csv\")(1)")).isEqualTo("{k:\"TRUE\", n:5, v:\"$1\", v:\"NA\"}");
    assertThat(plain.run("=T(\"t.xlsx\").(k)")).isEqualTo("[\" TRUE\", \"Total\"]");
  }

  @Test
  void withoutTidyingCommasInNumbersAreStillRead() throws IOException {
    Files.writeString(home.resolve("us.csv"), "n\n\"1,250\"\n3\n");
    Files.writeString(home.resolve("eu.csv"), "k;n\na;10,5\nb;none\n");
    DataFolder plain = new DataFolder(home).with("spl.tidyFiles", "false");
    assertThat(plain.run("=T(\"us.csv\").(n)|T(\"eu.csv\").(n)"))
        .isEqualTo("[1250, 3, 10.5, \"none\"]");
  }

  @Test
  void aSettingGivesTheLocaleOfNumbers() throws IOException {
    Files.writeString(home.resolve("t.csv"), "k;n\na;1.250\nb;2,500\n");
    DataFolder folder = new DataFolder(home);
    assertThatThrownBy(() -> folder.run("=T(\"t.csv\").sum(n)")).hasMessageContaining("locale");
    assertThat(folder.with("spl.numberLocale", "de").run("$select sum(n) s from t.csv"))
        .isEqualTo("[{s:1252.5}]");
  }
}
