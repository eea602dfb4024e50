package dev.spar.core.kernel;

import dev.spar.core.data.Type;
import dev.spar.core.kernel.Val.Coded;
import dev.spar.core.kernel.Val.Word;
import java.util.List;

/**
 * Emits the end of a kernel's loop, which keeps each value. Each method returns the kernel's
 * result.
 */
final class Outputs {
  private Outputs() {}

  /** Writes every index and counts only the matches, so that there is no branch to mispredict. */
  static String matches(Val test, Code code, StringBuilder allocation) {
    allocation.append("int[] out = new int[Math.min(to - from, limit)];\n");
    code.line(
        "out[n] = i; n += "
            + code.let("boolean", test.truth())
            + " ? 1 : 0; if (n == limit) break;");
    return "n == out.length ? out : java.util.Arrays.copyOf(out, n)";
  }

  static String values(Val value, String size, Code code, StringBuilder allocation) {
    if (value instanceof Coded coded) {
      allocation.append("int[] out = new int[" + size + "]; int signs = 0;\n");
      code.line("out[n++] = " + coded.code() + "; signs |= " + coded.code() + ";");
      return "new CodedColumn(" + coded.pool() + ", out, n, signs < 0)";
    }
    if (value instanceof Val.Text) {
      return TextCode.output(List.of(value), value.isNull(), size, code, allocation);
    }
    if (value instanceof Val.Zoned instant) {
      return "new InstantColumn("
          + words(instant.micros(), size, code, allocation)
          + ", "
          + instant.zone()
          + ")";
    }
    if (value instanceof Val.Scaled decimal) {
      allocation.append(
          "byte[] scales = " + (decimal.isUniform() ? "null" : "new byte[" + size + "]") + ";\n");
      code.line(decimal.isUniform() ? "" : "scales[n] = (byte) " + decimal.ownScale() + ";");
      String digits =
          words(new Word(Type.LONG, decimal.value(), decimal.isNull()), size, code, allocation);
      return "DecimalColumn.of(" + digits + ", " + decimal.scale() + ", scales)";
    }
    if (value instanceof Word word) {
      return words(word, size, code, allocation);
    }
    boolean texts = value.type() == Type.STRING;
    allocation.append(
        texts
            ? "TextCollector out = new TextCollector(" + size + ", loop);\n"
            : "ColumnBuilder out = new ColumnBuilder(" + size + ");\n");
    code.line("out.add(" + value.boxed() + ");");
    // One batch of such values could fill the heap.
    code.line(texts ? "" : "loop.job().checkCancelled();");
    return "out.build()";
  }

  private static String words(Word word, String size, Code code, StringBuilder allocation) {
    Type type = word.type();
    allocation.append("long[] out = new long[" + size + "];\n");
    if (!word.isNullable() && word.integral().equals(Val.NEVER)) {
      code.line("out[n++] = " + word.bits() + ";");
      return "new WordColumn(Type." + type + ", out)";
    }
    allocation.append("byte[] tags = new byte[out.length];\n");
    String tag =
        word.isMixed()
            ? "Primitives.tag(" + word.value() + ", " + word.integral() + ")"
            : Input.unless(
                word.integral(), String.valueOf(Type.INT.tag()), String.valueOf(type.tag()));
    code.line(
        "tags[n] = (byte) "
            + Input.unless(word.isNull(), "0", tag)
            + "; out[n++] = "
            + word.bits()
            + ";");
    return "Primitives.column(Type." + type + ", out, tags)";
  }
}
