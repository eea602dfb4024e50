package dev.spar.core.kernel;

import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.aggregate.Avg;
import dev.spar.core.aggregate.Count;
import dev.spar.core.aggregate.ExtremeMember;
import dev.spar.core.aggregate.Max;
import dev.spar.core.aggregate.Min;
import dev.spar.core.aggregate.Sum;
import dev.spar.core.data.Type;
import dev.spar.core.expr.Comparison;
import dev.spar.core.expr.Current;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Operation;
import dev.spar.core.function.Aggregates;
import dev.spar.core.function.Invocation;
import dev.spar.core.kernel.Val.Word;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Spells out sums, means and extremes over a {@link View}, with their state in Java variables. */
final class AggregateCode {
  private final Generator generator;
  private final GroupCode groups;
  private final Code code;

  AggregateCode(Generator generator, GroupCode groups) {
    this.generator = generator;
    this.groups = groups;
    code = generator.code;
  }

  /** Null if it is not one that is spelled out. */
  @Nullable Val aggregate(Aggregate aggregate, View view, Level outer) {
    Expr value = aggregate.arguments().get(0).expr();
    if (aggregate instanceof Count) {
      return groups.length(view.then(new View.Stage(value, true)), outer);
    } else if (aggregate instanceof Sum || aggregate instanceof Avg) {
      return total(value, aggregate instanceof Avg, view, outer);
    } else if (aggregate instanceof Max || (aggregate instanceof Min min && !min.nullWins())) {
      return extreme(value, aggregate instanceof Max, false, view, outer);
    } else if (aggregate instanceof ExtremeMember best
        && !best.all()
        && !best.backwards()
        && !best.nullWins()) {
      return extreme(value, best.greatest(), true, view, outer);
    }
    return null;
  }

  /**
   * Null unless it is a call that {@link Aggregates} a window or group, or compares its arguments.
   */
  @Nullable Val aggregating(Invocation form, Level level) {
    Aggregates declared = form.method().getAnnotation(Aggregates.class);
    List<Expr> operands = form.operands();
    if (declared == null || operands.isEmpty()) {
      return null;
    }
    boolean greatest = declared.value() == Aggregates.By.GREATEST;
    boolean compares = greatest || declared.value() == Aggregates.By.LEAST;
    if (operands.size() > 1) {
      return compares
          ? generator.operators.extreme(
              greatest, operands.stream().map(operand -> generator.value(operand, level)).toList())
          : null;
    }
    Code.Mark start = code.mark();
    View view = groups.view(generator.receiver(operands.get(0), level));
    if (view == null) {
      code.cutBackTo(start);
      return null;
    }
    Expr member = Current.member(operands.get(0).location());
    return compares
        ? extreme(member, greatest, false, view, level)
        : total(member, declared.value() == Aggregates.By.MEAN, view, level);
  }

