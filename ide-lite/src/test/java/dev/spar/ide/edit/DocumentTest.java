package dev.spar.ide.edit;

import static dev.spar.ide.Sheets.at;
import static dev.spar.ide.Sheets.sheet;
import static dev.spar.ide.Sheets.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.spar.api.Spar;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DocumentTest {
  @TempDir Path folder;

  private Document open(String name, String text) throws IOException {
    return new ScriptFile(Files.writeString(folder.resolve(name), text), UTF_8).open(Spar.open());
  }

  private Recovery recovery() throws IOException {
    return new Recovery(
        folder.resolve("recovery"),
        failure -> {
          throw new UncheckedIOException(failure);
        });
  }

  @Test
  void typingIsOneStepAndCanBeCancelled() throws IOException {
    Document document = open("a.spl", "=1");
    document.type(at("A1"), "=12");
    document.type(at("A1"), "=123");
    document.finishTyping();
    document.type(at("C3"), "x");
    document.cancelTyping();
    assertThat(document.sheet().grid().columns()).isEqualTo(1);
    assertThat(document.undo()).isEqualTo(at("A1"));
    assertThat(document.isModified()).isFalse();
    assertThat(document.undo()).isNull();
    document.redo();
    assertThat(text(document.sheet())).isEqualTo("=123");
  }

  @Test
  void aBreakpointFollowsItsCellThroughEditsAndUndo() throws IOException {
    Document document = open("a.spl", "=1\n=2");
    document.toggleBreakpoint(at("A2"));
    document.edit(at("A1"), sheet -> sheet.insert(Axis.ROWS, 1, 2));
    assertThat(document.breakpoints()).containsExactly(document.sheet().id(at("A4")));
    document.undo();
    assertThat(document.breakpoints()).containsExactly(document.sheet().id(at("A2")));
  }

  @Test
  void bothFormatsAreSavedAndReadBack() throws IOException {
    Document document = open("a.spl", "#n=5\n=n\t/größe");
    for (String name : List.of("b.spl", "b.splx")) {
      document.saveTo(new ScriptFile(folder.resolve(name), UTF_8));
      ScriptFile file = new ScriptFile(folder.resolve(name), UTF_8);
      assertThat(text(file.open(Spar.open()).sheet())).isEqualTo("#n=5\n=n\t/größe");
      assertThat(file.loss()).isNull();
    }
  }

  @Test
  void aFailedSaveLeavesTheFileAndTheEdits() throws IOException {
    Document document = open("a.spl", "=1");
    document.type(at("A1"), "two\nlines");
    assertThatThrownBy(() -> document.saveTo(document.file())).hasMessageContaining("A1");
    assertThat(folder.resolve("a.spl")).hasContent("=1");
    assertThat(document.isModified()).isTrue();
    assertThat(folder.toFile().list()).containsExactly("a.spl");
  }

  @Test
  void anotherProgramsChangeIsNoticed() throws IOException {
    Document document = open("a.spl", "=1");
    Files.writeString(folder.resolve("a.spl"), "=1+1");
    assertThat(document.file().loss()).contains("another program");
  }

  @Test
  void onlyUnsavedEditsAreRecoveredAndOnlyOnce() throws IOException {
    Document edited = open("a.spl", "#n=2020-01-02\n=1");
    Document saved = open("b.spl", "=1");
    Document discarded = open("c.spl", "=1");
    try (Recovery crashed = recovery()) {
      for (Document document : List.of(edited, saved, discarded)) {
        crashed.watch(document);
        document.type(at("A1"), "=half(");
      }
      saved.saveTo(saved.file());
      crashed.forget(discarded);
      try (Recovery alongside = recovery()) {
        assertThat(alongside.recover(UTF_8)).isEmpty();
      }
    }
    try (Recovery next = recovery()) {
      List<Document> found = next.recover(UTF_8);
      assertThat(found).extracting(Document::name).containsExactly("a.spl");
      assertThat(text(found.get(0).sheet())).isEqualTo("#n=2020-01-02\n=half(");
      assertThat(found.get(0).isModified()).isTrue();
      next.forget(found.get(0));
    }
    assertThat(folder.resolve("recovery")).isEmptyDirectory();
  }

  @Test
  void recentFilesAreTheLatestThatExist() throws IOException {
    Preferences preferences = new Preferences(folder.resolve("console.properties"));
    Path first = Files.createFile(folder.resolve("a.spl"));
    Path second = Files.createFile(folder.resolve("b.spl"));
    List.of(first, second, folder.resolve("gone.spl"), first).forEach(preferences::addRecent);
    assertThat(preferences.recentFiles()).containsExactly(first, second);
  }
}
