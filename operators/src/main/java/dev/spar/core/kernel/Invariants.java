package dev.spar.core.kernel;

import dev.spar.core.data.Type;
import dev.spar.core.expr.CellRef;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Current;
import dev.spar.core.expr.Dot;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Iterative;
import dev.spar.core.expr.Name;
import dev.spar.core.expr.Neighbour;
import dev.spar.core.expr.Operation;
import dev.spar.core.expr.Running;
import dev.spar.core.expr.Traits;
import dev.spar.core.function.FunctionCall;
import dev.spar.core.function.Hideable;
import dev.spar.core.function.MemberCall;
import dev.spar.core.kernel.Val.Boxed;
import dev.spar.core.kernel.Val.Word;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the parts of an expression that are the same for every member, and evaluates them once. */
final class Invariants {
  private final Generator generator;
  private final Code code;
  private final Map<Expr, InvariantCheck> checks = new HashMap<>();

  Invariants(Generator generator) {
    this.generator = generator;
    code = generator.code;
  }

  Val literal(@Nullable Object value) {
    Type type = Type.of(value);
    if (value == null) {
      return Val.ofNull();
    } else if (type.isWord()) {
      return code.fixed(
          new Word(type, Word.ofBits(type, "(" + type.word(value) + "L)"), Val.NEVER), value);
    }
    return new Boxed(type, code.constant(value, Object.class), Val.NEVER, value);
  }

  /**
   * The value of an invariant expression, or null for any other.
   *
   * @param onlyRead whether an object that it makes may be shared by all members
   */
  @Nullable Val hoisted(Expr expr, Level level, boolean onlyRead) {
    if (!isSameForAll(expr, level)) {
      return null;
    }
    Object value = expr.eval(generator.sample);
    Type type = Type.of(value);
    if (!type.isScalar() && !onlyRead && !isExisting(expr)) {
      return null;
    }
    return typed(evaluated(expr), value, code);
  }

  /** An {@code Object} that is set before the loop, which must have the type of the sample. */
  static Val typed(String object, @Nullable Object value, Code code) {
    Type type = Type.of(value);
    String arguments = "(" + object + ", Type." + type + ")";
    if (type.isWord() && value != null) {
      String word = code.hoist(Word.javaType(type), Word.ofBits(type, "Guards.word" + arguments));
      return code.fixed(new Word(type, word, Val.NEVER), value);
    }
    String variable = code.hoist("Object", "Guards.typed" + arguments);
    return value == null ? Val.ofNull() : new Boxed(type, variable, Val.NEVER, value);
  }

  /** Whether it is invariant, or comes from a loop around the kernel's. */
  boolean isSameForAll(Expr expr, Level level) {
    return isInvariant(expr, level) || (level.outer() == null && isOfOuterLoop(expr, level));
  }

  /** Whether it is the member or position of a loop around the kernel's, or a field of that. */
  private boolean isOfOuterLoop(Expr expr, Level own) {
    if (expr instanceof Hideable hideable) {
      return isOfOuterLoop(generator.meaning(hideable), own);
    } else if (expr instanceof Dot dot) {
      return isOfOuterLoop(dot.receiver(), own) && !isOwnLoop(dot.receiver(), own);
    }
    if (!(expr instanceof Current current)) {
      return false;
    }
    Expr sequence = current.receiver();
    return sequence != null
        ? isInvariant(sequence, own)
            && sequence.loopOperands().isEmpty()
            && !isOwnLoop(sequence, own)
        : current.level() instanceof Constant levels
            && levels.value() instanceof Integer n
            && n > 0;
  }

  /** Whether its value was there before, so that each member would get the same object anyway. */
  private static boolean isExisting(Expr expr) {
    return expr instanceof Name
        || expr instanceof CellRef
        || expr instanceof Current
        || (expr instanceof Dot dot && isExisting(dot.receiver()));
  }

