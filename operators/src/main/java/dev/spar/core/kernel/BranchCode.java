package dev.spar.core.kernel;

import dev.spar.core.data.Strings;
import dev.spar.core.data.Type;
import dev.spar.core.expr.Choice;
import dev.spar.core.expr.Coalesce;
import dev.spar.core.expr.Comparison;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Logic;
import dev.spar.core.expr.Name;
import dev.spar.core.kernel.Val.Word;
import java.util.List;

/** Emits the expressions that evaluate only some of their operands. */
final class BranchCode {
  private final Generator generator;
  private final Code code;

  BranchCode(Generator generator) {
    this.generator = generator;
    code = generator.code;
  }

  Val logic(Logic logic, Level level) {
    String result = code.let("boolean", String.valueOf(logic.isConjunction()));
    for (Expr term : logic.operands()) {
      boolean always = isCheaperThanABranch(term, level);
      code.line(always ? "{" : "if (" + (logic.isConjunction() ? "" : "!") + result + ") {");
      String truth = variable(generator.operand(term, level));
      code.line(result + (logic.isConjunction() ? " &= " : " |= ") + truth + "; }");
    }
    return new Word(Type.BOOL, result, Val.NEVER);
  }

  /** Whether a term only compares fields and fixed values, a word against a word. */
  private boolean isCheaperThanABranch(Expr term, Level level) {
    if (!(term instanceof Comparison comparison)
        || generator.state.isNeededBy(term)
        || !term.operands().stream()
            .allMatch(side -> side instanceof Name || side instanceof Constant)) {
      return false;
    }
    Code.Mark start = code.mark();
    List<Val> sides = generator.attemptAll(term.operands(), level);
    code.undoTo(start);
    return sides != null
        && (sides.stream().allMatch(Word.class::isInstance)
            || (!comparison.kind().isEquality()
                && sides.get(0) instanceof Val.Coded text
                && text.sample() instanceof Strings
                && code.sampleOf(sides.get(1)) instanceof String));
  }

  Val choice(Choice choice, Level level) {
    Val subject = choice.subject() == null ? null : generator.operand(choice.subject(), level);
    PhiValue result = new PhiValue(code);
    for (Choice.Branch branch : choice.branches()) {
      Val test = generator.operand(branch.test(), level);
      code.line(
          "if ("
              + variable(
                  subject == null
                      ? test
                      : generator.operators.comparisonReadingText(
                          Comparison.Kind.EQUAL, subject, test))
              + ") {");
      result.set(generator.value(branch.result(), level));
      code.line("} else {");
    }
    result.set(generator.value(choice.otherwise(), level));
    code.line("}".repeat(choice.branches().size()));
    return result.finish(false);
  }

  private String variable(Val test) {
    return code.let("boolean", test.truth());
  }

  Val coalesce(Coalesce coalesce, Level level) {
    PhiValue result = new PhiValue(code);
    boolean mayBeUnset = true;
    for (Expr operand : coalesce.operands()) {
      Val candidate = generator.value(operand, level);
      boolean mayBeEmpty =
          coalesce.skipsEmptyText()
              && !candidate.type().isWord()
              && !(candidate instanceof Val.Scaled || candidate instanceof Val.Zoned);
      String skipped =
          mayBeEmpty
              ? candidate.isNull() + " || \"\".equals(" + candidate.boxed() + ")"
              : candidate.isNull();
      mayBeUnset &= !skipped.equals(Val.NEVER);
      code.line("if (!" + code.let("boolean", skipped) + ") {");
      result.set(candidate.present());
      code.line("} else {");
    }
    code.line("}".repeat(coalesce.operands().size()));
    return result.finish(mayBeUnset);
  }
}
