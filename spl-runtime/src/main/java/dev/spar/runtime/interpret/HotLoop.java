package dev.spar.runtime.interpret;

import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Expr;
import dev.spar.core.function.MemberCall;
import dev.spar.core.job.Settings.Planning;
import dev.spar.core.kernel.JavaCompiler;
import dev.spar.core.tuning.Thresholds;
import dev.spar.parser.Cell;
import dev.spar.parser.Macros;
import dev.spar.runtime.hot.CompiledLoop;
import dev.spar.runtime.hot.LoopBody;
import dev.spar.runtime.hot.LoopBody.Line;
import dev.spar.runtime.hot.LoopCompiler;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Counts the rounds of a {@code for} statement, over all its runs, and compiles it once that pays.
 */
final class HotLoop {

  private final Program program;
  private final int index;
  private final Expr cell;
  private final @Nullable Expr condition;
  private long rounds;
  private boolean tried;
  private volatile @Nullable CompiledLoop compiled;

  HotLoop(Program program, int index, Expr cell, @Nullable Expr condition) {
    this.program = program;
    this.index = index;
    this.cell = cell;
    this.condition = condition;
  }

  /**
   * Called after each interpreted round. Gives the code for the remaining ones, if there is any.
   */
  @Nullable CompiledLoop afterRound(Activation activation) {
    Planning planning = activation.job().settings().planning();
    if (planning == Planning.NEVER || activation.inCodeBlock || program.isObserved()) {
      return null;
    }
    if (!tried
        && (planning == Planning.ALWAYS
            || ++rounds
                > (JavaCompiler.isWarm() ? Thresholds.LOOP_HEAT : Thresholds.FIRST_LOOP_HEAT))) {
      tried = true;
      List<Line> lines = lines();
      compiled =
          lines == null
              ? null
              : LoopCompiler.compile(
                  new LoopBody(cell, condition, lines),
                  activation.context,
                  planning == Planning.ALWAYS);
    }
    CompiledLoop code = compiled;
    return code != null && code.fits(activation.context) ? code : null;
  }

  /** Cell i is line 2i in ordinary flow, and line 2i+1 as an {@code else} that is entered. */
  private @Nullable List<Line> lines() {
    List<Line> lines = new ArrayList<>();
    for (int at = program.nextCode(index + 1); at < program.endOfBlock(index); ) {
      Cell source = program.cell(at);
      Statements cellAt = new Statements(program, at, source.text());
      try {
        at = add(cellAt, source, lines);
      } catch (SplException reportedIfReached) {
        at = -1;
      }
      if (at < 0) {
        return null;
      }
    }
    return lines;
  }

  /** Returns the next cell to look at, or -1 if the loop cannot be compiled. */
  private int add(Statements at, Cell source, List<Line> lines) {
    Location location = at.binding.location();
    int number = 2 * at.index;
    int next = 2 * at.next;
    int afterBlock = 2 * at.afterBlock;
    if (Macros.has(source.text())
        || source.text().contains("env")
        || source.text().contains("??")) {
      return -1;
    }
    at.statement(); // Fails if the cell is wrong.
    switch (source.kind()) {
      case CALCULATION, EXECUTION -> {
        Expr expr = at.expression();
        boolean interpreted =
            expr instanceof MemberCall; // It may be part of a chain that spans cells.
        Expr result = source.kind() == Cell.Kind.CALCULATION ? at.self : null;
        lines.add(
            new Line(number, location, expr, result, interpreted ? at.index : -1, next, next));
      }
      case IF, ELSE_IF, ELSE -> {
        if (source.kind() != Cell.Kind.IF) {
          lines.add(new Line(number++, location, null, null, -1, afterBlock, afterBlock));
        }
        boolean tests = source.kind() != Cell.Kind.ELSE;
        int otherwise =
            !tests ? next : at.alternative() < 0 ? afterBlock : 2 * at.alternative() + 1;
        lines.add(
            new Line(
                number,
                location,
                tests ? at.expression() : null,
                tests ? at.self : null,
                -1,
                next,
                otherwise));
      }
      case FOR, TRY -> {
        lines.add(new Line(number, location, null, null, at.index, afterBlock, afterBlock));
        return hasJump(at.index) ? -1 : at.afterBlock;
      }
      case NEXT, BREAK, RETURN, END -> {
        boolean skips = source.kind() == Cell.Kind.NEXT && at.arguments().sections().isEmpty();
        int to = skips ? Integer.MAX_VALUE : next;
        lines.add(new Line(number, location, null, null, skips ? -1 : at.index, to, to));
      }
      default -> {
        return -1;
      }
    }
    return at.next;
  }

  private boolean hasJump(int block) {
    for (int at = block; at < program.endOfBlock(block); at++) {
      if (program.cell(at).kind() == Cell.Kind.GOTO) {
        return true;
      }
    }
    return false;
  }
}
