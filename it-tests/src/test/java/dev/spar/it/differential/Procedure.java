package dev.spar.it.differential;

import dev.spar.it.differential.Kind.Row;
import dev.spar.it.differential.Kind.Scalar;
import java.util.ArrayList;
import java.util.List;

/**
 * A recursive function, and a loop that branches and changes a table, a list and a record.
 *
 * @param made the variables that hold those afterwards
 */
record Procedure(List<String> rows, List<Term> made) {
  /** {@code $} makes a name unique, and {@code VALUE} is an expression of the procedure's kind. */
  private static final String FUNCTION =
      """
      func step$(left$,held$)
      \tif left$<1\treturn VALUE
      \treturn if(<B>,VALUE,func(step$,left$-1,held$))""";

  private static final String START =
      """
      >left$={3|9},held$=<=>,table$=create(k,made),list$=[<=>,<=>,<=>],row$=new(0:n,<=>:made)
      for left$>0\t>left${-=1|-=2|\\=2}""";

  private static final String[] STATEMENTS = {
    "if <B>\t>total+=<I>%9\n\telse\t>held$=VALUE",
    "if <B>\t{next|break}",
    ">held$={VALUE|func(step$,left$%3,VALUE)}",
    ">table$.insert({0|0|1},left$,VALUE)",
    ">table$.insert(0,VALUE:made{|,<I>:k})",
    "if table$.len()>0\t>table$({1|table$.len()}).made=VALUE",
    ">list${(left$%3+1)=VALUE|.insert(0,VALUE)|=list$.to(3)}",
    ">row$.{made=VALUE|n+=<I>%5}"
  };

  static Procedure write(Dice dice, Expressions expressions) {
    String suffix = dice.name("");
    Scalar kind = Scalar.usual(dice);
    // Text that feeds on itself must be kept short.
    String value = kind == Scalar.TEXT ? "left(<=>,9)" : "<=>";
    Row entry = Row.EMPTY.with("k", Scalar.INT).with("made", kind);
    List<Term> made =
        List.of(
            new Term("row" + suffix, Row.EMPTY.with("n", Scalar.INT).with("made", kind)),
            Term.sequence("list" + suffix, kind),
            Term.sequence("table" + suffix, entry));
    List<Term> visible =
        new ArrayList<>(List.of(new Term("left$", Scalar.INT), new Term("held$", kind)));
    StringBuilder text = new StringBuilder();
    text.append(
        expressions.fill(Scope.of(visible, false), 1, kind, FUNCTION.replace("VALUE", value)));
    text.append('\n').append(expressions.fill(Scope.of(List.of(), false), 0, kind, START));
    visible.addAll(
        List.of(
            made.get(0),
            new Term("list$(2)", kind),
            new Term("table$.len()", Scalar.INT),
            new Term("table$.m(-1)", entry),
            new Term("table$.made", kind)));
    for (int left = 2 + dice.below(3); left > 0; left--) {
      String statement = dice.of(STATEMENTS).replace("VALUE", value);
      text.append("\n\t")
          .append(expressions.fill(Scope.of(visible, false), dice.below(3), kind, statement));
    }
    return new Procedure(text.toString().replace("$", suffix).lines().toList(), made);
  }
}
