package dev.spar.it.differential;

import dev.spar.it.differential.Kind.Row;
import dev.spar.it.differential.Kind.Scalar;
import java.util.List;

/** Writes work on enough rows and groups for grouping, sorting and top-n to change their method. */
final class Large {
  private static final Row ROW =
      Row.EMPTY
          .with("id", Scalar.INT)
          .with("k", Scalar.INT)
          .with("x", Scalar.NUMBER)
          .with("w", Scalar.LONG)
          .with("s", Scalar.TEXT)
          .with("d", Scalar.DATE);

  /** Its fields are dense or sparse, ordered or not, and of few values or many. */
  private static final String TABLE =
      "{300|1500|6000}.new(~:id,{~*7919%4999|~%7|~\\3|if(~%11>0,~*31%700-9)}:k,"
          + "{~*37%101/4|-~/2|if(~%5>0,~%13-0.5)|if(~%2==0,~%9,~%9/2)}:x,"
          + "{~*7919%4999*3000000000|if(~<280,~%5,~*1000003)|~%3-1}:w,"
          + "{\"a\"/(~%5)|\"a long text \"/(~*13%4500)|if(~%3>0,string(~%300))}:s,"
          + "date(2024,1,{~%400|~\\9}+1):d)";

  /** No loop in these is inside another over as many rows. */
  private static final String[] WORK =
      Templates.lines(
          """
          groups{||@u|@o}(<?>{|,<?>};count(1),{sum|min|max|avg}(<N>),{max(<?>)|icount(<?>)|count(<B>)})
          {cursor().groupx|groups}(<?>;top({2|-3}{,|;}<?>),{maxp|minp}(<?>),median(,x))
          groups(;top({3|-40}{,|;}<?>),icount(<?>))  top({1|-5|200}{,|;}<?>)  {id|ranks|psort}(<?>)
          {id|id@u|§icount|group|sort|maxp}([<?>,<?>])  groups([<?>,<?>]:g;minp([<?>,<?>]).id)  §{cursor().groupx|groups}(<?>;icount([<?>,<?>]))
          {sort|cursor().sortx}(<?>,<?>)  sort(<?>{|:-1},<?>{|:-1}).to({1|7|250})
          group{|@o}(<?>).{conj|new}(~.sort({k|x|w|s|d}{|:-1}).to(2))  group(<?>;~.len(),~.sum(x),~.m(-1).id)
          group(<?>).(~.group@i(x<=x[-1]).max(~.len()))  group@1(<?>,<?>)  derive(cum(x;<?>),rank(<?>))
          """);

  private Large() {}

  /** A sequence or a cursor. */
  static String write(Dice dice, Expressions expressions) {
    Scope outer = Scope.of(List.of(), false);
    Term table = Term.sequence(expressions.fill(outer, 0, TABLE), ROW);
    Scope scope = outer.inside(table).withoutPositions();
    table = dice.percent(30) ? table.then(expressions.fill(scope, 1, "select(<B>)")) : table;
    return table.then(expressions.fill(scope, dice.below(2), WORK)).text();
  }
}
