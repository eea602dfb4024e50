package dev.spar.it.differential;

import dev.spar.it.differential.Kind.Row;
import dev.spar.it.differential.Kind.Scalar;

/** Writes the work that is typical of SPL and has loops of its own: in groups, and in order. */
final class Ordered {
  /** Steps that may run over all groups at once, and that keep the kind of the members. */
  private static final String[] IN_GROUPS =
      Templates.lines(
          """
          select(<B>)  sort(<?>{|:-1})  sort(<?>,<?>).to({0|1|2})  to({1|2|-1|-2|2,|3,})  group{@1|@o1|@s}(<?>)
          §group{|@o}(<?>).conj()  §group@i(<B>).{m(1)|m(-1)|maxp(~.len())|conj()}  §top({1|-2};<?>)
          §group{|@o}(<?>,<?>).({~.m(-1)|~(1)})  §group{|@o|@i}(<B>).select(~.len()>1).({~.m(2)|~.maxp(<?>)})
          """);

  private static final String[] GROUPINGS =
      Templates.lines(
          """
          group{|@o}(<?>)  group(<?>)  §group@i(<B>)  align@a([1,2,0,7],<I>)
          enum{|@r|@n}(["?<1","?%2==0 && ?>limit","?==null"],<I>)
          """);

  private static final String[] COUNTS =
      Templates.lines(
          """
          §group@i(<B>).{len()|max(~.len())}  group{|@o}(<?>).{len()|max(~.len())|count(~.len()>1)}
          id{|@o|§@u}(<?>).len()  (<?>).id().len()  groups(<?>;count(1)).max(#2)
          """);

  /** {@code F} is the field being made or written. */
  private static final String[] RECURRENCES =
      Templates.lines(
          """
          F[-1]+<=>  if(<B>,F[-1]+<=>,<=>)  if(<?>==<?>,F[-1],0)+1  {max|min}(F[-1],<=>)  ifn(<=>,F[-1])
          (F[-1]+F[-2]+<=>)%7  ifn(F[-1],1)/2+<=>  F[-2:-1].sum()%5+<=>  ifn(F[1],<=>)
          """);

  private static final String[] RUNNING =
      Templates.lines(
          """
          cum(<=>)  cum(<=>;<?>)  cum(<=>;<?>,<?>)  iterate({max|min}(~~,<=>),{0|null|<=>};<?>)
          iterate(if(<B>,~~+<=>,<=>))  iterate(~~/2+<=>,0)  {rank|ranki}(<?>;<?>,<B>)  {rank|ranki}(<?>;<?>)
          """);

  private final Dice dice;
  private final Expressions expressions;

  Ordered(Dice dice, Expressions expressions) {
    this.dice = dice;
    this.expressions = expressions;
  }

  Term on(Term input, Scope outer) {
    int way = dice.below(10);
    return way < 4
        ? inGroups(input, outer)
        : way < 7
            ? recurrence(input, outer)
            : way < 8 ? withTotal(input, outer) : withOwnVariable(input, outer);
  }

  private Term inGroups(Term input, Scope outer) {
    Term groups = input.then(expressions.fill(outer.inside(input), 1, GROUPINGS), input.kind());
    Scope inGroups = outer.inside(groups);
    Term group = new Term("~", input.kind());
    Scope inGroup = inGroups.inside(group);
    if (dice.percent(20)) {
      group = group.then(expressions.fill(inGroup, 0, "sort(<?>{|:-1}{|,<?>}).to({1|2})"));
    }
    for (int left = dice.below(3); left > 0; left--) {
      group = group.then(expressions.fill(inGroup, dice.below(2), IN_GROUPS));
    }
    if (dice.percent(30)) {
      Scope last = inGroups.inside(group);
      group =
          dice.percent(50)
              ? expressions.chains.project(group, last, 1)
              : expressions.chains.groups(group, dice.of("", "@o"), last, 1);
      inGroup = inGroups.inside(group);
    }
    Scalar kind = expressions.someKind(inGroup);
    return switch (dice.below(5)) {
      case 0 -> groups.then("(" + group.text() + ")", group.kind());
      case 1 -> groups.then("conj(" + group.text() + ")", group.member());
      case 2 ->
          groups.then(
              "(" + group.then(expressions.fill(inGroup, 1, COUNTS)).text() + ")", Scalar.INT);
      default -> groups.then("(" + expressions.summary(kind, group, inGroups, 1) + ")", kind);
    };
  }

