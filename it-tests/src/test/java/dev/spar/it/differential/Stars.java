package dev.spar.it.differential;

import dev.spar.it.differential.Kind.Row;
import dev.spar.it.differential.Kind.Scalar;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Writes joins of facts to dimensions that are read from files, filtered and joined in cells of
 * their own. The planner may make one plan of all those cells.
 */
final class Stars {
  private static final String[] FILTERS =
      Templates.lines(
          "select(<B>)  select(<B>)  select(<?>!=null)  select(<I>{<|>|==|!=}{1|2|limit})");

  private final Dice dice;
  private final Tables tables;
  private final Expressions expressions;
  private final UnaryOperator<Term> cell;
  private final List<Term> dimensions = new ArrayList<>();
  private final List<Term> keyed = new ArrayList<>();

  /** {@code cell} puts a value in a new cell, and gives that cell. */
  Stars(Dice dice, Tables tables, Expressions expressions, UnaryOperator<Term> cell) {
    this.dice = dice;
    this.tables = tables;
    this.expressions = expressions;
    this.cell = cell;
  }

  /** A table or cursor of facts, joined to one or more dimensions. */
  Term joined(Term facts, Scope outer, int depth) {
    Term chain = filtered(facts, outer, 30);
    for (int left = 1 + dice.below(depth + 1); left > 0; left--) {
      chain = dice.percent(25) ? cell.apply(chain) : chain;
      chain = filtered(join(chain, dimension(outer, depth - 1)), outer, 45);
    }
    return chain;
  }

  /** The cells of all the dimensions so far. */
  List<Term> dimensions() {
    return dimensions;
  }

  /** A table whose {@code id} is unique, in a cell. */
  private Term dimension(Scope outer, int depth) {
    if (!dimensions.isEmpty() && dice.percent(15)) {
      return dice.pick(dimensions);
    }
    boolean cursor = dice.percent(40);
    Term table = tables.file(tables.family(), cursor, false);
    table =
        depth >= 0 && dice.percent(25) ? joined(table, outer, depth) : filtered(table, outer, 55);
    table = cursor ? table.then("fetch()") : table;
    table = dice.percent(20) ? cell.apply(table) : table;
    // A selection must be copied before it can take a key.
    String keys = table.text().contains("select") || table.isName() ? "" : "|.keys(id)|.keys@i(id)";
    String ending = dice.expand("{||.derive()|.derive().keys(id)" + keys + "}");
    Term dimension = cell.apply(new Term(table.text() + ending, table.kind()));
    dimensions.add(dimension);
    if (ending.contains("keys")) {
      keyed.add(dimension);
    }
    return dimension;
  }

  private Term filtered(Term input, Scope outer, int percent) {
    Scope inside = outer.inside(Term.sequence("~", input.member())).withoutPositions();
    return dice.percent(percent) ? input.then(expressions.fill(inside, 1, FILTERS)) : input;
  }

  private Term join(Term input, Term dimension) {
    Row row = (Row) input.member();
    Row found = (Row) dimension.member();
    List<String> links =
        row.names().stream().filter(f -> row.fields().get(f) == Scalar.INT).toList();
    String link = dice.pick(links);
    String target = dimension.text() + (dice.percent(50) && keyed.contains(dimension) ? "" : ":id");
    int way = dice.below(10);
    if (way < 5 && !link.equals("id")) {
      String options = dice.of("", "@i", "@i", "@i", "@d", "@1");
      return input.then(
          "switch%s(%s,%s)".formatted(options, link, target),
          options.equals("@d") ? row : row.with(link, found));
    } else if (way < 8) {
      String field = dice.pick(found.names());
      String name = dice.name("j");
      return input.then(
          "join%s(%s,%s,%s:%s)".formatted(dice.of("", "@i", "@i"), link, target, field, name),
          row.with(name, found.fields().get(field)));
    }
    return input.then(
        dice.of("join@i(%s,%s:id)", "join@d(%s,%s:id)", "select(%2$s.(id).contain(%1$s))")
            .formatted(link, dimension.text()));
  }
}
