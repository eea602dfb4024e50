package dev.spar.it.differential;

import dev.spar.it.differential.Kind.Many;
import dev.spar.it.differential.Kind.Row;
import dev.spar.it.differential.Kind.Scalar;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Writes the script of a seed: some data, a few statements, and a list of what they made. */
final class ScriptWriter {
  /** So many seeds in a row differ only in data, which lets them share most of their kernels. */
  private static final int DATA_SETS = 4;

  private final Dice dice;
  private final Tables tables;
  private final Expressions expressions;
  private final Chains chains;
  private final Joins joins;
  private final Idioms idioms;
  private final Ordered ordered;
  private final Cursors cursors;
  private final NestedLoops nestedLoops;
  private final List<String> rows = new ArrayList<>();
  private final List<Term> named = new ArrayList<>();
  private final List<String> shown = new ArrayList<>();
  private int column;

  private ScriptWriter(Dice dice, Dice data) {
    this.dice = dice;
    tables = new Tables(dice, data);
    expressions = new Expressions(dice);
    chains = expressions.chains;
    joins = new Joins(dice, expressions);
    idioms = new Idioms(dice, expressions);
    ordered = new Ordered(dice, expressions);
    cursors = new Cursors(dice, tables, expressions);
    nestedLoops = new NestedLoops(dice, expressions);
  }

  static String write(long seed, boolean portable) {
    long shape = portable ? seed : seed / DATA_SETS;
    return new ScriptWriter(new Dice(shape, portable), new Dice(~seed, portable)).script();
  }

  private String script() {
    line(">total=0,limit=" + dice.of("1", "2", "3"));
    named.add(new Term("total", Scalar.INT));
    named.add(new Term("limit", Scalar.INT));
    Term table = dice.percent(10) ? tables.plainValues() : tables.facts();
    table = define(dice.percent(15) ? chain(table, scope()) : table);
    for (int left = 1 + dice.below(3); left > 0; left--) {
      statement();
    }
    // Showing a cell makes the planner compute all of it, so most are left out.
    List<String> records = new ArrayList<>();
    StringJoiner result = new StringJoiner(",", "return [", "]");
    for (String cell : shown) {
      boolean last = cell.equals(shown.get(shown.size() - 1));
      if (last || dice.percent(cell.equals(table.text()) ? 15 : 35)) {
        result.add(cell);
        named.stream()
            .filter(term -> term.text().equals(cell))
            .forEach(term -> addRecords(term, records));
      }
    }
    if (!records.isEmpty() && !dice.isPortable() && dice.percent(50)) {
      result.add("[" + String.join(",", records) + "].conj@r().icount()");
    }
    line(result.add("total").toString());
    return String.join("\n", rows);
  }

  /** Adds ways to the records in a value; counting them tells whether one has become two. */
  private static void addRecords(Term value, List<String> into) {
    Kind kind = value.kind();
    while (kind instanceof Many many) {
      kind = many.member();
    }
    if (kind instanceof Row row) {
      into.add(value.text());
      row.fields()
          .forEach(
              (name, field) ->
                  addRecords(
                      new Term("[" + value.text() + "].conj@r().(~." + name + ")", field), into));
    }
  }

  private void statement() {
    int way = dice.below(100);
    if (way < 5 && column == 0) {
      procedure();
    } else if (way == 5 && column == 0 && !dice.isPortable() && dice.percent(60)) {
      String work = Large.write(dice, expressions);
      shown.add(
          cell(new Term(
                  work + (work.matches(".*(groupx|sortx).*") ? ".fetch()" : ""), Scalar.OPAQUE))
              .text());
    } else if (way < 15 && column == 0) {
      searchInLoop();
    } else if (way < 25 && column == 0 && !dice.isPortable()) {
      star();
    } else if (way < 38) {
      define(chain(sequence(), scope()));
    } else if (way < 50) {
      summarise();
    } else if (way < 58) {
      define(chain(joins.combine(sequence(), sequence(), scope()), scope()));
    } else if (way < 75) {
      cursor();
    } else if (way < 87) {
      Term before = define(chain(sequence(), scope()));
      write();
      define(dice.percent(50) ? current(before) : chain(current(before), scope()));
    } else if (way < 93 && column == 0) {
      attempt();
    } else if (column < 2) {
      loop();
    } else {
      write();
    }
  }

  /** The term of a cell, with what has been learnt of its kind since it was defined. */
  private Term current(Term cell) {
    return named.stream().filter(term -> term.text().equals(cell.text())).findFirst().orElseThrow();
  }