  private String evaluated(Expr expr) {
    return code.hoist("Object", code.constant(expr, Expr.class) + ".eval(loop)");
  }

  boolean isInvariant(Expr expr, Level level) {
    return !expr.traits().has(Traits.Flag.OUTER_LOOP)
        && (isInvariant(expr, level, false) || provesInvariant(expr, level));
  }

  /**
   * In {@code A.select(x>A.avg(x))}, the text does not show that the second x belongs to the inner
   * loop. A watched evaluation does, and the kernel repeats it before each batch.
   */
  private boolean provesInvariant(Expr expr, Level level) {
    Expr start = expr;
    while (start instanceof MemberCall call) {
      start = call.receiver();
    }
    Expr maker = start instanceof Hideable call ? call.call() : start;
    boolean combines =
        start instanceof Operation operation
            ? operation.kind().onNumbers() == null
            : start != expr && maker instanceof FunctionCall;
    if (!(combines || (start != expr && isInvariant(start, level, false)))
        || expr.traits().isSequential()
        || readsAssigned(expr)) {
      return false;
    }
    InvariantCheck check =
        checks.computeIfAbsent(expr, each -> new InvariantCheck(each, generator.sample));
    if (!check.readsOnly(read -> isInvariant(read, level, false))) {
      return false;
    }
    code.guard("check(" + code.constant(check, InvariantCheck.class) + ".holds(loop))");
    return true;
  }

  private boolean readsAssigned(Expr expr) {
    return generator.state.isAssigned(expr)
        || expr.operands().stream().anyMatch(this::readsAssigned)
        || expr.loopOperands().stream().anyMatch(this::readsAssigned);
  }

  /**
   * {@code nested} inside a loop of the expression's own, whose {@code ~} is no concern of the
   * kernel.
   */
  private boolean isInvariant(Expr expr, Level level, boolean nested) {
    if (!expr.traits().isPure() || generator.state.isAssigned(expr)) {
      return false;
    }
    if (expr instanceof Name name) {
      return generator.guardVariable(name.variable()) || generator.fields.isNoField(name, level);
    }
    if (expr instanceof Running
        || (!nested
            && (expr instanceof Current
                || expr.traits().has(Traits.Flag.MEMBER)
                || expr instanceof Iterative
                || expr instanceof Neighbour))) {
      return false;
    }
    if (expr instanceof Hideable hideable) {
      return isInvariant(generator.meaning(hideable), level, nested);
    }
    for (Expr operand : expr.operands()) {
      if (!isInvariant(operand, level, nested)) {
        return false;
      }
    }
    for (Expr body : expr.loopOperands()) {
      if (!isInvariant(body, level, true)) {
        return false;
      }
    }
    return !(expr instanceof Dot dot)
        || (nested && !isCellOrVariable(dot.receiver()))
        || !isOwnLoop(dot.receiver(), level);
  }

  private boolean isCellOrVariable(Expr expr) {
    return expr instanceof CellRef
        || (expr instanceof Name name && name.variable().exists(generator.sample.scope()));
  }

  /**
   * Whether an invariant expression gives what the kernel loops over, so that {@code A.F} varies.
   */
  boolean isOwnLoop(Expr receiver, Level level) {
    // What a loop function gives is new, and too dear to compute just for this.
    if (!receiver.loopOperands().isEmpty()) {
      return false;
    }
    Object value = receiver.eval(generator.sample);
    if (level.outer() != null) {
      if (Guards.mayBeInnerLoop(value, generator.lists())) {
        throw new Unsupported("names a sequence that an inner loop runs over");
      }
      code.guard("check(!Guards.mayBeInnerLoop(" + evaluated(receiver) + ", lists))");
    }
    boolean own = value != null && generator.sample.loopOver(value) == generator.sample;
    code.guard("loopsOver(" + evaluated(receiver) + ", loop, " + own + ")");
    return own;
  }
}
