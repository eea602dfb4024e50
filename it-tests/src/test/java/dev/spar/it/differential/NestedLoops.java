package dev.spar.it.differential;

import dev.spar.it.differential.Kind.Row;
import dev.spar.it.differential.Kind.Scalar;
import java.util.List;

/** Writes searches of one table for each member of another, which may run as joins. */
final class NestedLoops {
  /**
   * {@code INNER} is a field of the table that is searched, and {@code OUTER} the member's value.
   */
  private static final String[] CONDITIONS =
      Templates.lines(
          """
          INNER==OUTER  INNER==OUTER  OUTER==INNER  INNER==OUTER&&<B>  <B>&&INNER==OUTER  INNER!=OUTER
          INNER{<|<=|>|>=}OUTER  OUTER{<|>=}INNER&&<B>  INNER>=OUTER&&id<{4|9|limit}  INNER==OUTER||id==1
          """);

  private static final String[] INTEGER_CONDITIONS =
      Templates.lines(
          """
          id{>|>=}OUTER&&id{<|<=}OUTER+{1|3}  between{|@r}(INNER,OUTER-2:OUTER)  INNER==OUTER+1
          id<=OUTER&&OUTER<id+k  k==OUTER%3&&n{==|<}OUTER  INNER==OUTER*1.0
          """);

  private final Dice dice;
  private final Expressions expressions;

  NestedLoops(Dice dice, Expressions expressions) {
    this.dice = dice;
    this.expressions = expressions;
  }

  /** A step on the input that searches a table of facts or payments, which is in a cell. */
  Term on(Term input, Term table, Scope outer) {
    Scope loop = outer.withoutWrites().inside(input);
    Row row = input.member() instanceof Row fields ? fields : Row.EMPTY;
    String name = dice.name("f");
    int way = dice.below(10);
    if (way < 3) {
      return input.then("select(" + test(table, loop) + ")");
    } else if (way == 3) {
      return input.then("conj(" + matches(table, loop).text() + ")", table.member());
    } else if (way == 4) {
      Term value = value(table, loop);
      return input.then("(" + value.text() + ")", value.kind());
    }
    Term value = value(table, loop.making(Row.EMPTY));
    String call = row == Row.EMPTY ? "new(" : "derive(";
    return input.then(call + value.text() + ":" + name + ")", row.with(name, value.kind()));
  }

  /** An integer from a search of the table for a value that a {@code for} statement changes. */
  String countFor(Term value, Term table, Scope scope) {
    String condition = condition(table, scope, value);
    return table.text()
        + dice.of(".count(%s)", ".select(%s).sum(n)", ".select@1(%s).id", ".pselect(%s)")
            .formatted(condition);
  }

  private Term matches(Term table, Scope loop) {
    return table.then("select(" + condition(table, loop) + ")");
  }

  private String test(Term table, Scope loop) {
    Term sought = outerValue(table, loop, true);
    return switch (dice.below(5)) {
      case 0 ->
          table.text() + ".count(" + condition(table, loop) + ")" + dice.of(">0", "==0", ">1");
      case 1 -> table.text() + ".select@1(" + condition(table, loop) + ")" + dice.of("", "==null");
      case 2 -> matches(table, loop).text() + dice.of(".len()>0", ".max(n)>2", ".sum(k)==null");
      default ->
          "%s%s.%s(%s).contain(%s)"
              .formatted(
                  dice.of("", "!"),
                  table.text(),
                  dice.of("", "id"),
                  innerField(table, sought.kind()),
                  sought.text());
    };
  }

  private Term value(Term table, Scope loop) {
    Term found = matches(table, loop);
    Scalar kind = expressions.someKind(loop.inside(table));
    return switch (dice.below(7)) {
      case 0 -> new Term(table.text() + ".count(" + condition(table, loop) + ")", Scalar.INT);
      case 1 ->
          new Term(
              table.text() + dice.of(".select@1(", ".select@1z(") + condition(table, loop) + ")",
              table.member());
      case 2 -> new Term(table.text() + ".pselect(" + condition(table, loop) + ")", Scalar.INT);
      case 3 -> found;
      default -> new Term(expressions.summary(kind, found, loop, 0), kind);
    };
  }

  private String condition(Term table, Scope loop) {
    return condition(table, loop, outerValue(table, loop, false));
  }

  private String condition(Term table, Scope loop, Term outerValue) {
    boolean arithmetic = outerValue.kind() == Scalar.INT && dice.percent(35);
    return expressions
        .fill(loop.inside(table), dice.below(2), arithmetic ? INTEGER_CONDITIONS : CONDITIONS)
        .replace("INNER", innerField(table, outerValue.kind()))
        .replace("OUTER", outerValue.text());
  }

  /** A value of the loop's member, as it is written in that loop or in the search inside it. */
  private Term outerValue(Term table, Scope loop, boolean inOwnLoop) {
    Term input = loop.loops().get(0);
    Row searched = (Row) table.member();
    Row row = input.member() instanceof Row fields ? fields : Row.EMPTY;
    List<String> comparable =
        row.names().stream()
            .filter(f -> searched.fields().containsValue(row.fields().get(f)))
            .toList();
    if (comparable.isEmpty()) {
      return searched.fields().containsValue(input.member())
          ? new Term(inOwnLoop ? "~" : "get(1)", input.member())
          : new Term("limit", Scalar.INT);
    }
    String field = dice.pick(comparable);
    String text =
        inOwnLoop || !searched.fields().containsKey(field)
            ? field
            : input.isName() && dice.percent(60)
                ? input.text() + "." + field
                : "get(1," + field + ")";
    return new Term(text, row.fields().get(field));
  }

  private String innerField(Term table, Kind kind) {
    Row row = (Row) table.member();
    return dice.pick(row.names().stream().filter(f -> row.fields().get(f).equals(kind)).toList());
  }
}