  private Scope scope() {
    return Scope.of(named, dice.percent(8));
  }

  private int depth() {
    return dice.pick(List.of(1, 1, 1, 2, 2, 2, 3));
  }

  /** A sequence that the script has, most often the latest. */
  private Term sequence() {
    List<Term> all = sequences();
    return dice.percent(60) ? all.get(all.size() - 1) : dice.pick(all);
  }

  private List<Term> sequences() {
    return named.stream().filter(term -> term.kind() instanceof Many).toList();
  }

  private Term chain(Term start, Scope scope) {
    Term chain = start;
    for (int left = 1 + dice.below(3); left > 0; left--) {
      chain =
          chain.member() instanceof Row && dice.percent(10)
              ? lookUp(chain, scope.inside(chain))
              : step(chain, scope);
      chain = left > 1 && dice.percent(25) ? define(chain) : chain;
    }
    return chain;
  }

  private Term step(Term input, Scope scope) {
    int way = dice.below(100);
    return way < 18
        ? idioms.on(input, scope)
        : way < 36 ? ordered.on(input, scope) : chains.step(input, scope, depth());
  }

  private Term lookUp(Term input, Scope inside) {
    Term dimension = cell(tables.dimension());
    return joins.lookUp(input, dimension, inside.withoutWrites());
  }

  /** Searches a table again and again, from a loop function or a {@code for} statement. */
  private void searchInLoop() {
    Term input = sequence();
    Term table = cell(tables.facts());
    Scope scope = Scope.of(named, false);
    if (dice.percent(75)) {
      Term result = nestedLoops.on(input, table, scope);
      define(dice.percent(40) ? chain(result, scope()) : result);
    } else {
      Term round = new Term(address(), Scalar.INT);
      line("for " + dice.of("12", "-2,9", "[3,null,3,0,1,1,7,2,2,4]"));
      line("\t>total=(total*3+" + nestedLoops.countFor(round, table, scope) + ")%97");
      if (dice.percent(50)) {
        String change = dice.of("m(1).k=total%5", "run(n+=1)", "delete(1)", "insert(0,99,2,2)");
        line("\tif %s==3&&%s.len()>0\t>%<s.%s".formatted(round.text(), table.text(), change));
      }
    }
    named.add(table);
  }

  private void star() {
    Scope scalars =
        Scope.of(named.stream().filter(term -> term.kind() instanceof Scalar).toList(), false);
    boolean streams = dice.percent(60);
    Stars stars = new Stars(dice, tables, expressions, this::cell);
    Term facts = streams ? tables.file(tables.family(), true, false) : tables.facts();
    Term start = dice.percent(40) ? cell(facts) : facts;
    Term joined = stars.joined(start, scalars, 1 + dice.below(2));
    joined = dice.percent(40) ? cell(joined) : joined;
    Term dimension = dice.pick(stars.dimensions());
    if (!streams && dice.percent(10)) {
      line(">" + dimension.text() + ".run(id+=1)");
    }
    Term result = streams ? immediate(joined, inCursor(joined, scalars)) : step(joined, scalars);
    result = dice.percent(50) ? cell(result) : result;
    // A second reader stops the planner from leaving rows or fields out.
    if (dice.percent(25)) {
      define(dimension);
    } else if (!streams && start.isName() && dice.percent(40)) {
      shown.add(start.text());
    }
    define(result);
  }

  private void summarise() {
    Term input = dice.percent(60) ? chain(sequence(), scope()) : sequence();
    if (!dice.isPortable() && dice.percent(5)) {
      String pivot =
          expressions.fill(
              scope().inside(input), 0, "pivot(<?>:g;<I>,<N>)", "pivot@s(<?>:g;<I>,sum(<N>))");
      define(new Term(input.text() + "." + pivot, Scalar.OPAQUE));
      return;
    } else if (input.member() instanceof Row && dice.percent(25)) {
      define(new Term(idioms.wholeRead(input, scope()), Scalar.OPAQUE));
      return;
    }
    Scalar kind = expressions.someKind(scope().inside(input));
    define(
        dice.percent(25)
            ? chains.oneMember(input, scope(), depth())
            : new Term(expressions.summary(kind, input, scope(), depth()), kind));
  }

