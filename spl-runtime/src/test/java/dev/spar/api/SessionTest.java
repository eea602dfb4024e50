package dev.spar.api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.spar.parser.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SessionTest {
  private final Spar engine = Spar.open();
  private final Session session = engine.session();

  @AfterEach
  void close() {
    session.close();
  }

  private Session edit(String text) {
    return session.edit(engine.compile(text));
  }

  private static Address at(String cell) {
    return Address.parse(cell);
  }

  private void beforeEachCell(Consumer<Address> action) {
    session.observe(
        new Session.Observer() {
          @Override
          public void before(Address cell) {
            action.accept(cell);
          }

          @Override
          public void after(Address cell, long nanos) {}
        });
  }

  @Test
  void keepsCellsAndVariablesAcrossEdits() {
    edit("=to(5)\t7\n>n=2").run();
    assertEquals(38L, edit("=to(5)\t8\t=1\n>n=2\n=A1.sum()*n+B1").runCell(at("A3")));
    session.edit(
        engine.compile("\n=to(5)\n=A2.len()"), old -> new Address(old.row() + 1, old.column()));
    assertEquals(5, session.runCell(at("A3")));
  }

  @Test
  void everyCellOfAChainHasItsValue() {
    edit("=to(100000).new(~:a,~%3:b)\n=A1.select(b==0)\n=A2.sum(b)").run();
    assertEquals(List.of("a", "b"), ((Members) session.value(at("A2"))).fields());
    assertEquals(33333, ((Members) session.value(at("A2"))).size());
  }

  @Test
  void anOpenCursorSeesAndAssignsThePresentVariables() {
    String first = ">low=0,seen=0\n=to(9).cursor().select(~>low).run(seen+=1)";
    edit(first).run();
    edit(first + "\n>low=7").runCell(at("A3"));
    assertEquals(List.of(8, 9), edit(first + "\n>low=7\n=A2.fetch()").runCell(at("A4")));
    assertEquals(2L, session.variables().get("seen"));
  }

  @Test
  void aPreviewLeavesTheCursorAsItWas() {
    edit("=to(9).cursor()\n=A1.fetch(2)\n=A1.fetch()").runTo(at("A1"));
    Rows rows = (Rows) session.value(at("A1"));
    assertEquals(List.of(1, 2, 3), session.preview(rows, 3));
    assertEquals(List.of(1, 2), session.runCell(at("A2")));
    assertEquals(7, session.preview(rows, 100).size());
    assertEquals(List.of(3, 4, 5, 6, 7, 8, 9), session.runCell(at("A3")));
  }

  @Test
  void aPreviewThatFailsDoesNotLeaveACursorWithAGap() {
    edit("=to(9).cursor().run(seen=[1,2](~))\n=A1.fetch()").runTo(at("A1"));
    assertThrows(SparException.class, () -> session.preview((Rows) session.value(at("A1")), 5));
    assertEquals(
        "OUT_OF_RANGE", assertThrows(SparException.class, () -> session.runCell(at("A2"))).code());
  }

  @Test
  void runsUpToACellEvenInsideTry() {
    assertEquals(10L, edit("try\tfor 3\t=B1*10\n=1").runTo(at("C1")));
    assertNull(session.value(at("A2")));
  }

  @Test
  void runsAConditionWithItsBranches() {
    edit("if false\t>x=1\nelse\t>x=2\n>x=3").runCell(at("A1"));
    assertEquals(2, session.variables().get("x"));
  }

  @Test
  void reportsCellsAsTheRunningSubroutineSeesThem() {
    List<String> seen = new ArrayList<>();
    beforeEachCell(cell -> seen.add(cell + "=" + session.value(at("B1"))));
    edit("func f(n)\t=n+1\treturn B1\n=f(4)").run();
    assertEquals(List.of("A2=null", "B1=null", "C1=5"), seen);
  }

  @Test
  void goesOnAfterACancellation() {
    beforeEachCell(
        cell -> {
          if (cell.equals(at("B2"))) {
            session.cancel("stopped");
          }
        });
    edit("=6\nfor\t=1\n=A1*7");
    assertEquals("CANCELLED", assertThrows(SparException.class, session::run).code());
    assertEquals(42L, session.runCell(at("A3")));
  }

  @Test
  void exportsWithoutSpendingACursor(@TempDir Path folder) throws IOException {
    Object rows = edit("=to(2).new(~:id,\"a,b\":name).cursor()").run();
    session.export(rows, folder.resolve("out.csv"));
    assertEquals(
        List.of("id,name", "1,\"a,b\"", "2,\"a,b\""),
        Files.readAllLines(folder.resolve("out.csv")));
    session.export(rows, folder.resolve("out.xlsx"));
    assertEquals(
        3,
        ((Number)
                engine
                    .compile("=T(f).sum(id)")
                    .call()
                    .set("f", folder.resolve("out.xlsx").toString())
                    .value())
            .intValue());
  }
}
