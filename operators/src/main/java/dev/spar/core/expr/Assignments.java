package dev.spar.core.expr;

import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the names and cells that an expression assigns to, which is the one effect that a kernel
 * can have.
 */
public final class Assignments {
  private Assignments() {}

  /** Their keys; null if the expression has any other effect. */
  public static @Nullable Set<String> of(Expr expr) {
    Set<String> keys = new HashSet<>();
    return collect(expr, keys) ? keys : null;
  }

  private static boolean collect(Expr expr, Set<String> keys) {
    if (expr.traits().isPure()) {
      return true;
    }
    if (expr instanceof Assignment assignment) {
      Expr target = assignment.target();
      keys.add(key(target));
      return (target instanceof Name || target instanceof CellRef)
          && collect(assignment.value(), keys);
    }
    return !expr.hasEffectOfItsOwn() && parts(expr).allMatch(part -> collect(part, keys));
  }

  /** Whether each name that it assigns to is a local variable already, and so no field. */
  public static boolean areOfVariables(Expr expr, Context context) {
    return !(expr instanceof Assignment assignment
            && assignment.target() instanceof Name name
            && !name.variable().isLocal(context.scope()))
        && parts(expr).allMatch(part -> areOfVariables(part, context));
  }

  /** Whether it reads or writes any of them. */
  public static boolean mentions(Expr expr, Set<String> keys) {
    return !keys.isEmpty()
        && (keys.contains(key(expr)) || parts(expr).anyMatch(part -> mentions(part, keys)));
  }

  /** The same for all mentions of one variable or cell; empty for any other expression. */
  public static String key(Expr expr) {
    if (expr instanceof CellRef cell) {
      return (cell.isInBlock() ? "block " : "cell ") + cell.slot();
    }
    return expr instanceof VariableUse use ? "variable " + use.variable().name() : "";
  }

  private static Stream<Expr> parts(Expr expr) {
    return Stream.concat(expr.operands().stream(), expr.loopOperands().stream());
  }
}
