package dev.spar.runtime.library.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class XmlTest {
  @TempDir Path folder;

  @Test
  void neverExpandsEntities() throws IOException {
    Path secret = Files.writeString(folder.resolve("secret.txt"), "hidden");
    for (String entity : List.of("SYSTEM \"" + secret.toUri() + "\"", "\"hidden\"")) {
      Files.writeString(
          folder.resolve("a.xml"), "<!DOCTYPE a [<!ENTITY e " + entity + ">]><a>&e;</a>");
      Scripts.in(folder)
          .fails("=xml(file('a.xml').read())")
          .hasMessageContaining("&e;")
          .hasMessageNotContaining("hidden");
    }
  }

  @Test
  void passesOverADoctypeAndKeepsTheStandardEntities() throws IOException {
    Files.writeString(
        folder.resolve("a.xml"),
        "<!DOCTYPE a SYSTEM \"missing.dtd\"><a>&lt;&#233;<!-- c -->&amp;</a>");
    assertThat(Scripts.in(folder).run("=xml(file('a.xml').read())")).isEqualTo("{'a':'<é&'}");
  }

  @Test
  void refusesWhatIsMalformedOrTooDeep() {
    Scripts scripts = Scripts.in(folder);
    for (String text : List.of("", "<a>", "<a></b>", "<a/><b/>", "text", "<!DOCTYPE a [")) {
      scripts.fails("=xml('" + text + "')").hasMessageContaining("not well formed");
    }
    scripts.fails("=xml(fill('<a>',100000))").hasMessageContaining("deep");
    assertThat(scripts.run("=xml(fill('<a>',500)+fill('</a>',500)).fno()")).isEqualTo("1");
  }

  @Test
  void textStaysText() {
    Scripts scripts = Scripts.in(folder);
    assertThat(scripts.run("=xml(xml([' 007 ','</v>&',''].new(~:v)),'xml/row/v')"))
        .isEqualTo("[' 007 ','</v>&','']");
    scripts.fails("=xml([1].new(~:'a><b'))").hasMessageContaining("cannot name");
  }
}
