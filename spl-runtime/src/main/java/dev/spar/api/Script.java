package dev.spar.api;

import dev.spar.parser.Cell;
import dev.spar.parser.Grid;
import dev.spar.parser.Lexer;
import dev.spar.parser.Parameter;
import dev.spar.parser.Token;
import dev.spar.runtime.interpret.Checker;
import dev.spar.runtime.interpret.Program;
import java.util.List;

/** A compiled script. It is immutable, so many threads may run it at once. */
public final class Script {
  final Spar engine;
  final Program program;

  Script(Spar engine, Program program) {
    this.engine = engine;
    this.program = program;
  }

  /** The names of its parameters, in order. */
  public List<String> parameters() {
    return program.grid().parameters().stream().map(Parameter::name).toList();
  }

  /** Its parameters and cells. */
  public Grid grid() {
    return program.grid();
  }

  /** What can be found wrong without running it, in the order of the cells. */
  public List<Problem> check() {
    return SparException.guard(() -> Checker.check(program)).stream()
        .map(
            found ->
                new Problem(
                    found.certain() ? Problem.Severity.ERROR : Problem.Severity.WARNING,
                    found.failure()))
        .toList();
  }

  /** How many values its {@code ?} and {@code ?n} ask for, SQL cells aside. */
  public int placeholders() {
    int plain = 0;
    int highest = 0;
    for (int index = program.nextCode(0);
        index < program.size();
        index = program.nextCode(index + 1)) {
      Cell cell = program.cell(index);
      if (cell.kind() != Cell.Kind.SQL && cell.text().contains("?")) {
        for (Token token : Lexer.tokens(cell.text(), cell.bodyStart())) {
          if (token.text().equals("?")) {
            plain++;
          } else if (token.text().matches("\\?\\d{1,4}")) {
            highest = Math.max(highest, Integer.parseInt(token.text().substring(1)));
          }
        }
      }
    }
    return Math.max(plain, highest);
  }

  /** Prepares one run. */
  public Call call() {
    return new Call(this);
  }
}
