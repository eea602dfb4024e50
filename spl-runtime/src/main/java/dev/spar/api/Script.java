package dev.spar.api;

import dev.spar.parser.Cell;
import dev.spar.parser.Grid;
import dev.spar.parser.Lexer;
import dev.spar.parser.Parameter;
import dev.spar.parser.Token;
import dev.spar.runtime.interpret.Checker;
import dev.spar.runtime.interpret.Program;
import dev.spar.runtime.parameter.DeclaredParameter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A compiled script. It is immutable, so many threads may run it at once. */
public final class Script {
  final Spar engine;
  final Program program;

  /** The class path that it was read from, where the scripts that it calls may be too. */
  final @Nullable ClassLoader resources;

  Script(Spar engine, Program program) {
    this(engine, program, null);
  }

  Script(Spar engine, Program program, @Nullable ClassLoader resources) {
    this.resources = resources;
    this.engine = engine;
    this.program = program;
  }

  /** The names of its parameters, in order. */
  public List<String> parameters() {
    return program.grid().parameters().stream().map(Parameter::name).toList();
  }

  /** Its parameters in order, with their declarations. It fails if one of those is flawed. */
  public List<ScriptParameter> signature() {
    return SparException.guard(
        () -> {
          program.signature().declarations();
          return program.grid().parameters().stream().map(this::describe).toList();
        });
  }

  private ScriptParameter describe(Parameter parameter) {
    DeclaredParameter declared = program.signature().declarationOf(parameter.name());
    Object usual = program.signature().defaultOf(parameter);
    if (declared == null) {
      return new ScriptParameter(parameter.name(), "", false, "", Viewer.EXACT.view(usual));
    }
    return new ScriptParameter(
        parameter.name(),
        declared.type().keyword() + (declared.isSequence() ? "[]" : ""),
        declared.required(),
        declared.description(),
        declared.required()
            ? null
            : Viewer.EXACT.view(declared.admit(usual, engine.settings.zone())));
  }

  /** Whether a parameter has a declaration. */
  public boolean declares(String parameter) {
    return program.signature().declarationOf(parameter) != null;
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

  /** Whether it has a cell that gives a result, if only null. Others run just for their effects. */
  public boolean givesResult() {
    boolean gives = program.resultCell() >= 0;
    for (int index = program.nextCode(0);
        index < program.size() && !gives;
        index = program.nextCode(index + 1)) {
      Cell.Kind kind = program.cell(index).kind();
      gives =
          (kind == Cell.Kind.RETURN || kind == Cell.Kind.RESULT)
              && program.subroutineAround(index) == null;
    }
    return gives;
  }

  /** Prepares one run. */
  public Call call() {
    return new Call(this);
  }
}
