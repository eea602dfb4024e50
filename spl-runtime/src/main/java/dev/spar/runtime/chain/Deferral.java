package dev.spar.runtime.chain;

import dev.spar.core.expr.Assignment;
import dev.spar.core.expr.CellRef;
import dev.spar.core.expr.Comma;
import dev.spar.core.expr.Comparison;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Dot;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Index;
import dev.spar.core.expr.Name;
import dev.spar.core.expr.Operation;
import dev.spar.core.expr.SequenceOf;
import dev.spar.core.function.Effects;
import dev.spar.core.function.MemberCall;
import dev.spar.parser.Cell;
import dev.spar.rel.liveness.ExprAnalysis;
import dev.spar.rel.liveness.JoinCalls;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Whether a cell's plan may wait for the cell that reads it. It may if that is its only reader,
 * runs exactly once for each time that it does, and nothing in between could tell.
 *
 * @param span the expressions from the cell's own to its reader's; none if it may not wait
 */
record Deferral(List<Expr> span) {
  private static final Deferral NEVER = new Deferral(List.of());

  static Deferral of(Outline script, int cell) {
    List<Integer> readers = script.readers(cell);
    int reader = readers.size() == 1 ? readers.get(0) : -1;
    Set<String> names = new HashSet<>();
    if (reader <= cell
        || script.mayBeResult(cell)
        || script.ownerOf(cell) != script.ownerOf(reader)
        || !readsOnlyEarlierCells(script, cell, names)) {
      return NEVER;
    }
    List<Expr> span = new ArrayList<>();
    for (int each = cell; each <= reader; each = script.program.nextCode(each + 1)) {
      Cell.Kind kind = script.program.cell(each).kind();
      boolean straight =
          kind == Cell.Kind.CALCULATION
              || kind == Cell.Kind.EXECUTION
              || (each == reader && kind == Cell.Kind.RETURN);
      if (!straight || script.program.cell(each).skipsBlock()) {
        return NEVER;
      }
      span.addAll(script.code(each));
    }
    Predicate<Expr> isRead =
        part -> part instanceof CellRef reference && script.target(reference, reader) == cell;
    return leadsTo(span.subList(1, span.size()), isRead, names) ? new Deferral(span) : NEVER;
  }

  /** Reading a cursor looks pure, but runs whatever is attached to it. */
  boolean holdsNow(Context context) {
    return !span.isEmpty()
        && span.stream().noneMatch(expr -> ExprAnalysis.mentionsCursor(expr, context));
  }

  /**
   * Whether a cell's plan reads no cell that may be assigned while it waits. Adds the names that it
   * mentions, and those of the cells whose plans it may be extending.
   */
  private static boolean readsOnlyEarlierCells(Outline script, int cell, Set<String> names) {
    Expr expr = script.code(cell).get(0);
    names.addAll(expr.traits().names());
    for (int read : script.cellsReadBy(cell)) {
      if (read >= cell) {
        return false;
      } else if (script.program.cell(read).kind() == Cell.Kind.CALCULATION
          && script.readers(read).size() == 1
          && !script.code(read).isEmpty()) {
        readsOnlyEarlierCells(script, read, names);
      }
    }
    return true;
  }

  /** Whether these, evaluated in turn, come harmlessly to one call on the cell. */
  private static boolean leadsTo(List<Expr> parts, Predicate<Expr> isRead, Set<String> names) {
    for (Expr part : parts) {
      if (ExprAnalysis.any(part, isRead)) {
        return (part instanceof MemberCall call && isRead.test(call.receiver()))
            || (JoinCalls.tablesOf(part).stream().anyMatch(isRead)
                && part.operands().stream().allMatch(operand -> isHarmless(operand, names)))
            || leadsTo(evaluatedOnce(part), isRead, names);
      } else if (!isHarmless(part, names)) {
        return false;
      }
    }
    return false;
  }

  /** The parts that an expression evaluates first, in turn and exactly once. */
  private static List<Expr> evaluatedOnce(Expr expr) {
    if (expr instanceof MemberCall call) {
      return List.of(call.receiver());
    } else if (expr instanceof Assignment assignment) {
      return List.of(assignment.value());
    } else if (expr instanceof Index index) {
      return List.of(index.target());
    }
    boolean inTurn =
        expr instanceof Dot
            || expr instanceof Comma
            || expr instanceof SequenceOf
            || expr instanceof Operation
            || expr instanceof Comparison;
    return inTurn ? expr.operands() : List.of();
  }

  /** Whether it changes nothing, except variables that are not among the names. */
  private static boolean isHarmless(Expr expr, Set<String> names) {
    if (expr.traits().isPure()) {
      return true;
    } else if (expr instanceof Assignment assignment) {
      return assignment.target() instanceof Name name
          && !names.contains(name.variable().name())
          && isHarmless(assignment.value(), names);
    }
    return Effects.isHarmlessItself(expr)
        && expr.operands().stream().allMatch(operand -> isHarmless(operand, names))
        && expr.loopOperands().stream().allMatch(body -> body.traits().isPure());
  }
}
