package dev.spar.runtime.library.group;

import static dev.spar.core.function.SplFunction.Records.PASSES;
import static dev.spar.core.function.SplFunction.Records.REDUCES;

import dev.spar.core.aggregate.Avg;
import dev.spar.core.aggregate.Count;
import dev.spar.core.aggregate.CountDistinct;
import dev.spar.core.aggregate.Max;
import dev.spar.core.aggregate.Min;
import dev.spar.core.aggregate.Mode;
import dev.spar.core.aggregate.Sum;
import dev.spar.core.arithmetic.Multisets;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Aggregates;
import dev.spar.core.function.Aggregates.By;
import dev.spar.core.function.Example;
import dev.spar.core.function.SplFunction;
import dev.spar.core.group.Total;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.plan.Plans;
import dev.spar.core.value.Values;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Aggregates of a call's own arguments, and of the members that parallel sequences pick out. */
public final class ValueAggregateFunctions {
  private ValueAggregateFunctions() {}

  /** One of several values to aggregate. */
  public record Operand(@Nullable Object value) {}

  /** Picks the positions at which a sequence has a value. */
  public record Criterion(Seq sequence, @Nullable Object value) {}

  @SplFunction(
      form = "sum(value, ...)",
      doc = "The sum of the arguments, or of the members of one sequence.",
      records = REDUCES)
  @Example(spl = "sum(1,null,2)", gives = "3")
  @Aggregates(By.SUM)
  public static @Nullable Object sum(List<Operand> operands) {
    return Sum.of(addends(operands));
  }

  @SplFunction(
      form = "avg(value, ...)",
      doc = "The mean of the arguments, or of the members of one sequence.",
      records = REDUCES)
  @Example(spl = "avg(1,null,2)", gives = "1.5")
  @Aggregates(By.MEAN)
  public static @Nullable Object avg(List<Operand> operands) {
    return Avg.of(addends(operands));
  }

  @SplFunction(
      form = "min(members)",
      doc = "The least member of a sequence, nulls aside. Any other value is its own least.",
      records = PASSES)
  @Example(spl = "min([3,null,1])", gives = "1")
  @Aggregates(By.LEAST)
  public static @Nullable Object minOfOne(Object members) {
    return Min.of(Multisets.members(members).column(), false);
  }

  @SplFunction(
      form = "min(first, second)",
      doc = "The lesser of two values, nulls aside.",
      records = PASSES)
  @Example(spl = "min(3,1)", gives = "1")
  @Aggregates(By.LEAST)
  public static @Nullable Object minOfTwo(@Nullable Object first, @Nullable Object second) {
    return first == null || (second != null && Values.compare(second, first) < 0) ? second : first;
  }

  @SplFunction(
      form = "min(value, ...)",
      doc = "The least of the arguments, nulls aside.",
      records = PASSES)
  @Example(spl = "min(3,null,1)", gives = "1")
  @Aggregates(By.LEAST)
  public static @Nullable Object min(List<Operand> operands) {
    return Min.of(values(operands), false);
  }

  @SplFunction(
      form = "min(value, ...)",
      when = "0",
      doc = "The least of the arguments, null included.",
      records = PASSES)
  @Example(spl = "min@0(3,null)", gives = "null")
  public static @Nullable Object minWithNull(List<Operand> operands) {
    return Min.of(values(operands), true);
  }

  @SplFunction(
      form = "max(members)",
      doc = "The greatest member of a sequence. Any other value is its own greatest.",
      records = PASSES)
  @Example(spl = "max([3,null,1])", gives = "3")
  @Aggregates(By.GREATEST)
  public static @Nullable Object maxOfOne(Object members) {
    return Max.of(Multisets.members(members).column());
  }

  @SplFunction(form = "max(first, second)", doc = "The greater of two values.", records = PASSES)
  @Example(spl = "max(3,1)", gives = "3")
  @Aggregates(By.GREATEST)
  public static @Nullable Object maxOfTwo(@Nullable Object first, @Nullable Object second) {
    return Values.compare(second, first) > 0 ? second : first;
  }

  @SplFunction(form = "max(value, ...)", doc = "The greatest of the arguments.", records = PASSES)
  @Example(spl = "max(3,null,1)", gives = "3")
  @Aggregates(By.GREATEST)
  public static @Nullable Object max(List<Operand> operands) {
    return Max.of(values(operands));
  }

