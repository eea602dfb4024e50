package dev.spar.core.loop;

import dev.spar.core.data.Type;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.expr.Assignment;
import dev.spar.core.expr.CellRef;
import dev.spar.core.expr.Comparison;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Dot;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Logic;
import dev.spar.core.expr.LoopValue;
import dev.spar.core.expr.Name;
import dev.spar.core.expr.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Builds and checks the conditions of {@code select} and its kin. */
public final class Conditions {
  private Conditions() {}

  /** The condition that each expression equals its wanted value. */
  public static MemberExpr allEqual(List<MemberExpr> values, List<@Nullable Object> wanted) {
    Supplier<Expr> builder =
        () -> {
          List<Expr> terms = new ArrayList<>();
          for (int i = 0; i < values.size(); i++) {
            Expr value = values.get(i).expr();
            Expr constant = new Constant(Location.NOWHERE, wanted.get(i));
            terms.add(new Comparison(value.location(), Comparison.Kind.EQUAL, value, constant));
          }
          return terms.size() == 1 ? terms.get(0) : Logic.all(terms.get(0).location(), terms);
        };
    for (Object value : wanted) {
      if (!Type.of(value).isScalar()) { // The call site must not keep a script's data alive.
        return values.get(0).with(builder.get());
      }
    }
    return values.get(0).derived(wanted, builder);
  }

  /** Catches {@code select(qty=1)} before it overwrites a field. */
  public static void refuseFieldAssignment(MemberExpr condition, Batch batch) {
    if (!(condition.expr() instanceof Assignment assignment) || batch.size() == 0) {
      return;
    }
    Expr target = assignment.target();
    boolean writesField =
        target instanceof Name name
            ? isFieldOfAny(name, condition.enter(batch), batch)
            : target instanceof LoopValue part && part.field() != null;
    if (writesField) {
      throw SplException.badArgument("this condition would assign to the field " + target)
          .hint("To compare, write ==.")
          .at(assignment.location());
    }
  }

  private static boolean isFieldOfAny(Name name, Context loop, Batch batch) {
    for (int i = batch.from(); i < batch.to(); i++) {
      if (name.isField(loop.moveTo(i))) {
        return true;
      }
    }
    return false;
  }

  /** Whether an expression gives the same for a member in whatever sequence that stands. */
  public static boolean isSelfContained(MemberExpr value) {
    return value.traits().isPure()
        && !value.traits().isPositional()
        && !mayNameALoop(value.expr(), value.caller().scope());
  }

  /** {@code A.F} reads the current member of A, if that very sequence is being looped over. */
  private static boolean mayNameALoop(Expr expr, Scope scope) {
    if (expr instanceof Dot dot
        && (dot.receiver() instanceof CellRef
            || (dot.receiver() instanceof Name name && name.variable().exists(scope)))) {
      return true;
    }
    return expr.operands().stream().anyMatch(operand -> mayNameALoop(operand, scope))
        || expr.loopOperands().stream().anyMatch(operand -> mayNameALoop(operand, scope));
  }
}
