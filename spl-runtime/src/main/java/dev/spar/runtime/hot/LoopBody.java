package dev.spar.runtime.hot;

import dev.spar.core.error.Location;
import dev.spar.core.expr.Expr;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@code for} statement, as the compiler needs to see it.
 *
 * @param cell the loop's own cell
 * @param condition what is tested before each round, if that is surely a boolean
 * @param lines the cells of its block, in order. A jump to beyond the last starts the next round.
 */
public record LoopBody(Expr cell, @Nullable Expr condition, List<Line> lines) {

  /**
   * One cell.
   *
   * @param number jumps go to the first line whose number is not below theirs
   * @param expr what it evaluates, or null
   * @param result the cell that takes the value, or null
   * @param statement the cell's number if the interpreter is to run it, unless its call can be
   *     compiled; else -1
   * @param next where to go on; if {@code otherwise} differs, only when the value is true
   */
  public record Line(
      int number,
      Location location,
      @Nullable Expr expr,
      @Nullable Expr result,
      int statement,
      int next,
      int otherwise) {}
}
