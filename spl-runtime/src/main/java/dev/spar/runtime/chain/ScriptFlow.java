package dev.spar.runtime.chain;

import dev.spar.core.error.Location;
import dev.spar.core.expr.Assignment;
import dev.spar.core.expr.CellRef;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Name;
import dev.spar.core.function.Effects;
import dev.spar.core.function.FunctionCall;
import dev.spar.core.function.MemberCall;
import dev.spar.parser.Cell;
import dev.spar.rel.liveness.ExprFlow;
import dev.spar.rel.liveness.LiveFields;
import dev.spar.rel.liveness.LoopNest;
import java.util.List;

/**
 * Follows the result of one call through a whole script. The order of the cells is ignored: a cell
 * or variable that is ever given a marked value always has one.
 */
final class ScriptFlow extends ExprFlow {
  private final Outline script;
  private final Location origin;
  private int cell;
  private boolean foundOrigin;

  ScriptFlow(Outline script, Location origin, LiveFields reach) {
    super(reach);
    this.script = script;
    this.origin = origin;
  }

  void followAll() {
    for (int each : script.cells()) {
      cell = each;
      List<Expr> code = script.code(each);
      switch (script.program.cell(each).kind()) {
        case EXECUTION -> follow(code.get(0), LoopNest.NONE);
        case CALCULATION, IF, ELSE_IF -> store(follow(code.get(0), LoopNest.NONE));
        case FOR -> loop(code);
        default -> code.forEach(part -> inspect(part, LoopNest.NONE));
      }
    }
    reach.expose(!foundOrigin);
  }

  private void loop(List<Expr> arguments) {
    boolean marked = !arguments.isEmpty() && follow(arguments.get(0), LoopNest.NONE);
    store(marked);
    arguments.stream().skip(1).forEach(rest -> inspect(rest, LoopNest.NONE.enter(marked)));
  }

  private void store(boolean marked) {
    reach.expose(marked && script.mayBeResult(cell));
    reach.define(nameOf(cell), marked);
  }

  /** A name for a cell that no field or variable has. */
  private static String nameOf(int cell) {
    return "\0" + cell;
  }

  @Override
  public boolean follow(Expr expr, LoopNest nest) {
    if (expr instanceof CellRef reference) {
      return reach.holds(nameOf(script.target(reference, cell)));
    } else if (expr instanceof Assignment assignment
        && !nest.inLoop()
        && assignment.target() instanceof Name name) {
      boolean marked = follow(assignment.value(), nest);
      reach.expose(marked && mayBeShared(name.variable().name()));
      return reach.define(name.variable().name(), marked);
    }
    boolean marked = super.follow(expr, nest);
    boolean isOrigin =
        expr instanceof MemberCall call
            ? call.call().equals(origin)
            : expr instanceof FunctionCall && expr.location().equals(origin);
    foundOrigin |= isOrigin;
    return marked || isOrigin;
  }

  /** The cell that loaded the records is marked, and with it every cell that selects from it. */
  @Override
  protected void changedInPlace(Expr receiver) {
    int reader = cell;
    for (Expr from = Effects.originOf(receiver); from != null; ) {
      int holder = from instanceof CellRef reference ? script.target(reference, reader) : reader;
      if (holder >= reader || script.program.cell(holder).kind() != Cell.Kind.CALCULATION) {
        reach.expose(true);
        return;
      }
      reach.expose(script.mayBeResult(holder));
      reach.define(nameOf(holder), true);
      reader = holder;
      from = Effects.originOf(script.code(holder).get(0));
    }
  }

  /** Other scripts can read a variable of the job or the process, which a call may yet make. */
  private boolean mayBeShared(String name) {
    return reach.context().job().variables().has(name)
        || reach.context().job().namespace().variables().has(name)
        || reach.isPassedAsName(name);
  }
}
