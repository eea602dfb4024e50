package dev.spar.runtime.chain;

import dev.spar.core.error.SplException;
import dev.spar.core.expr.CellRef;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Traits;
import dev.spar.core.function.Effects;
import dev.spar.core.function.FunctionCall;
import dev.spar.core.function.Invocation;
import dev.spar.core.function.MemberCall;
import dev.spar.core.function.SplFunction;
import dev.spar.parser.Cascade;
import dev.spar.parser.Cell;
import dev.spar.parser.Macros;
import dev.spar.parser.Parser;
import dev.spar.runtime.bind.Binder;
import dev.spar.runtime.interpret.CellBinding;
import dev.spar.runtime.interpret.Program;
import dev.spar.runtime.interpret.Subroutine;
import dev.spar.runtime.interpret.SubroutineCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The expressions of every cell of a script, bound for analysis and never run. */
public final class Outline {
  /** Cells that run code which cannot be seen, or run cells in an order that cannot. */
  private static final Set<Cell.Kind> OBSCURE =
      Set.of(Cell.Kind.SQL, Cell.Kind.GOTO, Cell.Kind.CLEAR, Cell.Kind.REDUCE);

  final Program program;
  private final Map<Integer, List<Expr>> code = new LinkedHashMap<>();

  /** For each cell, the cell of each reference to it. */
  private final Map<Integer, List<Integer>> readers = new HashMap<>();

  private final Map<Integer, Deferral> deferrals = new ConcurrentHashMap<>();
  private final boolean complete;

  public Outline(Program program) {
    this.program = program;
    complete = bindAll();
  }

  private boolean bindAll() {
    for (int cell = program.nextCode(0); cell < program.size(); cell = program.nextCode(cell + 1)) {
      Cell written = program.cell(cell);
      if (OBSCURE.contains(written.kind()) || Macros.has(written.text())) {
        return false;
      }
      try {
        code.put(cell, bind(cell, written));
      } catch (SplException raisedIfTheCellRuns) {
        return false;
      }
      for (Expr expr : code(cell)) {
        if (!noteReferences(expr, cell)) {
          return false;
        }
      }
    }
    return true;
  }

  private List<Expr> bind(int cell, Cell written) {
    CellBinding binding = new CellBinding(program, cell, written.text());
    Binder binder = binding.binder();
    List<Expr> parts = new ArrayList<>();
    switch (written.kind()) {
      case CALCULATION, EXECUTION, IF, ELSE_IF ->
          parts.add(
              binder.bind(
                  binding.parse(() -> Parser.expression(written.text(), written.bodyStart()))));
      case FOR, FORK, CURSOR, RETURN, RESULT, END -> {
        Cascade arguments =
            binding.parse(() -> Parser.arguments(written.text(), written.bodyStart()));
        for (Cascade.Section section : arguments.sections()) {
          binder.bindList(new Cascade(List.of(section))).stream()
              .filter(Objects::nonNull)
              .forEach(parts::add);
        }
      }
      default -> {}
    }
    return parts;
  }

  /** Returns false if the expression may read cells that it does not name. */
  private boolean noteReferences(Expr expr, int cell) {
    if (expr instanceof CellRef reference) {
      readers.computeIfAbsent(target(reference, cell), absent -> new ArrayList<>()).add(cell);
    }
    boolean opaqueParts = false;
    for (List<Expr> parts : List.of(expr.operands(), expr.loopOperands())) {
      for (Expr part : parts) {
        opaqueParts |= part.traits().has(Traits.Flag.OPAQUE);
        if (!noteReferences(part, cell)) {
          return false;
        }
      }
    }
    // A subroutine's cells are analysed where they stand.
    return !expr.traits().has(Traits.Flag.OPAQUE)
        || expr instanceof SubroutineCall
        || Effects.isPlainQuery(expr)
        || (opaqueParts && formsOf(expr).stream().noneMatch(Outline::isOpaque));
  }

  private static boolean isOpaque(Invocation form) {
    return form.declaration().records() == SplFunction.Records.OPAQUE;
  }

  /** The forms that an expression may itself call. */
  static List<Invocation> formsOf(Expr expr) {
    return expr instanceof MemberCall call
        ? call.forms()
        : expr instanceof FunctionCall call ? List.of(call.invocation()) : List.of();
  }

  /** Whether all the code that can read the script's cells is here. */
  boolean isComplete() {
    return complete;
  }

  Set<Integer> cells() {
    return code.keySet();
  }

  List<Expr> code(int cell) {
    return code.getOrDefault(cell, List.of());
  }

  List<Integer> readers(int cell) {
    return readers.getOrDefault(cell, List.of());
  }

  /** The cells to which a cell refers. */
  List<Integer> cellsReadBy(int cell) {
    return readers.entrySet().stream()
        .filter(entry -> entry.getValue().contains(cell))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** The cell that a reference in another cell means. */
  int target(CellRef reference, int cell) {
    Subroutine around = reference.isInBlock() ? program.subroutineAround(cell) : null;
    return reference.slot() + (around == null ? 0 : around.start());
  }

  /** The innermost statement whose code block holds a cell, or -1. */
  int ownerOf(int cell) {
    for (int earlier = cell - 1; earlier >= 0; earlier--) {
      if (opensBlock(earlier) && program.endOfBlock(earlier) > cell) {
        return earlier;
      }
    }
    return -1;
  }

  /** Whether a cell may give the result of the script, or of a subroutine, fork or cursor block. */
  boolean mayBeResult(int cell) {
    for (int owner = ownerOf(cell); owner >= 0; owner = ownerOf(owner)) {
      Cell.Kind kind = program.cell(owner).kind();
      boolean givesResult =
          kind == Cell.Kind.FUNC || kind == Cell.Kind.FORK || kind == Cell.Kind.CURSOR;
      if (givesResult && cell == program.lastCalculation(owner, program.endOfBlock(owner))) {
        return true;
      }
    }
    return cell == program.resultCell() && !alwaysReturns();
  }

  /** Whether a cell is the last code and the result, or all that follows returns it. */
  boolean endsScript(int cell) {
    int next = program.nextCode(cell + 1);
    if (ownerOf(cell) >= 0) {
      return false;
    }
    if (next == program.size()) {
      return cell == program.resultCell() && readers(cell).isEmpty();
    }
    return program.cell(next).kind() == Cell.Kind.RETURN
        && ownerOf(next) < 0
        && readers(cell).equals(List.of(next))
        && code(next).size() == 1
        && code(next).get(0) instanceof CellRef;
  }

  private boolean alwaysReturns() {
    return code.keySet().stream()
        .anyMatch(
            cell ->
                program.cell(cell).kind() == Cell.Kind.RETURN
                    && ownerOf(cell) < 0
                    && !code(cell).isEmpty());
  }

  private boolean opensBlock(int cell) {
    return switch (program.cell(cell).kind()) {
      case IF, ELSE_IF, ELSE, FOR, FUNC, FORK, TRY, CURSOR -> true;
      default -> program.cell(cell).skipsBlock();
    };
  }

  Deferral deferral(int cell) {
    return deferrals.computeIfAbsent(cell, same -> Deferral.of(this, cell));
  }
}
