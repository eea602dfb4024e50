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

/** Emits work on text that stays in bytes. */
final class TextCode {
  private TextCode() {}

  /**
   * Emits a whole expression like {@code city/"-"/id}. Returns the kernel's result; or null, with
   * nothing emitted, if the expression is not such.
   */
  static @Nullable String joined(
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
            && values.stream().allMatch(TextCode::isAppendable)
            && values.stream().limit(2).anyMatch(OperatorCode::isSurelyText);
    if (values == null || !joins) {
      code.undoTo(start);
      return null;
    }
    return output(values, Val.NEVER, size, code, allocation);
  }

  /**
   * Emits the end of a loop whose value is these parts end to end, and returns the kernel's result.
   */
  static String output(
      List<Val> parts, String isNull, String size, Code code, StringBuilder allocation) {
    allocation.append("TextJoiner out = new TextJoiner(" + size + ", loop);\n");
    for (Val part : parts) {
      code.line("if (!" + code.let("boolean", part.isNull()) + ")");
      code.line(
          "out.append("
              + (part instanceof Word integer ? "(long) " + integer.value() : utf8(part, code))
              + ");");
    }
    code.line("out.endValue(" + isNull + ");");
    return "out.build()";
  }

  private static boolean isAppendable(Val value) {
    return value instanceof Word ? value.type().isInteger() : hasBytes(value);
  }

  /** Whether it is a string that {@link #utf8} can give without encoding it for each member. */
  static boolean hasBytes(Val value) {
    return value instanceof Val.Text
        || (value instanceof Coded text && text.sample() instanceof Strings)
        || (value instanceof Boxed fixed && fixed.sample() instanceof String);
  }

  static String utf8(Val value, Code code) {
    if (value instanceof Coded text) {
      return text.pool() + ".utf8(" + text.code() + ")";
    }
    return value instanceof Val.Text text
        ? text.value()
        : code.hoist("Utf8", "Utf8.of((String) " + ((Boxed) value).value() + ")");
  }
}
