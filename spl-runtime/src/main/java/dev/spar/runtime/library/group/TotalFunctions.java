package dev.spar.runtime.library.group;

import static dev.spar.core.function.SplFunction.Records.PASSES;
import static dev.spar.core.function.SplFunction.Records.REDUCES;

import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.aggregate.Avg;
import dev.spar.core.aggregate.Count;
import dev.spar.core.aggregate.CountDistinct;
import dev.spar.core.aggregate.Max;
import dev.spar.core.aggregate.Median;
import dev.spar.core.aggregate.Min;
import dev.spar.core.aggregate.Mode;
import dev.spar.core.aggregate.Percentile;
import dev.spar.core.aggregate.Sum;
import dev.spar.core.arithmetic.Arithmetic;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Seq;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Example;
import dev.spar.core.function.Option;
import dev.spar.core.function.Quantifies;
import dev.spar.core.function.SplFunction;
import dev.spar.core.group.Length;
import dev.spar.core.group.Total;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.plan.Plans;
import dev.spar.core.search.IndexRange;
import dev.spar.core.search.Search;
import dev.spar.core.step.Step;
import dev.spar.runtime.library.sequence.ArrangeFunctions;
import org.jspecify.annotations.Nullable;

/** Aggregates over all of a sequence. */
public final class TotalFunctions {
  private TotalFunctions() {}

  @SplFunction(form = "A.len()", doc = "The number of members.", records = REDUCES)
  @Example(spl = "[1,null].len()", gives = "2")
  public static Step length() {
    return new Length();
  }

  @SplFunction(
      form = "A.sum(value)",
      doc = "The sum of the numbers, or null if there are none.",
      hints = "m",
      records = REDUCES)
  @Example(spl = "[1,null,2].sum()", gives = "3")
  public static Step sum(MemberExpr value) {
    return new Total(new Sum(value));
  }

  @SplFunction(
      form = "A.avg(value)",
      doc = "The mean of the numbers, or null if there are none.",
      hints = "m",
      records = REDUCES)
  @Example(spl = "[1,null,2].avg()", gives = "1.5")
  public static Step avg(MemberExpr value) {
    return new Total(new Avg(value));
  }

  @SplFunction(
      form = "A.min(value)",
      doc = "The least value, nulls aside.",
      hints = "m",
      records = REDUCES)
  @Example(spl = "[2,null,1].min()", gives = "1")
  public static Step min(
      MemberExpr value,
      @Option(letter = '0', doc = "Count null as the least value.") boolean nullWins) {
    return new Total(new Min(value, nullWins));
  }

  @SplFunction(form = "A.max(value)", doc = "The greatest value.", hints = "m", records = REDUCES)
  @Example(spl = "[2,null,1].max()", gives = "2")
  public static Step max(MemberExpr value) {
    return new Total(new Max(value));
  }

  @SplFunction(
      form = "A.count(value)",
      doc = "How many values are neither null nor false.",
      hints = "m",
      records = REDUCES)
  @Example(spl = "[1,2,3].count(~>1)", gives = "2")
  public static Step count(MemberExpr value) {
    return new Total(new Count(value));
  }

  @SplFunction(
      form = "A.icount(value)",
      doc = "How many distinct values there are, null and false aside.",
      hints = "nbm",
      records = REDUCES)
  @Example(spl = "[1,null,1,2].icount()", gives = "2")
  public static Step icount(
      MemberExpr value,
      @Option(letter = 'o', doc = "Equal values are adjacent.") boolean adjacent) {
    return new Total(new CountDistinct(value, adjacent, false));
  }

  @SplFunction(
      form = "A.maxp(value)",
      doc = "The first member with the greatest value.",
      records = PASSES)
  @Example(spl = "[1,-3,3].maxp(~*~)", gives = "-3")
  public static Step maxp(MemberExpr value, AggregateFunctions.Search search) {
    return new Total(search.best(value, true));
  }

  @SplFunction(
      form = "A.minp(value)",
      doc = "The first member with the least value, nulls aside.",
      records = PASSES)
  @Example(spl = "[1,-3,-1].minp@a(~*~)", gives = "[1, -1]")
  public static Step minp(MemberExpr value, AggregateFunctions.Search search) {
    return new Total(search.best(value, false));
  }

  @SplFunction(
      form = "A.median(part:parts, value)",
      doc =
          "The value that lies so many parts through the sorted values; by default half way. With the parts alone, all the cuts between them.",
      records = REDUCES)
  @Example(spl = "[9,1,5].median()", gives = "5")
  @Example(spl = "to(8).median(:4)", gives = "[2.5, 4.5, 6.5]")
  public static Step median(@Nullable Integer part, @Nullable Integer parts, MemberExpr value) {
    return new Total(Median.of(part, parts, value));
  }

