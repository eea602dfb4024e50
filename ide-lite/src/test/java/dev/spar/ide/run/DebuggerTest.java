package dev.spar.ide.run;

import static dev.spar.ide.Sheets.at;
import static dev.spar.ide.Sheets.sheet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.api.Rows;
import dev.spar.api.Spar;
import dev.spar.api.SparException;
import dev.spar.ide.edit.Axis;
import dev.spar.ide.edit.Sheet;
import dev.spar.ide.run.Debugger.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class DebuggerTest implements Debugger.Listener {
  private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>();
  private final Set<Sheet.CellId> breakpoints = ConcurrentHashMap.newKeySet();
  private final Debugger debugger = new Debugger(Spar::open, breakpoints, events::add, this);
  private SparException failure;
  private boolean stopped;

  @Override
  public void stateChanged() {}

  @Override
  public void inspecting() {}

  @Override
  public void ended(SparException failed, boolean wasStopped) {
    failure = failed;
    stopped = wasStopped;
  }

  @AfterEach
  void close() {
    debugger.close();
  }

  private void settle() throws InterruptedException {
    while (debugger.isBusy() || !events.isEmpty()) {
      events.take().run();
    }
  }

  private String pausedAt(Sheet sheet) throws InterruptedException {
    settle();
    return String.valueOf(sheet.address(debugger.current()));
  }

  private String value(Sheet sheet, String cell) {
    return ValueText.brief(debugger.value(sheet.id(at(cell))));
  }

  @Test
  void stepsGoThroughLoopsAndCalls() throws InterruptedException {
    Sheet sheet = sheet("for 2\t=f(A1)\nfunc f(n)\treturn n*2\n=B1");
    List<String> stops = new ArrayList<>();
    do {
      debugger.step(sheet);
      stops.add(pausedAt(sheet));
    } while (debugger.state() == State.PAUSED);
    assertThat(stops).containsExactly("B1", "B2", "B1", "B2", "A3", "null");
    assertThat(debugger.timing(sheet.id(at("B1"))).runs()).isEqualTo(2);
    assertThat(debugger.resultCell()).isEqualTo(sheet.id(at("A3")));
  }

  @Test
  void aBreakpointPausesEachRoundOfAHotLoop() throws InterruptedException {
    Sheet sheet = sheet("for 100000\tif A1%40000==0\t=A1");
    breakpoints.add(sheet.id(at("C1")));
    for (String round : List.of("40000", "80000")) {
      debugger.run(sheet);
      assertThat(pausedAt(sheet)).isEqualTo("C1");
      assertThat(value(sheet, "A1")).isEqualTo(round);
    }
  }

  @Test
  void aBreakpointInAForkShowsEachTasksCells() throws InterruptedException {
    Sheet sheet = sheet("fork [1,2,3]\t=A1*2");
    breakpoints.add(sheet.id(at("B1")));
    List<String> seen = new ArrayList<>();
    for (debugger.run(sheet); pausedAt(sheet).equals("B1"); debugger.run(sheet)) {
      seen.add(value(sheet, "A1"));
    }
    assertThat(seen).containsExactlyInAnyOrder("1", "2", "3");
  }

  @Test
  void runningToACellPausesAfterIt() throws InterruptedException {
    Sheet sheet = sheet("=1\n=2\nreturn A1+A2");
    debugger.runTo(sheet, at("A2"));
    assertThat(pausedAt(sheet)).isEqualTo("A3");
    debugger.run(sheet);
    settle();
    assertThat(value(sheet, "A3")).isEqualTo("3");
  }

  @Test
  void oneCellRunsOnValuesThatMovedWithTheirRows() throws InterruptedException {
    Sheet sheet = sheet("=to(4)\n=A1.sum()\n=0");
    debugger.runTo(sheet, at("A2"));
    settle();
    Sheet edited = sheet.insert(Axis.ROWS, 1, 1).with(at("A4"), "=A3*A2.len()");
    debugger.runCell(edited, at("A4"));
    settle();
    assertThat(value(edited, "A4")).isEqualTo("40");
  }

  @Test
  void anEndlessScriptCanBePausedAndStopped() throws InterruptedException {
    Sheet sheet = sheet("for\ttry\t=A1");
    debugger.run(sheet);
    debugger.pause();
    settle();
    assertThat(debugger.state()).isEqualTo(State.PAUSED);
    debugger.run(sheet);
    debugger.stop();
    settle();
    assertThat(stopped).isTrue();
    assertThat(failure).isNull();
  }

  @Test
  void aFailureNamesItsCellAndKeepsEarlierValues() throws InterruptedException {
    Sheet sheet = sheet("=7\n=[1](2)");
    debugger.run(sheet);
    settle();
    assertThat(failure.cell()).isEqualTo("A2");
    assertThat(value(sheet, "A1")).isEqualTo("7");
  }

  @Test
  void aCursorPreviewedInAPauseIsStillWhole() throws InterruptedException {
    Sheet sheet = sheet("=to(5).cursor()\n=A1.fetch().len()");
    debugger.step(sheet);
    settle();
    List<Object> first = new ArrayList<>();
    debugger.preview((Rows) debugger.value(sheet.id(at("A1"))), 2, first::addAll, first::add);
    debugger.run(sheet);
    settle();
    assertThat(first).containsExactly(1, 2);
    assertThat(value(sheet, "A2")).isEqualTo("5");
  }
}