  private Val total(Expr value, boolean mean, View view, Level outer) {
    String count = code.let("int", "0");
    String whole = code.let("long", "0L");
    String real = code.let("double", "0.0");
    String integral = code.let("boolean", "true");
    String places = code.let("int", "DecimalColumn.LONG");
    Val[] addend = new Val[1];
    groups.forEach(
        view,
        outer,
        level -> {
          addend[0] = generator.operand(value, level);
          code.line(count + " += " + addend[0].isNull() + " ? 0 : 1;");
          if (addend[0] instanceof Val.Scaled decimal) {
            code.line(whole + " = Math.addExact(" + whole + ", (long) " + decimal.value() + ");");
            code.line(
                "if (!"
                    + code.let("boolean", decimal.isNull())
                    + ") "
                    + places
                    + " = Math.max("
                    + places
                    + ", "
                    + decimal.ownScale()
                    + ");");
            return;
          }
          Word number = word(addend[0], Type::isNumber);
          code.line(
              number.type().isInteger()
                  ? whole + " = Arithmetic.add(" + whole + ", " + number.value() + ");"
                  : real + " += " + number.value() + ";");
          code.line(
              number.isMixed()
                  ? integral
                      + " &= "
                      + Val.either(number.integral(), number.isNull())
                      + "; Primitives.exact("
                      + real
                      + ", "
                      + integral
                      + ");"
                  : "");
        });
    String isNull = "(" + count + " == 0)";
    if (addend[0] instanceof Val.Scaled decimal) {
      String own = decimal.isUniform() ? decimal.ownScale() : places;
      Val total = new Val.Scaled(whole, decimal.scale(), own, isNull, decimal.mayBeInteger());
      return mean
          ? generator.operators.operation(
              Operation.Kind.DIVIDE, total, new Word(Type.INT, "(long) " + count, Val.NEVER))
          : total;
    }
    String sum = addend[0].type().isInteger() ? whole : real;
    if (mean) {
      return new Word(
          Type.FLOAT,
          code.let("double", isNull + " ? 0.0 : (double) " + sum + " / " + count),
          isNull);
    }
    return new Word(
        addend[0].type().isInteger() ? Type.LONG : Type.FLOAT,
        sum,
        isNull,
        ((Word) addend[0]).isMixed() ? integral : Val.NEVER);
  }

  private Val extreme(Expr value, boolean greatest, boolean givesMember, View view, Level outer) {
    String found = code.let("boolean", "false");
    StringBuilder declaration = code.hole();
    String best = code.name();
    PhiValue result = new PhiValue(code);
    String index = code.name();
    boolean slides =
        view.list() == null
            && view.stages().isEmpty()
            && value instanceof Current
            && value.isPartOfMember();
    String lastBest = slides ? code.fresh("int", "-1") : "";
    String start = view.from();
    String step = index + "++";
    if (slides) {
      // While the best of the last window is in this one, it only has to meet the new members.
      String lastFrom = code.fresh("int", "0");
      String lastTo = code.fresh("int", "0");
      String stays =
          code.let(
              "boolean",
              "%s >= %s & %s <= %2$s & %s <= %s"
                  .formatted(lastBest, view.from(), lastFrom, lastTo, view.to()));
      start = code.let("int", stays + " ? " + lastBest + " : " + view.from());
      String resume = code.let("int", stays + " ? " + lastTo + " : 0");
      step = index + " = Math.max(" + index + " + 1, " + resume + ")";
      code.line(
          "%s = -1; %s = %s; %s = %s;"
              .formatted(lastBest, lastFrom, view.from(), lastTo, view.to()));
    }
    groups.forEach(
        view,
        outer,
        index,
        start,
        step,
        level -> {
          Val given = generator.operand(value, level);
          Word key = word(physical(given), type -> type != Type.BOOL);
          declaration.append(
              Word.javaType(key.type()) + " " + best + " = " + Word.zero(key.type()) + ";\n");

          Val beats =
              generator.operators.comparison(
                  greatest ? Comparison.Kind.GREATER : Comparison.Kind.LESS,
                  key.present(),
                  new Word(key.type(), best, Val.NEVER));
          code.line("if (!" + key.isNull() + " && (" + beats.truth() + " || !" + found + ")) {");
          code.line(found + " = true; " + best + " = " + key.value() + ";");
          code.line(slides ? lastBest + " = " + index + ";" : "");
          result.set(givesMember ? level.member() : given.present());
          code.line("}");
        });
    return result.finish(true);
  }

  /** For a decimal or an instant, the long by which it is ordered. */
  private static Val physical(Val value) {
    if (value instanceof Val.Scaled decimal) {
      return new Word(Type.LONG, decimal.value(), decimal.isNull());
    }
    return value instanceof Val.Zoned instant ? instant.micros() : value;
  }

  private static Word word(Val value, Predicate<Type> fits) {
    if (value instanceof Word word && fits.test(word.type())) {
      return word;
    }
    throw new Unsupported("aggregates values that are not all numbers or dates");
  }
}