  /** Nothing is written from the first read to the last, for a cursor may read ahead. */
  private void cursor() {
    boolean large = !dice.isPortable() && column == 0 && dice.percent(2);
    boolean onlyScalars = large || dice.isPortable();
    List<Term> visible =
        named.stream().filter(t -> !onlyScalars || t.kind() instanceof Scalar).toList();
    Scope outer = Scope.of(visible, false);
    int source = large ? 0 : dice.below(dice.isPortable() ? 7 : 10);
    Term cursor =
        source < 4
            ? tables.file(tables.family(), true, large)
            : source < 7 ? sequenceCursor(sequence()) : cursors.combined(outer);
    if (List.of(Tables.FACT, Tables.PAYMENT).contains(cursor.member()) && dice.percent(35)) {
      cursor = cursor.then(idioms.range(cursor.member(), inCursor(cursor, outer)));
    }
    for (int left = dice.below(4); left > 0; left--) {
      cursor = delayed(cursor, outer, large);
      cursor = dice.percent(25) ? cell(cursor) : cursor;
    }
    if (dice.percent(10)) {
      cursor = cell(cursor);
      line(">limit=limit+1");
    }
    List<Term> parts = new ArrayList<>();
    if (dice.percent(35)) {
      cursor = cell(cursor);
      for (int left = 1 + dice.below(2); left > 0; left--) {
        String read =
            dice.of("fetch(1)", "fetch(2)", "fetch(4)", "skip(2)", "§fetch@0(2)", "fetch(;<I>)");
        Term part =
            cursor.then(expressions.fill(inCursor(cursor, outer).withoutPositions(), 0, read));
        if (read.startsWith("skip")) {
          shown.add(cell(part).text());
        } else {
          parts.add(cell(part));
        }
      }
      cursor = dice.percent(40) ? delayed(cursor, outer, large) : cursor;
    }
    Term result = immediate(cursor, inCursor(cursor, outer));
    if (large) {
      shown.add(cell(result).text());
    } else {
      named.addAll(parts);
      parts.forEach(part -> shown.add(part.text()));
      define(result);
    }
  }

  private Term sequenceCursor(Term sequence) {
    String call = dice.of("cursor()", "cursor()", "§cursor@m(2)");
    boolean parallel = call.contains("@m");
    // Positions count within each path, so the paths are joined again.
    return new Term(
        "ifn(" + sequence.text() + ",[])." + call + (parallel ? ".cursor()" : ""), sequence.kind());
  }

  private Scope inCursor(Term cursor, Scope outer) {
    Scope inside = outer.inside(Term.sequence("~", cursor.member()));
    return dice.isPortable() ? inside.withoutPositions() : inside;
  }

  private Term delayed(Term cursor, Scope outer, boolean large) {
    Scope scope = large ? inCursor(cursor, outer).withoutPositions() : inCursor(cursor, outer);
    int way = dice.below(12);
    if (way == 0 && (cursor.member() instanceof Row || !dice.isPortable())) {
      return cursor.then("sortx(" + chains.keys(scope, 1) + dice.of(")", "§;3)"));
    } else if (way == 1) {
      return chains.groups(cursor, "x", scope, depth());
    } else if (way == 2 && !dice.isPortable()) {
      return chains.grouped(cursor, "", scope, depth());
    } else if (way < 5 && cursor.member() instanceof Row) {
      return lookUp(cursor, scope);
    }
    return chains.streamed(cursor, scope, depth());
  }

  private Term immediate(Term cursor, Scope scope) {
    int way = dice.below(10);
    if (way < 3) {
      return chains.groups(cursor, dice.of("", "", "@o"), scope, depth());
    } else if (way == 3) {
      Term total = chains.aggregate(cursor, scope, 1);
      return new Term(cursor.text() + ".total(" + total.text() + ")", total.kind());
    } else if (way == 4) {
      Term key = expressions.key(scope, 1);
      return cursor.then("id(" + key.text() + ")", key.kind());
    }
    return cursor.then(dice.of("fetch()", "fetch()", "fetch(3)"));
  }

