package dev.spar.runtime.library.group;

import static dev.spar.core.function.SplFunction.Records.PASSES;

import dev.spar.core.arithmetic.Multisets;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Example;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.sort.Ordering;
import dev.spar.core.value.Values;
import java.util.ArrayList;
import java.util.List;

/** The set operators, folded over a sequence of sequences. */
public final class SetFunctions {
  private SetFunctions() {}

  @SplFunction(
      form = "A.union(value)",
      doc = "The sequences joined by &: each value as often as the one that has it most.",
      records = PASSES)
  @Example(spl = "[[1,2],[2,3]].union()", gives = "[1, 2, 3]")
  public static Seq union(
      Seq members,
      MemberExpr value,
      @Option(letter = 'm', doc = "The sequences ascend, and so will the result.") boolean merges,
      Context context) {
    Seq all = Multisets.union(operands(value.values(members), "union"));
    return merges
        ? all.gather(Ordering.ascending(new Column[] {all.column()}, all.size(), context.job()))
        : all;
  }

  @SplFunction(
      form = "A.xunion(value)",
      doc = "The sequences joined by %: the members that do not pair off.",
      records = PASSES)
  @Example(spl = "[[1,2],[2,3]].xunion()", gives = "[1, 3]")
  public static Seq xunion(Seq members, MemberExpr value) {
    return Multisets.symmetricDifference(operands(value.values(members), "xunion"));
  }

  @SplFunction(
      form = "A.diff(value)",
      doc = "The first sequence less all the others.",
      hints = "m",
      records = PASSES)
  @Example(spl = "[[1,2,3],[2],[3]].diff()", gives = "[1]")
  public static Seq diff(Seq members, MemberExpr value) {
    List<Column> all = operands(value.values(members), "diff");
    return all.isEmpty()
        ? Seq.empty()
        : Multisets.difference(
            new Seq(all.get(0)), new Seq(Columns.concat(all.subList(1, all.size()))));
  }

  @SplFunction(
      form = "A.isect(value)",
      doc = "The members of the first sequence that all the others have.",
      hints = "m",
      records = PASSES)
  @Example(spl = "[[1,2,3],[3,2]].isect()", gives = "[2, 3]")
  public static Seq isect(Seq members, MemberExpr value) {
    Seq common = null;
    for (Column operand : operands(value.values(members), "isect")) {
      common = common == null ? new Seq(operand) : Multisets.common(common, new Seq(operand));
    }
    return common == null ? Seq.empty() : common;
  }

  /** A null counts as an empty sequence. */
  private static List<Column> operands(Column values, String function) {
    List<Column> operands = new ArrayList<>(values.size());
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      if (value != null && !(value instanceof Seq)) {
        throw SplException.typeMismatch(
            function + " needs sequences, but member " + (i + 1) + " is " + Values.describe(value));
      }
      operands.add(Multisets.members(value).column().share());
    }
    return operands;
  }
}
