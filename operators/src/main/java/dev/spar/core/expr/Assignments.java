package dev.spar.core.expr;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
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

  /** Likewise for several. */
  public static @Nullable Set<String> of(List<Expr> exprs) {
    Set<String> keys = new HashSet<>();
    return exprs.stream().allMatch(expr -> collect(expr, keys)) ? keys : null;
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

  /**
   * The parts that it evaluates in turn. An assignment that it begins with, as in {@code (t=x).F},
   * is one of them.
   */
  public static List<Expr> inTurn(Expr expr) {
    List<Expr> parts = parts(expr).toList();
    boolean isList =
        expr instanceof Comma
            || (expr.startsWithFirstOperand()
                && !expr.traits().isPure()
                && !expr.hasEffectOfItsOwn()
                && parts.stream().skip(1).allMatch(part -> part.traits().isPure()));
    return isList ? parts.stream().flatMap(part -> inTurn(part).stream()).toList() : List.of(expr);
  }

  /**
   * The assignments that some expressions make, in order. Null unless those are their only effects,
   * and each name is always set, just once, before any other mention of it.
   */
  public static @Nullable List<Assignment> afresh(List<Expr> exprs) {
    Set<String> unset = of(exprs);
    if (unset == null) {
      return null;
    }
    List<Assignment> assignments = new ArrayList<>();
    for (Expr part : exprs.stream().flatMap(expr -> inTurn(expr).stream()).toList()) {
      if (part instanceof Assignment assignment
          && assignment.target() instanceof Name name
          && !assignment.mayKeepFunction()
          && assignment.value().traits().isPure()
          && !mentions(assignment.value(), unset)
          && unset.remove(key(name))) {
        assignments.add(assignment);
      } else if (!part.traits().isPure() || mentions(part, unset)) {
        return null;
      }
    }
    return assignments;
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
