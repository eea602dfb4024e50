package dev.spar.core.kernel;

import dev.spar.core.data.Strings;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Operation;
import dev.spar.core.function.FunctionCall;
import dev.spar.core.function.Hideable;
import dev.spar.core.function.JoinsTexts;
import dev.spar.core.kernel.Val.Boxed;
import dev.spar.core.kernel.Val.Coded;
import dev.spar.core.kernel.Val.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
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
    List<Part> parts =
        partsOf(
            expr instanceof Hideable call && call.isBuiltIn() && !generator.state.isAssigned(expr)
                ? generator.meaning(call)
                : expr);
    if (parts.stream()
            .noneMatch(
                part -> part.expr instanceof Constant fixed && fixed.value() instanceof String)
        || !expr.traits().isPure()
        || generator.state.isNeededBy(expr)) {
      return null;
    }
    Code code = generator.code;
    Code.Mark start = code.mark();
    List<Val> values = generator.attemptAll(parts.stream().map(Part::expr).toList(), level);
    boolean joins =
        values != null
            && IntStream.range(0, parts.size()).allMatch(i -> parts.get(i).takes(values.get(i)))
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

  /** An operand of a join. Beside {@code +}, a number would be added instead. */
  private record Part(Expr expr, boolean mayBeNumber) {
    boolean takes(Val value) {
      return hasBytes(value) || (mayBeNumber && value instanceof Word && value.type().isInteger());
    }
  }

  /** None if it joins nothing. */
  private static List<Part> partsOf(Expr expr) {
    List<Part> parts = new ArrayList<>();
    if (expr instanceof FunctionCall call
        && call.invocation().method().isAnnotationPresent(JoinsTexts.class)) {
      call.operands().forEach(operand -> parts.add(new Part(operand, true)));
    }
    for (Expr rest = expr; isJoin(rest); rest = ((Operation) rest).left()) {
      Operation join = (Operation) rest;
      boolean takesNumbers = join.kind() == Operation.Kind.DIVIDE;
      parts.add(0, new Part(join.right(), takesNumbers));
      if (!isJoin(join.left())) {
        parts.add(0, new Part(join.left(), takesNumbers));
      }
    }
    return parts;
  }

  private static boolean isJoin(Expr expr) {
    return expr instanceof Operation each
        && (each.kind() == Operation.Kind.DIVIDE || each.kind() == Operation.Kind.ADD);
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
