package dev.spar.core.function;

import dev.spar.core.expr.Comma;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Expr;
import dev.spar.core.source.Source;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells reading a file, which counts as an effect, from changing something. */
public final class Effects {
  /** The functions that give their receiver's members or new records, and never a field's value. */
  private static final Set<String> KEEPING = Set.of("select", "sort", "derive", "new", "join");

  /** The options of a call that sends SQL. */
  public interface QueryOptions {
    /** Whether the connection and its transaction stay as they were. */
    boolean leaveConnection();
  }

  private Effects() {}

  /**
   * Whether it sends a select that is written out and holds no SPL in braces. Should that have
   * effects after all, the database sends the queries before it first.
   */
  public static boolean isPlainQuery(Expr expr) {
    return expr instanceof MemberCall call
        && call.forms().stream()
            .anyMatch(
                form ->
                    form.arguments().stream()
                            .anyMatch(
                                argument ->
                                    argument instanceof Argument.Fixed given
                                        && given.fixed() instanceof QueryOptions options
                                        && options.leaveConnection())
                        && form.operands().get(0) instanceof Constant sql
                        && sql.value() instanceof String text
                        && text.matches("(?is)(?!.*\\binto\\b)\\s*(select|with)\\b[^{]*"));
  }

  /** Whether evaluating it changes nothing that a script could have held before. */
  public static boolean changesNothing(Expr expr) {
    if (expr.traits().isPure()) {
      return true;
    }
    return isHarmlessItself(expr)
        && expr.operands().stream().allMatch(Effects::changesNothing)
        && expr.loopOperands().stream().allMatch(body -> body.traits().isPure());
  }

  /** Likewise, apart from what its parts do. */
  public static boolean isHarmlessItself(Expr expr) {
    if (expr instanceof MemberCall call) {
      Invocation form = call.formOnSequence();
      return call.forms().stream().allMatch(Effects::onlyReads)
          || isPlainQuery(call)
          || (form != null
              && form.declaration().changesOnlyReceiver()
              && originOf(call.receiver()) == null);
    }
    return expr instanceof FunctionCall call
        ? onlyReads(call.invocation())
        : expr instanceof Hideable || expr instanceof Comma;
  }

  private static boolean onlyReads(Invocation form) {
    return form.declaration().pure() || loads(form);
  }

  private static boolean loads(Invocation form) {
    return form.declaration().loads() || form.method().getReturnType() == Source.class;
  }

  /** The part of a chain from which its records come; null if it has just read them from a file. */
  public static @Nullable Expr originOf(Expr expr) {
    if (expr instanceof Hideable hideable && originOf(hideable.call()) == null) {
      return null;
    } else if (expr instanceof MemberCall call) {
      Invocation form = call.formOnSequence();
      if (form == null) {
        return call.forms().stream().allMatch(Effects::loads) ? null : expr;
      }
      return form.declaration().changesOnlyReceiver() || KEEPING.contains(form.name())
          ? originOf(call.receiver())
          : expr;
    }
    return expr instanceof FunctionCall call && loads(call.invocation()) ? null : expr;
  }
}
