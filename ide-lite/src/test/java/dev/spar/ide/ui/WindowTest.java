package dev.spar.ide.ui;

import static dev.spar.ide.Sheets.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.spar.ide.Console;
import java.awt.AWTException;
import java.awt.Rectangle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.swing.JButton;
import javax.swing.JList;
import javax.swing.JPanel;
import javax.swing.JTable;
import javax.swing.JTextArea;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class WindowTest {
  @TempDir Path folder;
  private Path script;

  @BeforeAll
  static void needsADisplay() {
    if (Boolean.parseBoolean(System.getenv("CI"))) {
      assertThat(Console.hasDisplay()).as("a display; run the build under xvfb-run").isTrue();
    }
    if (!Console.hasDisplay()) {
      System.err.println(
          "The console's window tests are skipped: there is no display. Use xvfb-run.");
    }
    assumeTrue(Console.hasDisplay(), "there is no display");
  }

  @BeforeEach
  void writeExample() throws IOException {
    Files.writeString(
        folder.resolve("prices.csv"),
        "day,price\n2020-01-01,5\n2020-01-02,6\n2020-01-03,7\n2020-01-04,3\n2020-01-05,4\n");
    script =
        Files.writeString(
            folder.resolve("rise.spl"),
            "#least=0\n=T(\"prices.csv\").select(price>least)\n=A1.group@i(price<price[-1])\n=A2.max(~.len())\n");
  }

  private User user(Path... scripts) throws AWTException {
    return new User(folder, scripts);
  }

  @Test
  void editDebugInspectSaveAndReopen() throws Exception {
    try (User user = user(script)) {
      user.clickCell("grid", "A2", 1);
      user.press("ctrl I");
      user.type("=A1.len()");
      user.press("ENTER");
      assertThat(user.shown("grid", "A4")).isEqualTo("=A3.max(~.len())");

      user.press("DOWN", "ctrl B", "F8");
      user.sees("status", "Paused before A2");
      user.sees("summary", "5 records");
      user.click("Continue");
      user.sees("status", "Paused before A4");
      user.sees("summary", "2 members");
      user.clickCell("values", "A1", 2);
      user.sees("summary", "3 records");
      assertThat(user.shown("values", "B3")).isEqualTo("7");
      user.click("Line");
      user.find(JPanel.class, "chart");
      user.click("Step");
      user.sees("status", "Finished");
      assertThat(user.text("text")).isEqualTo("3");

      user.clickCell("grid", "A1", 1);
      user.press("ctrl S", "ctrl W");
      user.until("the tab is closed", () -> user.window.frame.getTitle().startsWith("Untitled"));
      assertThat(Files.readString(script))
          .endsWith("\n=A1.len()\n=A1.group@i(price<price[-1])\n=A3.max(~.len())\n");
      user.click("File");
      user.click("Open recent");
      user.click(script.toString());
      user.until("it is open again", () -> user.window.frame.getTitle().startsWith("rise.spl"));
      assertThat(user.shown("grid", "A2")).isEqualTo("=A1.len()");
    }
  }

  @Test
  void mistakesAreMarkedAndAnErrorLeadsToItsCell() throws Exception {
    try (User user = user(script)) {
      user.clickCell("grid", "A4", 1);
      user.type("=A1.selct(price>1)");
      user.sees("hint", "Did you mean select?");
      user.press("ENTER", "F9");
      user.sees("status", "Failed");
      user.clickCell("grid", "A1", 1);
      user.click(user.find(JList.class, "output"), new Rectangle(0, 0, 80, 20), 1);
      user.until("A4 is selected", () -> user.window.tab().grid.cell().equals(at("A4")));

      user.type("=A1.sum(pri");
      user.find(JList.class, "proposals");
      user.press("TAB");
      user.type(")");
      user.press("ctrl ENTER");
      user.sees("status", "Finished");
      assertThat(user.text("text")).isEqualTo("25");
    }
  }

  @Test
  void runningLeavesTheSelectionWhereTheNextFormulaGoes() throws Exception {
    try (User user = user(script)) {
      user.clickCell("grid", "A4", 1);
      user.press("F9");
      user.sees("status", "Finished");
      assertThat(user.text("text")).isEqualTo("3");
      user.type("=A4+1");
      user.press("ENTER");
      assertThat(user.shown("grid", "A3")).isEqualTo("=A2.max(~.len())");
      user.press("UP");
      user.sees("hint", "reads itself");
    }
  }

  @Test
  void aFileFromTheTreeIsReadSortedAndFiltered() throws Exception {
    try (User user = user()) {
      user.openInTree("prices.csv");
      assertThat(user.shown("grid", "A1")).isEqualTo("=T(\"prices.csv\")");
      user.press("F9");
      JTable values = user.find(JTable.class, "values");
      user.click(
          values.getTableHeader(), User.read(() -> values.getTableHeader().getHeaderRect(1)), 1);
      user.until(
          "the cheapest is first", () -> "3".equals(String.valueOf(values.getValueAt(0, 1))));
      user.click("filter");
      user.type("price>5");
      user.sees("matches", "2 of 5");
      assertThat(user.shown("values", "A2")).isEqualTo("2020-01-03");
      user.openInTree("rise.spl");
      user.until("it is open", () -> user.window.frame.getTitle().startsWith("rise.spl"));
    }
  }

  @Test
  void parametersAndTheClipboardAreUndoableEdits() throws Exception {
    try (User user = user(script)) {
      user.click("Parameters…");
      user.until(
          "the values have the keyboard", user.find(JTable.class, "parameters")::isFocusOwner);
      user.press("F2");
      user.type("5");
      user.click("OK");
      user.click(user.find(JButton.class, "Run"), new Rectangle(20, 20), 1);
      user.sees("status", "Finished");
      user.clickCell("grid", "A1", 1);
      user.sees("summary", "2 records");
      user.press("ctrl C", "RIGHT", "ctrl V");
      assertThat(user.shown("grid", "B1")).startsWith("=T(");
      user.press("ctrl Z", "ctrl Z");
      assertThat(User.read(() -> user.window.tab().document.isModified())).isFalse();
    }
  }

  @Test
  void theWindowAnswersWhileAScriptRunsAndShowsAMillionRows() throws Exception {
    Files.writeString(script, "=to(1000000).new(~:id,\"<html>\"/~:name)\nfor\t>output(A2)\n");
    try (User user = user(script)) {
      user.click(user.find(JButton.class, "Run"), new Rectangle(20, 20), 1);
      user.sees("status", "Running B2");
      user.click("Stop");
      user.sees("status", "Stopped");
      user.sees("summary", "1,000,000 rows");
      user.clickCell("values", "A1", 1);
      user.press("ctrl END");
      JTable values = user.find(JTable.class, "values");
      user.until(
          "the last row shows",
          () -> values.getVisibleRect().intersects(values.getCellRect(999_999, 0, true)));
      assertThat(user.shown("values", "B1000000")).isEqualTo("<html>1000000");
    }
  }

  @Test
  void thePlanIsShownAndNothingIsWrittenForIt() throws Exception {
    Files.writeString(
        script,
        ">file(\"out.txt\").write(1)\n=T(\"prices.csv\")\n=A2.select(price>4).sum(price)\n");
    try (User user = user(script)) {
      user.click("Explain");
      user.sees("status", "Explained");
      assertThat(user.text("plan")).contains("prices.csv", "price>4");
      assertThat(folder.resolve("out.txt")).doesNotExist();
    }
  }

  @Test
  void aDataSourceIsTestedAndThenUsed() throws Exception {
    Files.writeString(script, "=connect(\"db1\").query@1x(\"select 6*7\")\n");
    try (User user = user(script)) {
      user.click("Data sources…");
      user.click("url");
      user.type("jdbc:h2:mem:;INIT=create table \"Unit list\" as select 5 n");
      user.click("Test connection");
      JTextArea verdict = user.find(JTextArea.class, "verdict");
      user.until("it connects", () -> verdict.getText().startsWith("Connected to H2"));
      user.click("OK");
      user.clickCell("grid", "A1", 1);
      user.press("F9");
      user.sees("status", "Finished");
      assertThat(user.text("text")).isEqualTo("42");
      user.openInTree("db1");
      user.openInTree("\"Unit list\"");
      user.press("F9");
      user.sees("summary", "cursor, 1 row");
      assertThat(user.shown("values", "A1")).isEqualTo("5");
    }
  }

  @Test
  void noEditIsLostToACrashOrAClose() throws Exception {
    try (User user = user(script)) {
      user.clickCell("grid", "A4", 1);
      user.type("=unfinished(");
    }
    try (User user = user()) {
      user.click("OK");
      assertThat(user.shown("grid", "A4")).isEqualTo("=unfinished(");
      user.clickCell("grid", "A1", 1);
      user.press("ctrl Q");
      user.click("Cancel");
      user.clickCell("grid", "A2", 1);
      user.press("ctrl Q");
      user.click("Save");
      user.window.awaitClosed();
    }
    assertThat(Files.readString(script)).endsWith("=unfinished(\n");
    assertThat(folder.resolve("console/recovery")).isEmptyDirectory();
  }
}
