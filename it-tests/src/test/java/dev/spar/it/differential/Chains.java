package dev.spar.it.differential;

import dev.spar.it.differential.Kind.Many;
import dev.spar.it.differential.Kind.Row;
import dev.spar.it.differential.Kind.Scalar;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;

/** Writes the calls that turn one sequence or cursor into another. */
final class Chains {
  /** A list of {@code x:F}, and the record that it makes. */
  record Fields(String text, Row row) {}

  private static final String[] SELECTIONS =
      Templates.lines(
          """
          select(<B>)  select(<B>)  select(<B>)  select(<B>||<B>)  select(<B>&&<B>)  select{@z|@c|@r}(<B>)
          {maxp|minp}@a(<?>)
          """);
  private static final String[] SLICES =
      Templates.lines("to({1|2|3|5|0|-2})  to({1|2|3})  to({2,4|2,|3,1})  rvs()  step(2,1)  m(2:)");
  private static final String[] MEMBERS =
      Templates.lines("select@1(<B>)  select@1{|z}(<B>)  {maxp|minp}{||@z}(<?>)  m({1|-1|2|-2})");
  private static final String[] AGGREGATES =
      Templates.lines("sum(<=>)  sum(<=>)  min(<=>)  max(<=>)");

  private final Dice dice;
  private final Expressions expressions;

  Chains(Dice dice, Expressions expressions) {
    this.dice = dice;
    this.expressions = expressions;
  }

  Term step(Term input, Scope outer, int depth) {
    Scope scope = outer.inside(input);
    if (input.member() instanceof Many group && dice.percent(35)) {
      return dice.percent(20) ? input.then("conj()", group.member()) : spread(input, scope, depth);
    }
    return switch (dice.below(20)) {
      case 0, 1, 2, 3 -> input.then(expressions.fill(scope, depth, SELECTIONS));
      case 4, 5 -> input.then(expressions.fill(scope, depth, SLICES));
      case 6, 7 -> sort(input, scope, depth);
      case 8, 9, 10 -> group(input, scope, depth);
      case 11, 12 -> groups(input, dice.of("", "", "", "@o", "@t", "§@0", "§@m"), scope, depth);
      case 13 -> values(input, scope, depth);
      default -> streamed(input, scope, depth);
    };
  }

  /** A call that sequences and cursors share; {@code scope} is inside its loop. */
  Term streamed(Term input, Scope scope, int depth) {
    int way = dice.below(10);
    if (way < 2) {
      return input.then(expressions.fill(scope, depth, "select(<B>)"));
    } else if (way < 4) {
      Term value = expressions.any(scope, depth);
      return input.then("(" + value.text() + ")", value.kind());
    } else if (way < 5) {
      return spread(input, scope, depth);
    }
    return project(input, scope, depth);
  }

  Term project(Term input, Scope scope, int depth) {
    boolean derives = dice.percent(60) && input.member() instanceof Row;
    Row start = derives ? (Row) input.member() : Row.EMPTY;
    Fields fields = fields(start, 3, made -> expressions.any(scope.making(made), depth));
    return input.then((derives ? "derive(" : "new(") + fields.text + ")", fields.row);
  }

  /** Up to {@code most} more fields; {@code value} is given those that there are so far. */
  Fields fields(Row start, int most, Function<Row, Term> value) {
    StringJoiner text = new StringJoiner(",");
    Row row = start;
    for (int left = 1 + dice.below(most); left > 0; left--) {
      Term term = value.apply(row);
      boolean keepsName =
          term.isName()
              && Character.isLowerCase(term.text().charAt(0))
              && !List.of("null", "true", "false").contains(term.text())
              && !row.fields().containsKey(term.text());
      String name = keepsName ? term.text() : nameFor(term.kind());
      text.add(term.text() + ":" + name);
      row = row.with(name, term.kind());
    }
    return new Fields(text.toString(), row);
  }

  private String nameFor(Kind kind) {
    String letter = kind instanceof Scalar scalar ? "" + scalar.letter() : "f";
    return dice.name(letter.toLowerCase(Locale.ROOT));
  }

  private Term spread(Term input, Scope scope, int depth) {
    boolean concatenates = dice.percent(50);
    Scope outer = concatenates ? scope : scope.making(Row.EMPTY);
    Term items =
        expressions.sequence(dice.isPortable() ? outer.withoutOuterLoops() : outer, depth - 1);
    if (concatenates) {
      return input.then("conj(" + items.text() + ")", items.member());
    }
    Scope inner = outer.inside(items);
    Fields fields = fields(Row.EMPTY, 3, made -> expressions.scalar(inner, depth - 1));
    String call = dice.of("news(", "news(", "§news@1(");
    return input.then(call + items.text() + ";" + fields.text + ")", fields.row);
  }