  private Term recurrence(Term input, Scope outer) {
    Row row = input.member() instanceof Row fields ? fields : Row.EMPTY;
    Scope scope = outer.inside(input).making(Row.EMPTY);
    Scalar kind = dice.percent(50) ? Scalar.INT : Scalar.NUMBER;
    String name = dice.name("r");
    boolean recurs = dice.percent(60);
    String value =
        expressions
            .fill(
                recurs ? scope : scope.withoutPositions(),
                dice.below(2),
                kind,
                recurs ? RECURRENCES : RUNNING)
            .replace("F[", name + "[");
    // Halving soon needs more digits than a sum keeps in any order.
    Row made = row.with(name, value.contains("/2+") ? Scalar.REAL : kind);
    if (row == Row.EMPTY) {
      return input.then("new(" + value + ":" + name + ")", made);
    }
    return input.then(
        value.contains("get(") || dice.percent(60)
            ? "derive(%s:%s)".formatted(value, name)
            : "derive(%s:%s).run(%2$s=%s)".formatted(dice.of("null", "0", "0.5"), name, value),
        made.with(name, made.fields().get(name) == Scalar.REAL ? Scalar.REAL : Scalar.NUMBER));
  }

  /** A loop that carries a value from member to member in a variable. */
  private Term withTotal(Term input, Scope outer) {
    Scope scope = outer.inside(input);
    String update = "total{=(total+<I>)%50|+=<I>%9|=if(<B>,total%50+1,0)|=max(total,<I>)}";
    return dice.percent(50)
        ? input.then(
            expressions.fill(scope, 1, "(" + update + ")", "((" + update + ",total-<I>))"),
            Scalar.INT)
        : input.then(
            expressions.fill(
                scope,
                1,
                "run(" + update + ")",
                "select((" + update + ")%2==0)",
                "run(if(<B>," + update + "))"));
  }

  /** Likewise with a variable of any kind, which is set for each group or at the first member. */
  private Term withOwnVariable(Term input, Scope outer) {
    Scalar kind = expressions.someKind(outer.inside(input));
    Term variable = new Term(dice.name("m"), kind);
    String set = variable.text() + "=";
    if (dice.percent(40)) {
      Scope scope = outer.inside(input);
      String start = expressions.fill(scope, 0, kind, "if(#==1," + set + "<=>)");
      return input.then("((%s,%s))".formatted(start, update(variable, scope)), kind);
    }
    Term groups = input.then(expressions.fill(outer.inside(input), 1, GROUPINGS), input.kind());
    Term group = new Term("~", input.kind());
    Scope inGroups = outer.inside(groups);
    Scope inGroup = inGroups.inside(group);
    if (dice.percent(50)) {
      String start = set + expressions.summary(kind, group, inGroups, 0);
      String test = expressions.fill(inGroup, 0, kind, "<=>{<|>=|==}") + variable.text();
      return groups.then("conj((%s,~.select(%s)))".formatted(start, test), input.member());
    }
    String start = set + expressions.of(kind, inGroups, 0);
    String loop = dice.of("~.max(%s)", "~.(%s).m(-1)", "~.run(%s),%s", "~.select@1((%s)==null),%s");
    return groups.then(
        "((%s,%s))".formatted(start, loop.formatted(update(variable, inGroup), variable.text())),
        kind);
  }

  private String update(Term variable, Scope scope) {
    Scalar kind = (Scalar) variable.kind();
    String forms = kind == Scalar.INT || kind == Scalar.NUMBER ? "|if(<B>,V+<=>,0)|V%7+<=>" : "";
    return expressions.fill(
        scope,
        dice.below(2),
        kind,
        ("V={if(<B>,V,<=>)|max(V,<=>)|ifn(<=>,V)" + forms + "}").replace("V", variable.text()));
  }
}