  @SplFunction(
      form = "A.percentile(value, fraction)",
      doc =
          "The number that lies a fraction of the way from the least value to the greatest, in their order. Nulls do not count.",
      records = REDUCES)
  @Example(spl = "to(11).percentile(~,0.95)", gives = "10.5")
  public static Step percentile(
      MemberExpr value,
      double fraction,
      @Option(
              letter = 'd',
              doc = "The first of the values that reaches the fraction, and none between two.")
          boolean discrete) {
    return new Total(new Percentile(value, fraction, discrete, false));
  }

  @SplFunction(
      form = "A.mode(value)",
      doc = "The most frequent value, nulls aside.",
      records = REDUCES)
  @Example(spl = "[1,2,2].mode()", gives = "2")
  public static Step mode(MemberExpr value) {
    return new Total(new Mode(value));
  }

  @SplFunction(
      form = "A.cand(value)",
      doc = "Whether all the values are true. It stops at the first that is not.",
      records = REDUCES)
  @Example(spl = "[1,2].cand(~>0)", gives = "true")
  @Quantifies(all = true)
  public static boolean cand(Seq members, MemberExpr value) {
    Context loop = value.enter(members);
    for (int i = 0; i < members.size(); i++) {
      if (!value.holdsAt(loop, i)) {
        return false;
      }
    }
    return true;
  }

  @SplFunction(
      form = "A.cor(value)",
      doc = "Whether any value is true. It stops at the first that is.",
      records = REDUCES)
  @Example(spl = "[1,2].cor(~>1)", gives = "true")
  @Quantifies(all = false)
  public static boolean cor(Seq members, MemberExpr value) {
    return new Search(members, IndexRange.of(members), value).matches(false, 1).length > 0;
  }

  @SplFunction(form = "A.ifn(value)", doc = "The first value that is not null.", records = REDUCES)
  @Example(spl = "[null,2,3].ifn()", gives = "2")
  public static @Nullable Object ifn(Seq members, MemberExpr value) {
    return firstPresent(members, value, false);
  }

  @SplFunction(
      form = "A.nvl(value)",
      doc = "The first value that is neither null nor an empty string.",
      records = REDUCES)
  @Example(spl = "[null,\"\",3].nvl()", gives = "3")
  public static @Nullable Object nvl(Seq members, MemberExpr value) {
    return firstPresent(members, value, true);
  }

  private static @Nullable Object firstPresent(Seq members, MemberExpr value, boolean skipsEmpty) {
    Context loop = value.enter(members);
    for (int i = 0; i < members.size(); i++) {
      Object found = value.valueAt(loop, i);
      if (found != null && !(skipsEmpty && found.equals(""))) {
        return found;
      }
    }
    return null;
  }

  @SplFunction(
      form = "A.cumulate(value)",
      doc = "The running sums. A null adds nothing.",
      records = REDUCES)
  @Example(spl = "[null,2,null,5].cumulate()", gives = "[null, 2, 2, 7]")
  public static Seq cumulate(Seq members, MemberExpr value) {
    Column values = value.values(members);
    ColumnBuilder sums = new ColumnBuilder(values.size());
    Object sum = null;
    for (int i = 0; i < values.size(); i++) {
      sum = Arithmetic.add(sum, values.get(i));
      sums.add(sum);
    }
    return new Seq(sums.build());
  }

  @SplFunction(
      form = "A.proportion(value)",
      doc = "Each value divided by the sum of all.",
      records = REDUCES)
  @Example(spl = "[1,null,3].proportion()", gives = "[0.25, null, 0.75]")
  public static Seq proportion(Seq members, MemberExpr value) {
    Column values = value.values(members);
    Object sum = Sum.of(values);
    ColumnBuilder shares = new ColumnBuilder(values.size());
    for (int i = 0; i < values.size(); i++) {
      shares.add(values.get(i) instanceof Number number ? Arithmetic.divide(number, sum) : null);
    }
    return new Seq(shares.build());
  }

  @SplFunction(
      form = "A.iconcat(separator)",
      doc =
          "The texts of the distinct members, in order of first appearance, joined by the separator.")
  @Example(spl = "[2,1,2].iconcat(\"+\")", gives = "\"2+1\"")
  public static @Nullable Object iconcat(
      Seq members,
      @Nullable String separator,
      ArrangeFunctions.Style style,
      @Option(letter = '0', doc = "Skip null and the empty string.") boolean skipsEmpty,
      Context context) {
    Aggregate text =
        AggregateFunctions.iconcat(MemberExpr.member(context), separator, style, skipsEmpty);
    return Plans.apply(members, new Total(text), context);
  }
}