  /** Changes something that an earlier cell may have used. */
  private void write() {
    Term target = dice.percent(50) ? sequences().get(0) : sequence();
    Scope outer = Scope.of(named, false);
    Scope scope = outer.inside(target);
    Row row = target.member() instanceof Row fields ? fields : Row.EMPTY;
    String field = row == Row.EMPTY ? "" : dice.pick(row.names());
    Kind kind = row.fields().getOrDefault(field, target.member());
    int way = dice.below(12);
    if (way < 2) {
      line(expressions.fill(outer, 1, ">limit=<I>"));
    } else if (way < 4 || !Scalar.USUAL.contains(kind)) {
      String edit =
          expressions.fill(scope, 1, "sort@o(<?>)", "select@o(<B>)", "delete({1|-1})", "reset()");
      line(">if(%s.len()>0,%<s.%s)".formatted(target.text(), edit));
    } else if (field.isEmpty()) {
      line(">" + target.text() + expressions.fill(scope, 1, (Scalar) kind, ".run(~=<=>)"));
    } else if (way == 4 && !outer.isVariable(field)) {
      line(">" + field + "=" + expressions.of((Scalar) kind, outer, 0));
      named.add(new Term(field, kind));
    } else if (way == 5) {
      String value = expressions.of((Scalar) kind, outer, 1);
      line(">" + chains.oneMember(target, outer, 1).text() + "." + field + "=" + value);
    } else if (way == 6) {
      String value = expressions.of((Scalar) kind, outer, 0);
      line(
          ">if(ift(%s),%<s.insert(%s,%s:%s))"
              .formatted(target.text(), dice.of("0", "1"), value, field));
    } else if (way == 7 && kind == Scalar.INT && column == 0 && !outer.isVariable(field)) {
      String dimension = cell(tables.dimension()).text();
      line(">%s.switch%s(%s,%s)".formatted(target.text(), dice.of("", "@i"), field, dimension));
      named.replaceAll(
          term ->
              term.equals(target)
                  ? Term.sequence(term.text(), row.with(field, Tables.DIMENSION))
                  : new Term(term.text(), term.kind().forgetting(field)));
    } else {
      Term part =
          dice.percent(30) ? target.then(expressions.fill(scope, 1, "select(<B>)")) : target;
      Scope inPart = outer.inside(part);
      line(
          ">"
              + part.text()
              + ".run("
              + dice.several(2, () -> expressions.assignment(inPart, depth()))
              + ")");
    }
    shown.add(target.text());
  }

  /** A block that is likely to fail part of the way through. */
  private void attempt() {
    String cell = address();
    line("try");
    column++;
    statement();
    Term input = sequence();
    String risky =
        expressions.fill(
            scope().inside(input),
            1,
            "§6\\(<I>)",
            "6%(<I>+#-#)",
            "§<L>*<L>*<L>",
            "if(<B>,(<T>/#)-1)",
            "[1,2](<I>+#-#)");
    cell(input.then(dice.of("(", "select(", "new(", "sum(", "select@1(") + risky + ")"));
    statement();
    column--;
    line(">total+=if(" + cell + ",1000)");
    line("if pos(%s,\"%s\")\tend %1$s".formatted(cell, Referee.INTERNAL));
  }

  private void loop() {
    int way = dice.below(4);
    Term over = sequence();
    boolean overMembers = way == 0 && column == 0;
    String cell = address();
    line(
        "for "
            + (overMembers
                ? over.text() + ".to(4)"
                : dice.of("3", "§0", "2,5", "4,1", "1,9,3", "12")));
    named.add(new Term(cell, overMembers ? over.member() : Scalar.INT));
    column++;
    if (way == 1) {
      summarise();
    }
    Scope scalars =
        Scope.of(
            named.stream().filter(t -> overMembers || !(t.kind() instanceof Many)).toList(), false);
    if (dice.percent(40)) {
      line(expressions.fill(scalars, 1, "if <B>\t{next|break|>limit=<I>%7}"));
    }
    if (way == 2 && column < 2) {
      loop();
    }
    Scalar kind = Scalar.usual(dice);
    define(
        new Term(
            expressions.fill(scalars, 2, kind, kind == Scalar.NUMBER ? "@+<=>" : "<=>"), kind));
    line(">" + expressions.assignment(scalars, depth()));
    column--;
    named.removeIf(term -> term.text().equals(cell));
    shown.add(0, cell);
  }

  private void procedure() {
    Procedure procedure = Procedure.write(dice, expressions);
    procedure.rows().forEach(this::line);
    named.addAll(procedure.made());
    procedure.made().forEach(term -> shown.add(term.text()));
  }

  /** Puts a value in a cell, or a variable, for later statements to use and the result to show. */
  private Term define(Term value) {
    Term name;
    if (column == 0 && dice.percent(12)) {
      name = new Term(dice.name("v"), value.kind());
      line(">" + name.text() + "=" + value.text());
    } else {
      name = cell(value);
    }
    named.add(name);
    shown.add(name.text());
    return name;
  }

  private Term cell(Term value) {
    Term cell = new Term(address(), value.kind());
    line("=" + value.text());
    return cell;
  }

  private String address() {
    return (char) ('A' + column) + "" + (rows.size() + 1);
  }

  private void line(String text) {
    rows.add("\t".repeat(column) + text);
  }
}
