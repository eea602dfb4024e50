package dev.spar.runtime.library.language;

import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Current;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Iterative;
import dev.spar.core.expr.Iterative.Kind;
import dev.spar.core.expr.Name;
import dev.spar.core.expr.Neighbour;
import dev.spar.core.function.Example;
import dev.spar.core.function.SplFunction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Functions that stand inside a loop expression and read its state. */
public final class LoopStateFunctions {
  private LoopStateFunctions() {}

  @SplFunction(
      form = "get(level, field; offset)",
      doc = "The current member, field or position so many loops further out, or its neighbour.")
  @SplFunction(
      form = "get(level, field)",
      doc =
          "The current member, field or position so many loops further out. The loop of new, derive or news counts as two on the way out; either number leads to the next loop.")
  @Example(spl = "2.(3.(get(1)*10+~))", gives = "[[11, 12, 13], [21, 22, 23]]")
  public static Expr get(Expr level, @Nullable Expr field, @Nullable Expr offset, Location call) {
    Current outer = outer(level, field, call);
    return offset == null ? outer : Neighbour.at(call, outer, offset);
  }

  @SplFunction(
      form = "get(level, field; first:last)",
      doc = "A window of the members or fields of a loop further out.")
  @Example(spl = "[1,2].(1.(get(1;-1:0)))", gives = "[[[1]], [[1, 2]]]")
  public static Expr getWindow(
      Expr level, @Nullable Expr field, @Nullable Expr first, @Nullable Expr last, Location call) {
    return Neighbour.window(call, outer(level, field, call), first, last);
  }

  @SplFunction(
      form = "iterate(value, start; key, ...)",
      doc = "A running value, with ~~ the one before. It starts again whenever a key changes.")
  @Example(spl = "[1,2,3].(iterate(~~*~,10))", gives = "[10, 20, 60]")
  public static Expr iterate(Expr value, @Nullable Expr start, List<Expr> keys, Location call) {
    return new Iterative(call, Kind.ITERATE, value, start, keys);
  }

  @SplFunction(
      form = "cum(value; key, ...)",
      doc = "A running total. It starts again whenever a key changes.")
  @Example(spl = "[1,2,3].(cum(~))", gives = "[1, 3, 6]")
  public static Expr cum(Expr value, List<Expr> keys, Location call) {
    return new Iterative(call, Kind.CUM, value, null, keys);
  }

  @SplFunction(form = "seq(key, ...)", doc = "1, 2, 3 and so on within each run of equal keys.")
  @Example(spl = "[\"a\",\"a\",\"b\"].(seq(~))", gives = "[1, 2, 1]")
  public static Expr seq(List<Expr> keys, Location call) {
    return new Iterative(call, Kind.SEQ, null, null, keys);
  }

  @SplFunction(
      form = "rank(value; key, ...)",
      doc = "The rank of a value in sorted members: 1, 2, 2, 4.")
  @Example(spl = "[5,7,7,9].(rank(~))", gives = "[1, 2, 2, 4]")
  public static Expr rank(Expr value, List<Expr> keys, Location call) {
    return new Iterative(call, Kind.RANK, value, null, keys);
  }

  @SplFunction(
      form = "ranki(value; key, ...)",
      doc = "The dense rank of a value in sorted members: 1, 2, 2, 3.")
  @Example(spl = "[5,7,7,9].(ranki(~))", gives = "[1, 2, 2, 3]")
  public static Expr ranki(Expr value, List<Expr> keys, Location call) {
    return new Iterative(call, Kind.DENSE_RANK, value, null, keys);
  }

  private static Current outer(Expr level, @Nullable Expr field, Location call) {
    Expr part =
        field instanceof Name name
            ? Current.field(call, name.field())
            : field == null ? Current.member(call) : field;
    if (part instanceof Current current) {
      return current.outwards(call, level);
    }
    throw SplException.badArgument("get needs a field's name or #, not " + field);
  }
}
