package dev.spar.runtime.library.language;

import dev.spar.core.data.Column;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Choice;
import dev.spar.core.expr.Coalesce;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Logic;
import dev.spar.core.function.Example;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.function.Written;
import dev.spar.core.value.Values;
import dev.spar.runtime.bind.UnboundCall;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Conditions and comparisons. The conditional ones evaluate only what they need, in order. */
public final class ConditionFunctions {
  private ConditionFunctions() {}

  public record Alternative(@Nullable Expr test, @Nullable Expr result, Written written) {}

  @SplFunction(form = "if(condition)", doc = "The truth of a value: false for null and false.")
  @Example(spl = "[if(0),if(null)]", gives = "[true, false]")
  public static Expr ifTrue(Expr condition, Location call) {
    return Logic.all(call, List.of(condition));
  }

  @SplFunction(
      form = "if(condition, whenTrue, whenFalse)",
      doc = "One of two values; one that is left out is null.")
  @Example(spl = "if(2>1,\"yes\",\"no\")", gives = "\"yes\"")
  public static Expr ifElse(
      Expr condition, @Nullable Expr whenTrue, @Nullable Expr whenFalse, Location call) {
    return choice(
        call, null, List.of(new Alternative(condition, whenTrue, new Written(2))), whenFalse);
  }

  @SplFunction(
      form = "if(test:result, ...; otherwise)",
      doc = "The result of the first test that is true.")
  @Example(spl = "if(1>2:\"a\",2>1:\"b\";\"c\")", gives = "\"b\"")
  public static Expr ifAny(
      List<Alternative> alternatives, @Nullable Expr otherwise, Location call) {
    return choice(call, null, alternatives, otherwise);
  }

  @SplFunction(
      form = "case(subject, test:result, ...; otherwise)",
      doc = "The result of the first test that equals the subject.")
  @Example(spl = "case(2,1:\"one\",2:\"two\";\"many\")", gives = "\"two\"")
  public static Expr caseOf(
      Expr subject, List<Alternative> alternatives, @Nullable Expr otherwise, Location call) {
    return choice(call, subject, alternatives, otherwise);
  }

  @SplFunction(form = "ifn(value, ...)", doc = "The first value that is not null.")
  @Example(spl = "ifn(null,0,1)", gives = "0")
  public static Expr ifn(List<@Nullable Expr> values, Location call) {
    return new Coalesce(call, given(values, call), false);
  }

  @SplFunction(
      form = "nvl(value, ...)",
      doc = "The first value that is neither null nor empty text.")
  @Example(spl = "nvl(\"\",null,\"x\")", gives = "\"x\"")
  public static Expr nvl(List<@Nullable Expr> values, Location call) {
    return new Coalesce(call, given(values, call), true);
  }

  @SplFunction(form = "cand(value, ...)", doc = "Whether all the values are true.")
  @Example(spl = "cand(1,true,null)", gives = "false")
  public static Expr cand(List<@Nullable Expr> values, Location call) {
    return Logic.all(call, given(values, call));
  }

  @SplFunction(form = "cor(value, ...)", doc = "Whether any of the values is true.")
  @Example(spl = "cor(null,false,0)", gives = "true")
  public static Expr cor(List<@Nullable Expr> values, Location call) {
    return Logic.any(call, given(values, call));
  }

  @SplFunction(
      form = "between(value, low:high)",
      doc = "Whether a value lies in a range, in the usual order.",
      complete = true)
  @Example(spl = "[between(1,1:9),between@l(1,1:9)]", gives = "[true, false]")
  public static boolean between(
      @Nullable Object value,
      @Nullable Object low,
      @Nullable Object high,
      @Option(letter = 'l', doc = "Exclude the low end.") boolean aboveLow,
      @Option(letter = 'r', doc = "Exclude the high end.") boolean belowHigh) {
    return betweenSide(value, low, high, aboveLow, belowHigh) == 0;
  }

  @SplFunction(
      form = "between(value, low:high)",
      when = "b",
      doc = "-1 for a value below the range, 0 inside it, 1 above.",
      complete = true)
  @Example(spl = "between@b(10,1:9)", gives = "1")
  public static int betweenSide(
      @Nullable Object value,
      @Nullable Object low,
      @Nullable Object high,
      @Option(letter = 'l', doc = "Exclude the low end.") boolean aboveLow,
      @Option(letter = 'r', doc = "Exclude the high end.") boolean belowHigh) {
    if (Values.compare(value, low) < (aboveLow ? 1 : 0)) {
      return -1;
    }
    return Values.compare(value, high) > (belowHigh ? -1 : 0) ? 1 : 0;
  }

  @SplFunction(
      form = "cmp(a, b)",
      doc = "-1, 0 or 1 in the usual order. Records are compared field by field.")
  @Example(spl = "[cmp(1,2),cmp([1,2],[1]),cmp({a:1},{a:1})]", gives = "[-1, 1, 0]")
  public static int cmp(@Nullable Object a, @Nullable Object b) {
    if (a instanceof Rec x && b instanceof Rec y) {
      return Values.compare(Seq.of(x.values()), Seq.of(y.values()));
    }
    return a instanceof Seq members && b instanceof Number zero && zero.doubleValue() == 0
        ? cmpWithZeros(members)
        : Values.compare(a, b);
  }

  @SplFunction(form = "cmp(members)", doc = "Compares a sequence with as many zeros.")
  @Example(spl = "cmp([0,-3,5])", gives = "-1")
  public static int cmpWithZeros(Seq members) {
    return Values.compare(members, new Seq(Column.repeat(0, members.size())));
  }

  @SplFunction(
      form = "cmp(members; prefix)",
      doc = "Compares only as many members as the prefix has.")
  @Example(spl = "cmp([1,2,3];[1,2])", gives = "0")
  public static int cmpPrefix(Seq members, @Nullable Object prefix) {
    Seq start = prefix instanceof Seq several ? several : Seq.of(prefix);
    return Values.compare(members.slice(0, Math.min(members.size(), start.size())), start);
  }

  private static Expr choice(
      Location call,
      @Nullable Expr subject,
      List<Alternative> alternatives,
      @Nullable Expr otherwise) {
    List<Choice.Branch> branches = new ArrayList<>();
    for (Alternative alternative : alternatives) {
      Expr test = orNull(alternative.test, call);
      branches.add(
          new Choice.Branch(
              alternative.written.parts() < 2 ? withoutResult(test) : test,
              orNull(alternative.result, call)));
    }
    return new Choice(call, subject, branches, orNull(otherwise, call));
  }

  /** It fails only when it is reached, as in esProc. */
  private static Expr withoutResult(Expr test) {
    SplException cause =
        SplException.badArgument("each alternative is written test:result")
            .hint("The value for all other cases follows a semicolon.");
    return new UnboundCall(test.location(), cause, List.of(test));
  }

  private static List<Expr> given(List<@Nullable Expr> values, Location call) {
    List<Expr> all = new ArrayList<>();
    for (Expr value : values) {
      all.add(orNull(value, call));
    }
    return all;
  }

  private static Expr orNull(@Nullable Expr value, Location call) {
    return value == null ? new Constant(call, null) : value;
  }
}
