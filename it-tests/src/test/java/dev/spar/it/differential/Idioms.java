package dev.spar.it.differential;

import dev.spar.it.differential.Chains.Fields;
import dev.spar.it.differential.Kind.Row;
import dev.spar.it.differential.Kind.Scalar;

/** Writes the pairs of calls that the planner rewrites, which chance would seldom put together. */
final class Idioms {
  /** Ways to read a record's fields without naming them, which must stop them being left out. */
  private static final String[] WHOLE_READS =
      Templates.lines(
          """
          (~.array())  (~.fno())  (~.field({1|2|-1}))  (~.field("{n|s}"))  (~.v())  (~.key())  fname()
          array()  field(2)  derive()  create()  §(string(~))  §(cmp(~,~[-1])==0)  §(eval("#"/2))  (#1)
          §export@c()  §(json(~))  len()  §(ift(~|~))  m(1).fname()  §new(~:r).(r.#2)  §group(~).len()
          """);

  private final Dice dice;
  private final Expressions expressions;
  private final Chains chains;

  Idioms(Dice dice, Expressions expressions) {
    this.dice = dice;
    this.expressions = expressions;
    chains = expressions.chains;
  }

  Term on(Term input, Scope outer) {
    Scope scope = outer.inside(input);
    Scope later = outer.inside(Term.sequence("~", input.member()));
    String key = expressions.key(scope, 1).text();
    Term groups = input.then("group" + dice.of("", "", "@o", "@u") + "(" + key + ")", input.kind());
    Term group = new Term("~", input.kind());
    Scope inGroups = outer.inside(groups);
    switch (dice.below(7)) {
      case 0 -> {
        Scope making = inGroups.making(Row.EMPTY);
        Fields fields = chains.fields(Row.EMPTY, 3, made -> total(group, making));
        return groups.then("new(" + fields.text() + ")", fields.row());
      }
      case 1 -> {
        Fields keys =
            chains.fields(
                Row.EMPTY,
                2,
                made -> expressions.key(dice.isPortable() ? scope.withoutPositions() : scope, 0));
        Fields fields = chains.fields(keys.row(), 3, made -> total(group, inGroups));
        return input.then("group(" + keys.text() + ";" + fields.text() + ")", fields.row());
      }
      case 2 -> {
        String sorted = chains.sort(group, inGroups.inside(group), 1).text();
        return dice.percent(60)
            ? groups.then("conj(" + sorted + ")", input.member())
            : groups.then("(" + sorted + ")");
      }
      case 3 -> {
        Term made = chains.project(group, inGroups.inside(group), 1);
        return groups.then("conj(" + made.text() + ")", made.member());
      }
      case 4 -> {
        Term copy = chains.project(input, scope, 1);
        Term kept = copy.then(expressions.fill(outer.inside(copy), 1, "select(<B>)"));
        return chains.groups(kept, "", outer.inside(kept), 1);
      }
      case 5 -> {
        Term sorted = chains.sort(input, scope, 1);
        return sorted.then(expressions.fill(later, 1, "select(<B>)"));
      }
      default -> {
        String again = expressions.key(later, 0).text();
        Term sorted = input.then("sort(" + again + dice.of("", "", ":-1") + ")");
        String name = dice.name("o");
        String count = dice.name("i");
        return dice.percent(50)
            ? sorted.then("group(" + again + ")", input.kind())
            : sorted.then(
                "groups(%s:%s;count(1):%s)".formatted(again, name, count),
                Row.EMPTY.with(name, Scalar.OPAQUE).with(count, Scalar.INT));
      }
    }
  }

  private Term total(Term group, Scope scope) {
    Scalar kind = expressions.someKind(scope);
    return new Term(
        dice.percent(25)
            ? expressions.of(kind, scope, 0)
            : expressions.summary(kind, group, scope, dice.below(2)),
        kind);
  }

  /** A filter that a file can use to leave rows unread. */
  String range(Kind row, Scope scope) {
    if (row.equals(Tables.PAYMENT)) {
      return expressions.fill(
          scope,
          0,
          "select(m{<|<=|==|>|>=}{19.99|0.07|0.1|2|limit|decimal(\"0.100\")})",
          "select({t|z}{<|==|>=}{datetime(|(}\"2024-02-29 13:05:09.000001\"))",
          "select({t|z}{<|<=|==|>}datetime(\"2024-10-27T0{0|1}:30:00Z\"))",
          "select({t|z}{<|==|>=}date(\"2024-03-01\"))");
    }
    return expressions.fill(
        scope,
        0,
        "select({id|k|n|x|w}{<|<=|==|>|>=}{0|1|2.5|4|limit|null|3000000000})",
        "select(id>{1|limit}&&{5|limit*3}>=id&&<B>)",
        "select(s{<|==|>=}\"{a|b|é}\")",
        "select(d{<|==|>=}date(\"2024-02-29\"))",
        "§select(d{<|==|>=}\"2024-02-29\")");
  }

  String wholeRead(Term records, Scope outer) {
    return records.text() + "." + expressions.fill(outer, 0, WHOLE_READS);
  }
}
