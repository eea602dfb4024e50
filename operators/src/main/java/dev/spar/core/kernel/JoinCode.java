package dev.spar.core.kernel;

import dev.spar.core.data.Strings;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Operation;
import dev.spar.core.kernel.Val.Boxed;
import dev.spar.core.kernel.Val.Coded;
import dev.spar.core.kernel.Val.Word;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Emits a whole expression like {@code city/"-"/id} as appends to a {@link TextJoiner}. */
final class JoinCode {
  private JoinCode() {}

  /** The kernel's result; or null, with nothing emitted, if the expression is not such. */
  static @Nullable String emit(
      Expr expr, Generator generator, Level level, String size, StringBuilder allocation) {
    List<Expr> parts = new ArrayList<>();
    Expr first = expr;
    for (;
        first instanceof Operation next && next.kind() == Operation.Kind.DIVIDE;
        first = next.left()) {
      parts.add(0, next.right());
    }
    parts.add(0, first);
    boolean hasLiteral =
        parts.stream()
            .anyMatch(part -> part instanceof Constant fixed && fixed.value() instanceof String);
    if (parts.size() < 2
        || !hasLiteral
        || !expr.traits().isPure()
        || generator.state.isNeededBy(expr)) {
      return null;
    }
    Code code = generator.code;
    Code.Mark start = code.mark();
    List<Val> values = generator.attemptAll(parts, level);
    boolean joins =
        values != null
            && values.stream().allMatch(JoinCode::isAppendable)
            && values.stream().limit(2).anyMatch(OperatorCode::isSurelyText);
    if (values == null || !joins) {
      code.undoTo(start);
      return null;
    }
    allocation.append("TextJoiner out = new TextJoiner(" + size + ", loop);\n");
    for (Val value : values) {
      code.line("if (!" + code.let("boolean", value.isNull()) + ")");
      code.line("out.append(" + appended(value, code) + ");");
    }
    code.line("out.endValue();");
    return "out.build()";
  }

  private static boolean isAppendable(Val value) {
    return value instanceof Word
        ? value.type().isInteger()
        : value instanceof Coded text
            ? text.sample() instanceof Strings
            : value instanceof Boxed fixed && fixed.sample() instanceof String;
  }

  private static String appended(Val value, Code code) {
    if (value instanceof Coded text) {
      return text.pool() + ", " + text.code();
    }
    return value instanceof Word integer
        ? "(long) " + integer.value()
        : code.hoist("byte[]", "Primitives.validUtf8(" + ((Boxed) value).value() + ")");
  }
}