  @SplFunction(
      form = "count(value, ...)",
      doc =
          "How many of the arguments, or of the members of one sequence, are neither null nor false.",
      records = REDUCES)
  @Example(spl = "count(1,null,false,0)", gives = "2")
  public static int count(List<Operand> operands) {
    return Count.of(values(operands));
  }

  @SplFunction(
      form = "icount(value, ...)",
      doc = "How many distinct values the arguments, or the members of one sequence, have.",
      records = REDUCES)
  @Example(spl = "icount(1,null,1,2)", gives = "2")
  public static @Nullable Object icount(List<Operand> operands, Context context) {
    CountDistinct distinct = new CountDistinct(MemberExpr.member(context), false, false);
    return Plans.apply(new Seq(values(operands)), new Total(distinct), context);
  }

  @SplFunction(
      form = "mode(value, ...)",
      doc = "The most frequent of the arguments. A single one is given as it is, even a sequence.",
      records = PASSES)
  @Example(spl = "mode(1,2,2)", gives = "2")
  public static @Nullable Object mode(List<Operand> operands, Context context) {
    return operands.size() == 1
        ? operands.get(0).value
        : Plans.apply(
            new Seq(values(operands)), new Total(new Mode(MemberExpr.member(context))), context);
  }

  @SplFunction(
      form = "A.sumif(sequence:value, ...)",
      doc =
          "The sum of the members at whose positions each sequence has its value; 0 if there are none.")
  @Example(spl = "[10,20,30].sumif([1,2,1]:1)", gives = "40")
  public static @Nullable Object sumif(Seq members, List<Criterion> criteria) {
    Column picked = picked(members, criteria);
    return picked.size() == 0 ? (Object) 0 : Sum.of(picked);
  }

  @SplFunction(
      form = "A.countif(sequence:value, ...)",
      doc = "The count of the members at whose positions each sequence has its value.")
  @Example(spl = "[10,20,30].countif([1,2,1]:1)", gives = "2")
  public static int countif(Seq members, List<Criterion> criteria) {
    return Count.of(picked(members, criteria));
  }

  @SplFunction(
      form = "A.avgif(sequence:value, ...)",
      doc = "The mean of the members at whose positions each sequence has its value.")
  @Example(spl = "[10,20,30].avgif([1,2,1]:1)", gives = "20.0")
  public static @Nullable Object avgif(Seq members, List<Criterion> criteria) {
    return Avg.of(picked(members, criteria));
  }

  @SplFunction(
      form = "A.minif(sequence:value, ...)",
      doc = "The least of the members at whose positions each sequence has its value.")
  @Example(spl = "[10,20,30].minif([1,2,1]:1)", gives = "10")
  public static @Nullable Object minif(Seq members, List<Criterion> criteria) {
    return Min.of(picked(members, criteria), false);
  }

  @SplFunction(
      form = "A.maxif(sequence:value, ...)",
      doc = "The greatest of the members at whose positions each sequence has its value.")
  @Example(spl = "[10,20,30].maxif([1,2,1]:1)", gives = "30")
  public static @Nullable Object maxif(Seq members, List<Criterion> criteria) {
    return Max.of(picked(members, criteria));
  }

  private static Column values(List<Operand> operands) {
    if (operands.size() == 1 && operands.get(0).value instanceof Seq members) {
      return members.column().share();
    }
    ColumnBuilder values = new ColumnBuilder(operands.size());
    for (Operand operand : operands) {
      values.add(operand.value);
    }
    return values.build();
  }

  /** A sequence among other arguments would be skipped, which cannot be what was meant. */
  private static Column addends(List<Operand> operands) {
    Column values = values(operands);
    if (operands.size() > 1 && values.mayHold(Type.SEQUENCE)) {
      throw SplException.typeMismatch("a sequence cannot be added up beside other arguments")
          .hint("Join them into one sequence with |.");
    }
    return values;
  }

  private static Column picked(Seq members, List<Criterion> criteria) {
    int[] rows = Ints.range(0, members.size());
    for (Criterion criterion : criteria) {
      Seq sequence = criterion.sequence;
      if (sequence.size() != members.size()) {
        throw SplException.badArgument(
            "the sequences must have equal lengths, not "
                + members.size()
                + " and "
                + sequence.size());
      }
      rows =
          Arrays.stream(rows)
              .filter(row -> Values.equal(sequence.get(row), criterion.value))
              .toArray();
    }
    return members.column().gather(rows);
  }
}
