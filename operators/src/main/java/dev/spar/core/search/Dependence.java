package dev.spar.core.search;

import dev.spar.core.data.Rec;
import dev.spar.core.data.Shape;
import dev.spar.core.expr.CellRef;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Current;
import dev.spar.core.expr.Dot;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Iterative;
import dev.spar.core.expr.Name;
import dev.spar.core.expr.Neighbour;
import dev.spar.core.expr.OuterReads;
import dev.spar.core.expr.Running;
import dev.spar.core.expr.Variable;
import dev.spar.core.function.Hideable;
import java.util.ArrayList;
import java.util.List;

/**
 * Tells what the parts of a loop expression depend on, in one loop over members of one structure.
 * What a name means can differ from call to call, so it keeps the facts that its answers rest on.
 */
final class Dependence {
  enum Kind {
    CONSTANT,
    /** It depends on the member alone. */
    OWN,
    /** It is the same for all members, but may differ from one run of the loop to the next. */
    FIXED,
    MIXED;

    Kind and(Kind other) {
      return this == CONSTANT || this == other ? other : other == CONSTANT ? this : MIXED;
    }
  }

  private record Existence(Variable variable, boolean exists) {}

  private record Meaning(Hideable call, Expr meaning) {}

  private record Receiver(Expr expr, boolean namesLoop) {}

  private final Shape shape;
  private final List<Existence> variables = new ArrayList<>();
  private final List<Meaning> meanings = new ArrayList<>(0);
  private final List<Receiver> receivers = new ArrayList<>(0);

  Dependence(Shape shape) {
    this.shape = shape;
  }

  /**
   * A part with loops of its own counts as fixed if its other operands do. Only {@link #isFixed}
   * can confirm that, once it has run.
   */
  Kind of(Expr expr, Context loop) {
    if (expr instanceof Constant) {
      return Kind.CONSTANT;
    } else if (expr instanceof Name name) {
      return !exists(name.variable(), loop) && name.field().in(shape) >= 0 ? Kind.OWN : Kind.FIXED;
    } else if (expr instanceof Current current) {
      return ofCurrent(current, loop, 0);
    } else if (expr instanceof Dot dot) {
      return through(dot.receiver(), loop);
    } else if (expr instanceof Hideable call) {
      Expr meaning = call.meaning(loop);
      meanings.add(new Meaning(call, meaning));
      return of(meaning, loop);
    } else if (expr instanceof Neighbour || expr instanceof Iterative || expr instanceof Running) {
      return Kind.MIXED;
    }
    List<Expr> operands = expr.operands();
    Kind kind = operands.isEmpty() || !expr.loopOperands().isEmpty() ? Kind.FIXED : Kind.CONSTANT;
    for (Expr operand : operands) {
      kind = kind.and(of(operand, loop));
    }
    return kind;
  }

  private Kind ofCurrent(Current current, Context loop, int depth) {
    Kind kind = Kind.OWN;
    if (current.receiver() != null) {
      kind = through(current.receiver(), loop);
    } else if (current.level() instanceof Constant level && level.value() instanceof Integer n) {
      kind = n > depth ? Kind.FIXED : Kind.OWN;
    } else if (current.level() != null) {
      kind = Kind.MIXED;
    }
    return kind == Kind.OWN && current.isPosition() ? Kind.MIXED : kind;
  }

  /** {@code A.F} is the member's own field if the loop runs over {@code A}. */
  private Kind through(Expr receiver, Context loop) {
    Kind kind = of(receiver, loop);
    if (kind != Kind.FIXED || hasLoops(receiver)) {
      return kind;
    }
    boolean namesLoop = namesLoop(receiver, loop);
    receivers.add(new Receiver(receiver, namesLoop));
    return namesLoop ? Kind.OWN : Kind.FIXED;
  }

  private static boolean namesLoop(Expr receiver, Context loop) {
    Object value = receiver.eval(loop);
    return value != null && !(value instanceof Rec) && loop.loopOver(value) == loop;
  }

  private boolean exists(Variable variable, Context loop) {
    boolean exists = variable.exists(loop.scope());
    variables.add(new Existence(variable, exists));
    return exists;
  }

  /** Whether a read that reached the loop went on to something other than its member. */
  boolean isFixed(OuterReads.Read read, Context loop) {
    Expr node = read.node();
    Kind kind =
        node instanceof Current current ? ofCurrent(current, loop, read.depth()) : of(node, loop);
    return kind == Kind.FIXED;
  }

  static boolean hasLoops(Expr expr) {
    return !expr.loopOperands().isEmpty()
        || expr.operands().stream().anyMatch(Dependence::hasLoops);
  }

  /** Whether any part reads the member through the name of the sequence. */
  boolean namesLoop() {
    return receivers.stream().anyMatch(Receiver::namesLoop);
  }

  /** The receivers of {@code x.F} that are no cell or variable, and so vary with outer members. */
  List<Expr> varyingReceivers(Context loop) {
    return receivers.stream()
        .map(Receiver::expr)
        .filter(
            expr ->
                !(expr instanceof CellRef
                    || (expr instanceof Name name && name.variable().exists(loop.scope()))))
        .toList();
  }

  /** Whether its answers hold in another run of the loop. */
  boolean holds(Shape now, Context loop) {
    if (now != shape && !now.hasSameNames(shape)) {
      return false;
    }
    for (int i = 0; i < variables.size(); i++) {
      if (variables.get(i).variable.exists(loop.scope()) != variables.get(i).exists) {
        return false;
      }
    }
    for (int i = 0; i < meanings.size(); i++) {
      if (meanings.get(i).call.meaning(loop) != meanings.get(i).meaning) {
        return false;
      }
    }
    for (int i = 0; i < receivers.size(); i++) {
      if (namesLoop(receivers.get(i).expr, loop) != receivers.get(i).namesLoop) {
        return false;
      }
    }
    return true;
  }
}