  Term sort(Term input, Scope scope, int depth) {
    if (dice.percent(20) && !dice.isPortable()) {
      return input.then("top(" + dice.of("1", "-1", "2", "-3") + ";" + keys(scope, depth) + ")");
    }
    String keys =
        dice.several(2, () -> expressions.key(scope, depth).text() + dice.of("", "", ":-1"));
    String options = keys.contains(":-1") ? "" : dice.of("", "", "@z", "§@0");
    Term sorted = input.then("sort" + options + "(" + keys + ")");
    return dice.percent(30) ? sorted.then("to(" + dice.of("1", "2", "4") + ")") : sorted;
  }

  String keys(Scope scope, int depth) {
    return dice.several(2, () -> expressions.key(scope, depth).text());
  }

  private Term values(Term input, Scope scope, int depth) {
    Term key = expressions.key(scope, depth);
    String call = dice.of("id(", "id@u(", "id@o(", "top(2,", "§top(-1,", "ranks(", "psort(");
    boolean positions = call.equals("ranks(") || call.equals("psort(");
    return input.then(call + key.text() + ")", positions ? Scalar.INT : key.kind());
  }

  private Term group(Term input, Scope scope, int depth) {
    int way = dice.below(10);
    if (way == 0) {
      return input.then("group" + dice.of("@1(", "@s(", "@o1(") + keys(scope, depth) + ")");
    } else if (way == 1 && !dice.isPortable()) {
      return input.then(expressions.fill(scope, depth, "group@i(<B>)"), input.kind());
    } else if (way == 3 && !dice.isPortable() && dice.percent(40)) {
      return input.then("group@q(" + keys(scope, 0) + ";" + keys(scope, 0) + ")", input.kind());
    } else if (way == 2) {
      String call = "align{@a|@a|@n}({[1,2,0,null]|[3,1]},<I>)";
      return input.then(expressions.fill(scope, depth, call), input.kind());
    }
    return grouped(input, dice.of("", "", "", "@o", "@u"), scope, depth);
  }

  /** {@code group}, as groups or as a table of work on each. */
  Term grouped(Term input, String options, Scope scope, int depth) {
    if (dice.percent(60)) {
      return input.then("group" + options + "(" + keys(scope, depth) + ")", input.kind());
    }
    Scope keyScope = dice.isPortable() ? scope.withoutPositions().withoutWrites() : scope;
    Fields keys = fields(Row.EMPTY, 2, made -> expressions.key(keyScope, depth));
    Scope inGroup = scope.outer().inside(Term.sequence("~", input.kind()));
    Fields all = fields(keys.row, 2, made -> expressions.any(inGroup, Math.max(1, depth)));
    return input.then("group" + options + "(" + keys.text + ";" + all.text + ")", all.row);
  }

  /** {@code groups}, or with the options "x", {@code groupx}. */
  Term groups(Term input, String options, Scope scope, int depth) {
    boolean external = options.equals("x");
    Fields keys =
        options.isEmpty() && dice.percent(12)
            ? new Fields("", Row.EMPTY)
            : fields(
                Row.EMPTY, options.equals("@0") ? 1 : 2, made -> expressions.key(scope, depth));
    Fields all = fields(keys.row, 3, made -> aggregate(input, scope, depth - 1));
    String call = external ? "groupx" : "groups" + options;
    return input.then(call + "(" + keys.text + ";" + all.text + ")", all.row);
  }

  /** One of the aggregates that {@code groups} and {@code total} accumulate. */
  Term aggregate(Term input, Scope scope, int depth) {
    Scalar kind = expressions.someKind(scope);
    Function<String, String> fill =
        templates -> expressions.fill(scope, depth, kind, Templates.lines(templates));
    return switch (dice.below(14)) {
      case 0, 1, 2 ->
          new Term(
              fill.apply("count(1)  count(<B>)  count(<?>)  icount(<I>)  §icount(<?>)  §mode(<I>)"),
              Scalar.INT);
      case 3 -> new Term(fill.apply("avg(<N>)  median(,<N>)  §sum(<N>)/count(1)"), Scalar.REAL);
      case 4 -> new Term(fill.apply("§{maxp|minp}(<?>)  {maxp|minp}(ifn(<I>,0))"), input.member());
      case 5 -> Term.sequence(fill.apply("top({2|-2|3},<=>)"), kind);
      case 6 ->
          new Term(
              fill.apply("§top({1|-1|2};<?>)  §{maxp|minp}@a(<?>)  maxp@a(ifn(<I>,0))"),
              input.kind());
      case 7 -> new Term(fill.apply("iterate(~~*2%97+<I>,1)  max(<I>)-min(<I>)"), Scalar.INT);
      case 8 -> new Term(fill.apply("sum(<I>/3)  avg(<N>*1.1)"), Scalar.OPAQUE);
      default ->
          new Term(
              Scalar.REAL.includes(kind) && kind != Scalar.REAL
                  ? expressions.fill(scope, depth, kind, AGGREGATES)
                  : fill.apply("{min|max}(<=>)"),
              kind);
    };
  }

  Term oneMember(Term input, Scope outer, int depth) {
    String call = expressions.fill(outer.inside(input), depth, MEMBERS);
    return new Term(input.text() + "." + call, input.member());
  }
}
