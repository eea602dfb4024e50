package dev.spar.ide.ui;

import dev.spar.api.Problem;
import dev.spar.ide.edit.Background;
import dev.spar.ide.edit.Document;
import dev.spar.ide.edit.Sheet;
import dev.spar.ide.edit.Sheet.CellId;
import dev.spar.ide.run.Engines;
import dev.spar.parser.Address;
import java.awt.EventQueue;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import javax.swing.Timer;

/** Checks a script in the background as it is edited, and lists and marks what that finds. */
final class ProblemList {
  private static final int CHECK_DELAY_MILLIS = 250;

  final MessageList list;
  private final Document document;
  private final Engines engines;
  private final Marks marks;
  private final IntConsumer checked;
  private final ExecutorService checker = Background.thread("spar-console-check");
  private final Timer delay = new Timer(CHECK_DELAY_MILLIS, event -> check());

  /** The last listener is told the number of problems after each check. */
  ProblemList(
      Document document, Engines engines, Marks marks, Consumer<CellId> goTo, IntConsumer checked) {
    this.document = document;
    this.engines = engines;
    this.marks = marks;
    this.checked = checked;
    list = new MessageList("problems", goTo);
    delay.setRepeats(false);
    document.onChange(delay::restart);
    check();
  }

  private void check() {
    Sheet sheet = document.sheet();
    checker.execute(
        () -> {
          List<Problem> found = engines.plain().compileGrid("", sheet.grid()).check();
          EventQueue.invokeLater(() -> show(sheet, found));
        });
  }

  private void show(Sheet sheet, List<Problem> found) {
    marks.setProblems(sheet, found);
    list.clear();
    for (Problem problem : found) {
      list.add(
          problem.cell() + "  " + Marks.sentence(problem.message(), problem.hint()),
          Marks.inkOf(problem),
          sheet.id(Objects.requireNonNull(Address.parse(problem.cell()))));
    }
    checked.accept(found.size());
  }

  void close() {
    delay.stop();
    checker.shutdown();
  }
}
